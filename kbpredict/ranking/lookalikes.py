"""Finds the words that a mistyped prefix may stand for."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import inf

from rapidfuzz.distance import OSA, LCSseq
from rapidfuzz.process import extract

from kbpredict.model.reader import ROUGH_COST_SCALE, Model
from kbpredict.ranking.channel import Channel, edits_allowed
from kbpredict.text.spelling import bare, clues

PER_CLUE = 6  # whole words, and as many beginnings
PRICED = 14  # of the model's words: those that look best before context and exact costs
EDIT = 2.5  # a typical cost, for that first look
COMMON = 4.2  # the cost without context below which a word is common


class Lookalikes:
    def __init__(self, model: Model, layout: str) -> None:
        self._model = model
        self.channel = Channel(layout)
        self._filed = lru_cache(maxsize=4096)(self._read)

    def _read(self, clue: str) -> tuple[list[str], list[str], bytes]:
        """The keys filed under a clue, their bare letters, and their rough costs."""
        words, costs = self._model.lookalikes(clue)
        return words.split(), bare(words).split(), costs

    def find(self, typed: str, own_words: Sequence[str] = ()) -> dict[str, float]:
        """The typo cost of each likely word, from the model's vocabulary and from `own_words`."""
        letters = bare(typed)
        looks: dict[str, tuple[float, int]] = {}
        for clue in clues(typed):
            keys, bares, costs = self._filed(clue)
            for index, edits, penalty in self._near(letters, bares):
                look = costs[index] / ROUGH_COST_SCALE + penalty, edits
                if look < looks.get(keys[index], (inf, 0)):
                    looks[keys[index]] = look
        chosen = sorted(looks, key=looks.__getitem__)
        near = {key: looks[key][1] for key in _unlike(typed, chosen)[:PRICED]}
        if own_words := _unlike(typed, dict.fromkeys(own_words)):
            for index, edits, _ in self._near(letters, bare(" ".join(own_words)).split()):
                near.setdefault(own_words[index], edits)
        cost = self.channel.cost
        return {key: c for key, edits in near.items() if (c := cost(typed, key, edits)) < inf}

    def _near(self, letters: str, words: list[str]) -> Iterator[tuple[int, int, float]]:
        """The index of each close word, how many edits to allow it, and a guess at their cost."""
        most = edits_allowed(letters)
        reach = most + (len(letters) > 7)  # a sound's other spelling can be two letters off
        for _, edits, index in extract(
            letters, words, scorer=OSA.distance, score_cutoff=reach, limit=PER_CLUE
        ):
            yield index, min(edits, most), edits * EDIT
        # One slip leaves all but one letter in order, however the word goes on.
        size = len(letters)
        heads = [word[: size + 1] for word in words]
        for _, _, index in extract(
            letters, heads, scorer=LCSseq.similarity, score_cutoff=size - 1, limit=PER_CLUE * 2
        ):
            yield index, 1, EDIT + self.channel.slips.unfinished

    def beside_common_word(self, key: str) -> bool:
        """Whether one edit makes it a common word, so that it may well be a typo."""
        letters = bare(key)
        return any(
            costs[index] < COMMON * ROUGH_COST_SCALE
            for _, bares, costs in map(self._filed, clues(key))
            for _, _, index in extract(letters, bares, scorer=OSA.distance, score_cutoff=1)
        )


def _unlike(typed: str, keys: Iterable[str]) -> list[str]:
    """Those that are not plain completions."""
    return [key for key in keys if not key.startswith(typed)]
