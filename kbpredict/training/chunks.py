"""Cuts text at white space and tells the chunks apart, without making a string of each.

Splitting and looking up 58 million strings takes Python three times as long, on one core only.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kbpredict.training.arrays import Integers

Hashes = NDArray[np.uint64]

_IS_TEXT = bytes(byte not in b" \t\n\v\f\r" for byte in range(256))
_LOW_BYTES = np.array([256**size - 1 for size in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)  # multiplying by it spreads bits upward, and loses none
_LONG = 64  # bytes; longer chunks are rare enough to hash one by one


class Chunks(NamedTuple):
    """The distinct chunks of some text, by hash, and the index of each of its chunks among them.

    Among ten million distinct chunks, two share a hash with a chance of three in a million.
    """

    data: bytes  # the text, in UTF-8
    hashes: Hashes
    starts: Integers
    ends: Integers
    sequence: Integers


def cut(text: str) -> Chunks:
    data = text.encode(errors="replace")
    padded = b" " + data + b" " * 8
    is_text = np.frombuffer(padded.translate(_IS_TEXT), np.bool_)
    starts, ends = np.flatnonzero(is_text[1:] != is_text[:-1]).reshape(-1, 2).T.copy()
    hashes = _hashes(padded[1:], starts, ends - starts)
    distinct, sequence = np.unique(hashes, return_inverse=True)
    example = np.empty(len(distinct), np.int64)
    example[sequence] = np.arange(len(sequence))
    return Chunks(data, distinct, starts[example], ends[example], sequence)


def _hashes(data: bytes, starts: Integers, lengths: Integers) -> Hashes:
    eights: Hashes = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))  # one from every byte
    hashes: Hashes = eights[starts] & _LOW_BYTES[lengths.clip(max=8)]
    rows = np.flatnonzero(lengths > 8)
    for done in range(8, _LONG, 8):
        left = lengths[rows] - done
        so_far = hashes[rows] * _ODD
        more = eights[starts[rows] + done] & _LOW_BYTES[left.clip(max=8)]
        hashes[rows] = (so_far ^ so_far >> np.uint64(32)) * _ODD ^ more
        rows = rows[left > 8]
    for row in rows:
        hashes[row] = hash(data[starts[row] : starts[row] + lengths[row]]) % 2**64
    return hashes
