"""From blocks of bytes to blocks of text, and from those to lines."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from kbpredict.errors import InputError

LONGEST_LINE = 5_000_000  # characters

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_SAMPLE = 4096  # bytes
_NEVER_IN_TEXT = bytes([0, 5, 6, 16, 20, 21, 23, 24, 25])  # IRC formatting uses the other controls


class NoTextError(InputError):
    """A file holds nothing to read. In a folder or a zip, it is passed over."""


def decode(blocks: Iterable[bytes], name: str) -> Iterator[str]:
    """The text, with `\\n` for every line end and without byte-order marks or NUL."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for text in _characters(blocks, name):
        yield newlines.decode(text).replace("\ufeff", "").replace("\0", " ")
    yield newlines.decode("", final=True)


def split_lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    """Lines without their ends. No Python code runs for each line."""
    return chain.from_iterable(_whole_lines(blocks, name))


def _whole_lines(blocks: Iterable[str], name: str) -> Iterator[list[str]]:
    unfinished = ""
    for block in blocks:
        lines = block.split("\n")
        lines[0] = unfinished + lines[0]
        if len(lines[0]) > LONGEST_LINE:
            raise InputError(
                f"{name} has a line of over {LONGEST_LINE:,} characters; put one message on a line"
            )
        unfinished = lines.pop()
        yield lines
    if unfinished:
        yield [unfinished]


def _characters(blocks: Iterable[bytes], name: str) -> Iterator[str]:
    """ASCII reads the same in every encoding, so the first block with anything else decides."""
    decoder, position = None, 0
    for block in chain(blocks, [b""]):
        if not position:
            _refuse_binary(block[:_SAMPLE], name)
        if decoder is None and not block.isascii():
            decoder = codecs.getincrementaldecoder(_encoding(block, name))()
        try:
            yield decoder.decode(block, final=not block) if decoder else block.decode("ascii")
        except UnicodeDecodeError as error:
            raise InputError(
                f"{name} stops being {error.encoding} text near byte {position + error.start:,}; "
                f"save it as UTF-8, or drop the stray bytes with `iconv -c`"
            ) from None
        position += len(block)


def _encoding(block: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # From the first byte that is not ASCII, back to a word boundary and on to one.
    first = len(block) - len(block.lstrip(bytes(range(128))))
    sample = block[max(first - 200, 0) : first + _SAMPLE]
    if len(block) > first + _SAMPLE:
        sample = re.sub(rb"[\xc0-\xff][\x80-\xbf]{0,3}\Z", b"", sample)
    if match := from_bytes(sample, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best():
        return match.encoding
    raise InputError(f"{name} is not in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")


def _refuse_binary(head: bytes, name: str) -> None:
    controls = len(head) - len(head.translate(None, _NEVER_IN_TEXT))
    wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
    if controls > 2 + len(head) // 100 and not wide:
        raise NoTextError(f"{name} is binary; give text (UTF-8 is best), a chat log or a zip")
