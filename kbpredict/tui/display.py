"""Text as it may safely and readably appear on screen."""

from itertools import chain

# Control characters, lone surrogates, and the marks that reverse the direction of what follows.
_UNSAFE = chain(
    range(0x20),
    range(0x7F, 0xA0),
    range(0x202A, 0x202F),
    range(0x2066, 0x206A),
    range(0xD800, 0xE000),
)
_REPLACEMENTS = dict.fromkeys(_UNSAFE, "\ufffd") | {ord("\t"): "\t", ord("\n"): "\n"}


def printable(text: str) -> str:
    """The text at the same length, with nothing left in it that could command a terminal."""
    return text.translate(_REPLACEMENTS)


def key_label(keys: str) -> str:
    """How the first of some keys is written for people: `ctrl+j,shift+enter` is `Ctrl+J`."""
    return (
        keys.partition(",")[0].title().replace("Pageup", "PageUp").replace("Pagedown", "PageDown")
    )
