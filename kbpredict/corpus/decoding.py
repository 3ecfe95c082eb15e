"""From blocks of bytes to blocks of text, and from those to lines."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from math import inf

from charset_normalizer import from_bytes

from kbpredict.errors import InputError

LONGEST_LINE = 5_000_000  # characters

_MARKED = {
    codecs.BOM_UTF32_LE: "utf_32",
    codecs.BOM_UTF32_BE: "utf_32",
    codecs.BOM_UTF16_LE: "utf_16",
    codecs.BOM_UTF16_BE: "utf_16",
}
# In order of preference, with how odd the text may look: nearly any bytes are valid Windows-1252.
_UNMARKED = {"utf_8": inf, "cp1252": 0.5}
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
    for block, following in pairwise(chain(blocks, [b"", b""])):
        if not position:
            _refuse_binary(block[:_SAMPLE], name)
        if decoder is None and not block.isascii():
            decoder = codecs.getincrementaldecoder(_encoding(block + following, name))()
        try:
            yield decoder.decode(block, final=not block) if decoder else block.decode("ascii")
        except UnicodeDecodeError as error:
            raise InputError(
                f"{name} changes its encoding near byte {position + error.start:,}; "
                f"save it as UTF-8, or drop the stray bytes with `iconv -c`"
            ) from None
        position += len(block)


def _encoding(block: bytes, name: str) -> str:
    for mark, encoding in _MARKED.items():
        if block.startswith(mark):
            return encoding
    first = len(block) - len(block.lstrip(bytes(range(128))))
    sample = block[max(first - 200, 0) : first + _SAMPLE]
    if len(block) >= first + _SAMPLE:  # it may end inside a character
        sample = re.sub(rb"[\xc2-\xf4][\x80-\xbf]{0,3}\Z", b"", sample)
    # Left to rank them, the library takes UTF-8 that is rich in symbols for Windows-1252.
    fits = from_bytes(sample, cp_isolation=list(_UNMARKED), threshold=inf)
    for encoding, most_chaos in _UNMARKED.items():
        if any(fit.encoding == encoding and fit.chaos <= most_chaos for fit in fits):
            return encoding
    raise InputError(f"{name} is not in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")


def _refuse_binary(head: bytes, name: str) -> None:
    controls = len(head) - len(head.translate(None, _NEVER_IN_TEXT))
    if controls > 2 + len(head) // 100 and not head.startswith(tuple(_MARKED)):
        raise NoTextError(f"{name} is binary; give text (UTF-8 is best), a chat log or a zip")
