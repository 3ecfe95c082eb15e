"""`kbpredict web`: the chat in a browser, through textual-serve, one process for each visitor."""

import socket
from collections.abc import Callable
from html import escape
from importlib.resources import files
from ipaddress import ip_address

from aiohttp import web
from aiohttp.typedefs import Handler
from textual_serve.server import Server
from yarl import URL

from kbpredict.errors import InputError

MAX_VISITORS = 16

# Nothing is loaded from or sent to another site, and no other site may frame the page.
_POLICY = "default-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


def serve(command: str, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Run the shell command of a Textual app for each visitor, until interrupted."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"{error.strerror}; try another --port or --host") from error
    url = str(URL.build(scheme="http", host=host, port=listener.getsockname()[1]))
    app = Site(command, host).app
    web.run_app(app, sock=listener, print=lambda _: announce(url), shutdown_timeout=0.1)


class Site:
    """The page, its assets and its WebSocket, for requests that really are from that page."""

    def __init__(self, command: str, host: str) -> None:
        self._server = Server(command)
        self._names = {"localhost", host.lower()}
        self._visitors = 0
        self.app = web.Application(middlewares=[self._guard])
        self.app.router.add_get("/", self._page)
        self.app.router.add_get("/ws", self._session)
        self.app.router.add_static("/static", self._server.statics_path)

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if not self._is_our_host(request):
            raise web.HTTPForbidden(text="This server does not go by that name; use its address.")
        return await handler(request)

    def _is_our_host(self, request: web.Request) -> bool:
        """Any address is; a name must be ours, since another site can point its own at us."""
        try:
            host = request.url.host or ""
            return host in self._names or bool(ip_address(host))
        except ValueError:
            return False

    async def _page(self, request: web.Request) -> web.Response:
        page = files(__package__).joinpath("web.html").read_text("utf-8")
        return web.Response(
            text=page.replace("{host}", escape(request.host)),
            content_type="text/html",
            headers={"Content-Security-Policy": _POLICY},
        )

    async def _session(self, request: web.Request) -> web.StreamResponse:
        # Browsers let any page open a WebSocket to any server, and only say whose page it was.
        if request.headers.get("Origin") != f"http://{request.host}":
            raise web.HTTPForbidden(text="Only this server's own page may connect.")
        if self._visitors >= MAX_VISITORS:
            raise web.HTTPServiceUnavailable(text="There are too many visitors; try again later.")
        self._visitors += 1
        try:
            return await self._server.handle_websocket(request)
        finally:
            self._visitors -= 1
