"""Ways to type into an app and to read its screen: in this process, and through real tmux."""

import asyncio
import os
import re
import shlex
import subprocess
import sys
import time

import pytest
from ircd import PATIENCE, eventually
from textual import events

KBPREDICT = f"{shlex.quote(sys.executable)} -m kbpredict"


async def press(pilot, keys):
    """Send keys in one burst, as a fast typist does. Named keys go in braces: `hi{enter}`."""
    for name, character in re.findall(r"\{(.+?)\}|(.)", keys):
        pilot.app.post_message(events.Key(name or character, character or None))
    await pilot.pause()
    await pilot.pause()


async def paste(pilot, text):
    pilot.app.post_message(events.Paste(text))
    await pilot.pause()


def screen(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def until(pilot, look):
    deadline = time.monotonic() + PATIENCE
    while not look():
        assert time.monotonic() < deadline, screen(pilot.app)
        await asyncio.sleep(0.01)


async def sees(pilot, text):
    await until(pilot, lambda: text in screen(pilot.app))


class Tmux:
    """A tmux server of its own, with one pane."""

    def __init__(self, program, socket):
        self.command = [program, "-u", "-f", "/dev/null", "-S", socket]

    def __call__(self, *arguments, input=None):
        done = subprocess.run(
            [*self.command, *arguments],
            env=os.environ | {"COLUMNS": "", "LINES": ""},  # pytest's would outrank the pane's
            input=input,
            capture_output=True,
            text=True,
            check=True,
        )
        return done.stdout

    def start(self, script, width=80):
        """Run a shell script, and keep its last screen."""
        self("new-session", "-d", f"-x{width}", "-y24", "sh", "-c", f"{script}; exec cat")

    def type(self, text, *, bracketed=False):
        """Deliver all these bytes at once."""
        self("load-buffer", "-", input=text)
        self("paste-buffer", "-rp" if bracketed else "-r")

    def screen(self):
        return self("capture-pane", "-p")

    def sees(self, text):
        try:
            eventually(lambda: text in self.screen())
        except AssertionError:
            pytest.fail(f"{text!r} never appeared on:\n{self.screen()}")
        return self.screen()


@pytest.fixture
def tmux(program, tmp_path_factory):
    server = Tmux(program("tmux"), tmp_path_factory.mktemp("tmux") / "s")
    yield server
    server("kill-server")
