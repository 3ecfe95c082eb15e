"""From text to a stream of integers on disk, so that no later stage holds the corpus."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice
from pathlib import Path

import numpy as np

from kbpredict.errors import InputError
from kbpredict.text.profanity import is_offensive
from kbpredict.text.tokens import END, START, Token, opens_sentence, tokenize_chunk
from kbpredict.training.arrays import Ids, Integers
from kbpredict.training.recipe import Recipe, Source

BATCH = 4_000_000  # characters encoded at a time
REMEMBERED_CHUNKS = 1_000_000  # about 150 MB
BREAK = "\0"  # the chunk that stands between two messages


@dataclass
class Corpus:
    """Encoded text. A *form* is a token as it was written; forms 0 and 1 are <s> and </s>."""

    folder: Path
    forms: list[Token]
    files: list[tuple[Path, float]] = field(default_factory=list)  # whole messages, and a weight
    # How often each form was seen: in all, by weight, and where its capital means something.
    counts: Integers = field(default_factory=lambda: np.zeros(0, np.int64))
    mid_sentence: Integers = field(default_factory=lambda: np.zeros(0, np.int64))

    def blocks(self) -> Iterator[tuple[Ids, float]]:
        for path, weight in self.files:
            yield np.fromfile(path, np.int32), weight

    def key_counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for form, times in zip(self.forms, self.counts.tolist(), strict=True):
            counts[form.key] += times
        return counts


def encode(sources: Sequence[Source], recipe: Recipe, folder: Path) -> Corpus:
    """Tokenize the sources into files in `folder`."""
    encoder = _Encoder(recipe)
    corpus = Corpus(folder, encoder.forms)
    chance = random.Random(recipe.seed)
    for source in sources:
        texts = source.texts
        if recipe.sample < 1:
            texts = (text for text in texts if chance.random() < recipe.sample)
        for batch in _batches(texts):
            if len(ids := encoder.encode(batch)):
                path = folder / f"{len(corpus.files)}.tokens"
                ids.tofile(path)
                corpus.files.append((path, source.weight))
    if sources and not any(form.is_word for form in corpus.forms):
        raise InputError(f"found no words in {sources[0].name}; give text, or a larger sample")
    _tally(corpus)
    return corpus


def _batches(texts: Iterable[str]) -> Iterator[str]:
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        if (size := size + len(text) + 1) >= BATCH:
            yield f" {BREAK} ".join(batch)
            batch, size = [], 0
    yield f" {BREAK} ".join(batch)


class _Encoder:
    """Tokenizes each distinct chunk once, and leaves the rest of the work to numpy."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self.forms = [Token("punctuation", marker, marker, 0, 0) for marker in (START, END)]
        self._form_ids: dict[str, int] = {}
        self._forget_chunks()

    def _forget_chunks(self) -> None:
        self._chunk_ids: dict[str, int] = defaultdict(count(1).__next__, {BREAK: 0})
        # Chunk i is self._flat[self._edges[i] : self._edges[i + 1]].
        self._flat: Ids = np.array([1, 0], np.int32)
        self._edges: Integers = np.array([0, 2])

    def encode(self, batch: str) -> Ids:
        if len(self._chunk_ids) > REMEMBERED_CHUNKS:
            self._forget_chunks()
        known = len(self._chunk_ids)
        pieces = batch.split()
        chunks = np.fromiter(map(self._chunk_ids.__getitem__, pieces), np.int32, len(pieces))
        self._add_chunks(list(islice(self._chunk_ids, known, None)))
        starts = self._edges[chunks]
        lengths = self._edges[chunks + 1] - starts
        offsets = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
        ids = np.concatenate([[0], self._flat[offsets + np.arange(len(offsets))], [1]])
        empty = np.flatnonzero((ids[:-1] == 0) & (ids[1:] == 1))
        return np.delete(ids, np.concatenate([empty, empty + 1])).astype(np.int32)

    def _add_chunks(self, chunks: list[str]) -> None:
        encoded = [
            [self._form_id(token) for token in tokenize_chunk(chunk) if self._keeps(token)]
            for chunk in chunks
        ]
        lengths = np.fromiter(map(len, encoded), np.int64)
        self._edges = np.append(self._edges, self._edges[-1] + np.cumsum(lengths))
        self._flat = np.append(self._flat, np.fromiter(chain.from_iterable(encoded), np.int32))

    def _form_id(self, token: Token) -> int:
        text = token.text if token.is_word else token.key
        if (known := self._form_ids.get(text)) is None:
            known = self._form_ids[text] = len(self.forms)
            self.forms.append(token)
        return known

    def _keeps(self, token: Token) -> bool:
        recipe = self._recipe
        return not (
            (recipe.drop_numbers and token.kind == "number")
            or (recipe.drop_punctuation and token.kind in ("punctuation", "emoticon"))
            or (recipe.drop_profanity and is_offensive(token.key))
        )


def _tally(corpus: Corpus) -> None:
    size = len(corpus.forms)
    in_sentence = np.array([not opens_sentence(form, True) for form in corpus.forms])
    corpus.counts, corpus.mid_sentence = np.zeros((2, size), np.int64)
    for ids, _ in corpus.blocks():
        corpus.counts += np.bincount(ids, minlength=size)
        corpus.mid_sentence += np.bincount(ids[1:][in_sentence[ids[:-1]]], minlength=size)
