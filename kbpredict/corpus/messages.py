"""What every reader yields, and the tidying that all chats need."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

GAP = "…"  # stands where something was taken out, so that the words around it do not meet

_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_QUOTED = re.compile(r"^(?:>>>\s(?s:.*)|>++(?:[^\S\n].*|[^\W_]{2}.*|$)\n?)", re.MULTILINE)
_CODE = re.compile(r"`[^`\n]++`")
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


class Message(NamedTuple):
    text: str
    speaker: str | None = None  # None where a format has no authors: it is all the owner's
    stamp: str = ""  # the time, as the file gives it
    aliases: tuple[str, ...] = ()  # the speaker's other names and ids

    def is_from(self, name: str) -> bool:
        """Whether `name` means this message's speaker, in any letter case, with or without @."""
        if self.speaker is None:
            return False
        return _comparable(name) in map(_comparable, (self.speaker, *self.aliases))


class Log(NamedTuple):
    """One chat or text file. Read its messages before asking for the next log."""

    name: str
    format: str
    conversation: str | None
    messages: Iterator[Message]  # oldest first


def own_words(messages: Iterable[Message]) -> Iterator[Message]:
    """The messages without quotes and code, less those that were nothing else."""
    for message in messages:
        text = _CODE.sub(GAP, _QUOTED.sub("", _FENCED.sub(GAP, writable(message.text)))).strip()
        if text.strip(f"{GAP} \n"):
            yield message._replace(text=text)


def writable(text: str) -> str:
    """JSON can spell NUL and lone surrogates, which neither UTF-8 files nor SQLite can hold."""
    return _UNWRITABLE.sub(" ", text)


def _comparable(name: str) -> str:
    return " ".join(name.casefold().split()).removeprefix("@")
