"""Deals the corpus's n-grams into files that can be counted one at a time.

An n-gram, its shorter forms and its rivals in the same context all have the same word nearest
to the one predicted. So a *shard*, a range of those nearest words, holds all that smoothing
needs to know about its n-grams. A shard too large to count at once is cut into *pieces* by the
second-nearest word, which keeps everything but its bigrams together.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kbpredict.progress import progress
from kbpredict.training.arrays import Floats, Ids
from kbpredict.training.encoding import Corpus
from kbpredict.training.threads import ahead
from kbpredict.training.vocabulary import START_ID, Vocabulary


@dataclass(frozen=True)
class Piece:
    """A file of rows: the context, nearest word first, then the word, then the weight."""

    path: Path
    order: int

    def append(self, rows: Ids) -> None:
        with self.path.open("ab") as file:
            file.write(rows.data)

    def take(self) -> tuple[Ids, Floats]:
        """The n-grams and their weights. The file is deleted."""
        rows = np.fromfile(self.path, np.int32).reshape(-1, self.order + 1)
        self.path.unlink()
        return rows[:, :-1], rows[:, -1].view(np.float32).astype(np.float64)


def deal(corpus: Corpus, vocabulary: Vocabulary, order: int, size: int) -> list[list[Piece]]:
    """The shards in order of their words, each as pieces of about `size` n-grams."""
    word_of = vocabulary.ids(form.key for form in corpus.forms)
    counts = np.bincount(word_of, corpus.counts, len(vocabulary)).astype(np.int64)
    _, shard_of = np.unique(np.cumsum(counts) // size, return_inverse=True)
    cuts = np.maximum(np.bincount(shard_of, counts).astype(np.int64) // size, 1)
    firsts = np.cumsum(cuts) - cuts
    pieces = [Piece(corpus.folder / f"{i}.ngrams", order) for i in range(cuts.sum())]
    first_of, cuts_of = firsts[shard_of].astype(np.int32), cuts[shard_of].astype(np.int32)

    def split(block: tuple[Ids, float]) -> list[Ids]:
        forms, weight = block
        rows = _windows(word_of[forms], order, weight)
        nearest = rows[:, 0]
        # Only bigrams follow <s>, so they can be cut by the word itself.
        cut_by = np.where(nearest == START_ID, rows[:, -2], rows[:, 1])
        piece_of = first_of[nearest] + cut_by % cuts_of[nearest]
        by_piece = np.argsort(piece_of.astype(np.min_scalar_type(len(pieces))), kind="stable")
        ends = np.cumsum(np.bincount(piece_of, minlength=len(pieces)))
        return np.split(rows.take(by_piece, axis=0), ends[:-1])

    for parts in progress(ahead(split, corpus.blocks(), 2), "sorting", total=len(corpus.files)):
        for piece, part in zip(pieces, parts, strict=True):
            piece.append(part)
    shards = [pieces[first : first + cut] for first, cut in zip(firsts, cuts, strict=True)]
    return shards if corpus.files else []


def _windows(words: Ids, order: int, weight: float) -> Ids:
    """A row for every word but <s>. Contexts are padded with <s> at the start of a message."""
    rows = np.empty((len(words), order + 1), np.int32)
    earlier = words
    for distance in range(order - 1):
        earlier = np.where(words == START_ID, START_ID, np.roll(earlier, 1))
        rows[:, distance] = earlier
    rows[:, -2] = words
    rows[:, -1] = np.float32(weight).view(np.int32)
    return rows.compress(words != START_ID, axis=0)
