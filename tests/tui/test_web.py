import re
import socket
import subprocess
import sys
import time

import aiohttp
import pytest
from aiohttp.test_utils import TestClient, TestServer
from ircd import PATIENCE
from playwright.sync_api import sync_playwright

from kbpredict.tui import web


@pytest.fixture
def url(tmp_path):
    command = [sys.executable, "-m", "kbpredict", "web", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path) as server:
        yield re.search(r"http://\S+", server.stdout.readline())[0]
        server.terminate()


class Visitor:
    """A browser tab. The terminal is a canvas, so we read what the server sent it."""

    def __init__(self, browser, url):
        self.page, self.received, self.requested = browser.new_page(), b"", []
        self.page.on("request", lambda request: self.requested.append(request.url))
        self.page.on("websocket", lambda channel: channel.on("framereceived", self._receive))
        self.page.goto(url)
        self.sees("F3")

    def _receive(self, frame):
        self.received += frame if isinstance(frame, bytes) else b""

    def say(self, text):
        self.received = b""
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")

    def sees(self, text):
        deadline = time.monotonic() + PATIENCE
        while text.encode() not in re.sub(rb"\x1b\[[\d;]*m", b"", self.received):
            assert time.monotonic() < deadline, f"never saw {text!r}"
            self.page.wait_for_timeout(20)


def test_each_visitor_types_with_a_throwaway_profile(url, program, predictor, tmp_path):
    predictor.learn("kubectl")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        first = Visitor(browser, url)
        first.page.keyboard.type("see you tomo")
        first.page.keyboard.press("Tab")
        first.say("at noon")
        first.sees("you  see you tomorrow at noon")
        first.say("/words")
        first.sees("last used")
        first.say("/export stolen.json")
        first.sees("no such command")
        second = Visitor(browser, url)
        second.say("/words")
        second.sees("Nothing is learned yet")
    assert url.startswith("http://127.0.0.1:")
    assert all(request.startswith(url) for request in first.requested)
    assert [word.text for word in predictor.words()] == ["kubectl"]
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
async def client():
    async with TestClient(TestServer(web.Site("true", "127.0.0.1").app)) as opened:
        yield opened


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:80", 200), ("[::1]:80", 200), ("other.example", 403), ("[broken", 403)],
)
async def test_a_name_that_is_not_ours_is_refused(client, host, status):
    assert (await client.get("/", headers={"Host": host})).status == status


@pytest.mark.parametrize("origin", [None, "null", "http://other.example", "http://127.0.0.1:1"])
async def test_only_our_own_page_may_connect(client, origin):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await client.ws_connect("/ws", origin=origin)


async def test_visitors_beyond_the_limit_are_turned_away(client, monkeypatch):
    monkeypatch.setattr(web, "MAX_VISITORS", 0)
    with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
        await client.ws_connect("/ws", origin=f"http://{client.host}:{client.port}")


def test_a_port_that_is_taken_is_one_line(kbpredict):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        failed = kbpredict("web", "--port", taken.getsockname()[1], ok=False)
    assert "try another --port" in failed.stderr
