"""What a chat window needs from whatever carries its messages.

Every string in an event is plain text: no terminal escape, control character or colour code.
"""

from collections.abc import AsyncGenerator
from typing import Literal, NamedTuple, Protocol

from kbpredict.errors import KbpredictError


class TransportError(KbpredictError):
    """The other side cannot be reached, or will not take a line."""


class Message(NamedTuple):
    """Something that somebody said. What I send comes back as one too, once it is on its way."""

    conversation: str
    speaker: str
    text: str
    action: bool = False  # as from /me
    mine: bool = False


class Notice(NamedTuple):
    """Something to show that nobody said, such as a join or a refusal."""

    conversation: str | None  # None for whichever is on screen
    text: str


class Undelivered(NamedTuple):
    """The other side refused a message of mine after `send` had returned."""

    conversation: str
    text: str
    reason: str


class Status(NamedTuple):
    """The state of the connection. After "closed" there are no more events."""

    state: Literal["connecting", "connected", "closed"]
    detail: str = ""


class Members(NamedTuple):
    """Everybody else who is in a conversation now."""

    conversation: str
    names: tuple[str, ...]


class Opened(NamedTuple):
    """A conversation that I asked for, as with /join or /msg, and that should now be on screen."""

    conversation: str


class Left(NamedTuple):
    """A conversation that I asked to leave."""

    conversation: str


class Prompt(NamedTuple):
    """What the other side is asking, until the next Prompt. Prompt("") asks nothing.

    While it is secret, the input is masked and nothing is suggested, shown, recalled or learned.
    """

    text: str
    secret: bool = False


Event = Message | Notice | Undelivered | Status | Members | Opened | Left | Prompt


class Transport(Protocol):
    """An IRC connection or a child program. Making one checks its arguments and opens nothing."""

    @property
    def nick(self) -> str:
        """My name, as the other side knows it now."""

    @property
    def conversation(self) -> str:
        """The conversation to show at the start."""

    def events(self) -> AsyncGenerator[Event, None]:
        """Connect, and yield what happens, up to Status("closed"), which says why it ended.

        Cancelling the task that iterates, or closing the generator, hangs up.
        """

    async def send(self, conversation: str, text: str) -> None:
        """Send what was typed, be it several lines, a command or the answer to a Prompt.

        Raises TransportError if it was not sent.
        """
