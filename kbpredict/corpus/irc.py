"""The logs of WeeChat, irssi and ZNC."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from kbpredict.corpus.messages import Message
from kbpredict.text.formatting import without_formatting

_TIME = r"(?:[\w./-]{1,11}[ T]){0,4}\d\d?:\d\d[\d:.+-]{0,16}Z?(?: ?[AaPp][Mm])?"
_MODE = r"[\xa0 ~&@%+!]*+"
_NICK = r"[\w\[\]\\`^{|}][^\s<>]*+"
_SAID = rf"(?:<{_MODE}(?P<nick>{_NICK}) *>|\s?\*\s{_MODE}(?P<actor>{_NICK}))\s(?P<text>.*)"
_EVENT = r"<|\s?\*|-\S|\[\w"

# Each format's lines: any at all, and those that someone typed.
_FORMATS = {
    "weechat": (
        re.compile(rf"\[?{_TIME}\]?\t[^\t]*+\t"),
        re.compile(
            rf"(?P<stamp>[^\t]*+)\t(?: *\*\t{_MODE}(?P<actor>{_NICK})\s"
            rf"|<?{_MODE}(?P<nick>{_NICK}(?: [^\s<>]++)*+)>?\t)(?P<text>.*)"
        ),
    ),
    "znc": (
        re.compile(rf"\[{_TIME}\]\s(?:{_EVENT})"),
        re.compile(rf"\[(?P<stamp>{_TIME})\]\s{_SAID}"),
    ),
    "irssi": (
        re.compile(rf"{_TIME}\s(?:{_EVENT})|--- (?:Log|Day) "),
        re.compile(rf"(?P<stamp>{_TIME})\s{_SAID}"),
    ),
}


def recognise(opening: list[str]) -> str | None:
    """The format that most of a file's first lines are in."""
    lines = [without_formatting(line).lstrip() for line in opening]
    for name, (any_line, _) in _FORMATS.items():
        if 2 * sum(bool(any_line.match(line)) for line in lines) >= len(lines):
            return name
    return None


def messages(lines: Iterable[str], format: str) -> Iterator[Message]:
    typed = _FORMATS[format][1]
    for line in lines:
        if found := typed.match(without_formatting(line).lstrip()):
            yield Message(found["text"], found["nick"] or found["actor"], found["stamp"])


def conversation(path: PurePath) -> str | None:
    """The channel or the other person, which only the path tells."""
    name = path.stem if path.suffix in (".log", ".txt", ".weechatlog") else path.name
    name = re.sub(r"[._-]?\d{4}-?\d\d(?:-?\d\d)?$", "", name) or path.parent.name
    if "#" in name:
        return name[name.index("#") :]
    return None if name == "-" else name.rpartition(".")[2]  # irc.libera.dana
