"""Finds the words that a mistyped prefix may stand for."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from math import inf

from rapidfuzz.distance import OSA, LCSseq
from rapidfuzz.process import extract, extractOne

from kbpredict.model.reader import ROUGH_COST_SCALE, Model
from kbpredict.ranking.channel import Channel
from kbpredict.text.spelling import accents, bare, clues

TWO_EDITS_FROM = 5  # letters, for a whole word
WHOLE_WORDS, BEGINNINGS = 7, 20  # how many of each kind are worth scoring in context
UNFINISHED_AMONG = 150  # only the commonest words of a clue are tried as beginnings
EDIT = 2.5 * ROUGH_COST_SCALE  # a typical cost, for a first look
COMMON = 4400  # the highest cost, without context, of a common word


class Lookalikes:
    def __init__(self, model: Model, layout: str) -> None:
        self._model = model
        self.channel = Channel(layout)
        self._filed = lru_cache(maxsize=4096)(self._read)
        self.beside_common_word = lru_cache(maxsize=1024)(self._beside_common_word)

    def _read(self, clue: str) -> tuple[list[str], list[str], bytes]:
        """The keys filed under a clue, their bare letters, and their rough costs."""
        words, costs = self._model.lookalikes(clue)
        keys, letters = words.split(), bare(words)
        return keys, keys if letters == words else letters.split(), costs

    @cached_property
    def _common(self) -> dict[str, int]:
        return self._model.common_words(COMMON)

    def find(self, typed: str, own_words: Iterable[str] = ()) -> dict[str, float]:
        """The typo cost of each likely word, from the model's vocabulary and from `own_words`."""
        letters = bare(typed)
        shelves = [self._filed(clue) for clue in clues(typed)]
        if own := list(dict.fromkeys(own_words)):  # with no cost, so they are tried first
            shelves.append((own, bare("\n".join(own)).split("\n"), bytes(len(own))))
        wholes, beginnings = [], []
        for keys, words, costs in shelves:
            wholes += [
                (costs[i] + n * EDIT, keys[i], words[i], n) for n, i in _wholes(letters, words)
            ]
            beginnings += [(costs[i], keys[i], words[i]) for i in _beginnings(letters, words)]

        found: dict[str, float] = {}
        most = 1 if len(letters) < TWO_EDITS_FROM else 2
        for _, key, word, edits in sorted(set(wholes)):
            if len(found) < WHOLE_WORDS and key not in found and not key.startswith(typed):
                self._keep(
                    found, typed, key, word, self.channel.cost(letters, word, min(edits, most))
                )
        by_head: dict[str, float] = {}  # words that begin alike cost alike
        room = len(found) + BEGINNINGS
        for _, key, word in sorted(set(beginnings)):
            if len(found) < room and key not in found and not key.startswith(typed):
                if (cost := by_head.get(head := word[: len(letters) + 2])) is None:
                    cost = by_head[head] = self.channel.cost(letters, head, _partial_edits(letters))
                self._keep(found, typed, key, word, cost)
        return found

    def _keep(self, found: dict[str, float], typed: str, key: str, word: str, cost: float) -> None:
        # Nobody types an accent by mistake, so no correction drops one.
        if cost < inf and (typed.isascii() or accents(typed) <= accents(key)):
            found[key] = cost if word == key else cost + self.channel.slips.mark

    def split(self, typed: str) -> tuple[str, str] | None:
        """The likeliest two common words that these letters are, without their space."""
        common = self._common
        halves = ((typed[:i], typed[i:]) for i in range(1, len(typed)))
        readings = [(common[a] + common[b], a, b) for a, b in halves if a in common and b in common]
        return min(readings)[1:] if readings else None

    def _beside_common_word(self, key: str) -> bool:
        """Whether one edit makes it a common word, so that it may well be a typo."""
        return extractOne(key, self._common.keys(), scorer=OSA.distance, score_cutoff=1) is not None


def _wholes(letters: str, words: list[str]) -> Iterator[tuple[int, int]]:
    """The distance and index of the closest words. Respelling one sound can be two edits."""
    reach = 1 + (len(letters) >= TWO_EDITS_FROM) + (len(letters) > 7)
    close = extract(letters, words, scorer=OSA.distance, score_cutoff=reach, limit=WHOLE_WORDS)
    return ((edits, index) for _, edits, index in close)


def _beginnings(letters: str, words: list[str]) -> Iterator[int]:
    """Each slip leaves all but one letter in order, however the word goes on."""
    size, edits = len(letters), _partial_edits(letters)
    heads = [word[: size + edits] for word in words[:UNFINISHED_AMONG]]
    close = extract(
        letters, heads, scorer=LCSseq.similarity, score_cutoff=size - edits, limit=BEGINNINGS
    )
    return (index for _, _, index in close)


def _partial_edits(letters: str) -> int:
    return 1 if len(letters) < 8 else 2
