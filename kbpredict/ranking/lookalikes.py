"""Finds the words that a mistyped prefix may stand for.

A word's *look* is its cost without context plus that of the typo. Only the words that look
nearly as good as the best three are worth scoring in context.
"""

from bisect import bisect_right, insort
from collections.abc import Set
from functools import cached_property, lru_cache
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import OSA, LCSseq
from rapidfuzz.process import extract, extractOne

from kbpredict.model.reader import COST_SCALE, ROUGH_COST_SCALE, Model
from kbpredict.ranking.channel import Channel
from kbpredict.text.spelling import accents, bare, clues, marks

TWO_EDITS_FROM = 5  # letters, for a whole word; three more for a word's beginning
WHOLE_WORDS, BEGINNINGS = 10, 18  # the most of each kind that are scored
# How much worse a word may look than the best one, and than the third best.
WHOLE_BEAMS, BEGINNING_BEAMS = (4.0, 2.0), (2.5, 1.0)
TWO_WORDS_BEAM = 3.5
EDITS = (0.0, 1.5, 3.8, 4.5)  # typical costs of so many edits, until the true one is known
RAREST_BEGINNING = 6.3  # the cost without context up to which a word is tried as unfinished
OWN_WORD = 3.5  # stands in for the cost without context of my words and the conversation's
COMMON = 4.4  # the highest such cost of a common word


class Shelf(NamedTuple):
    """Words, the commonest first."""

    keys: list[str]
    letters: list[str]  # bare
    costs: bytes  # rough ones


class Lookalikes:
    def __init__(self, model: Model, layout: str) -> None:
        self._model = model
        self.channel = Channel(layout)
        self._shelf = lru_cache(maxsize=8192)(self._read_shelf)
        self.beside_common_word = lru_cache(maxsize=1024)(self._beside_common_word)

    def _read_shelf(self, clue: str) -> Shelf:
        words, costs = self._model.lookalikes(clue)
        return Shelf(keys := words.split(), _bare_each(keys), costs)

    @cached_property
    def _common(self) -> dict[str, int]:
        return self._model.common_words(round(COMMON * COST_SCALE))

    def find(self, typed: str, own_words: Set[str]) -> dict[str, float]:
        """The typo cost of each likely reading: a word of the model's or of these, or two words."""
        shelves = [self._shelf(clue) for clue in clues(typed)]
        if own := sorted(own_words):
            costs = bytes([round(OWN_WORD * ROUGH_COST_SCALE)]) * len(own)
            shelves.append(Shelf(own, _bare_each(own), costs))
        search = _Search(typed, self.channel)
        search.whole_words(shelves)
        search.beginnings(shelves)
        search.two_words(self._common)
        return search.found

    def _beside_common_word(self, key: str) -> bool:
        """Whether one edit makes it a common word, so that it may well be a typo."""
        return extractOne(key, self._common.keys(), scorer=OSA.distance, score_cutoff=1) is not None


def _bare_each(keys: list[str]) -> list[str]:
    return [key if key.isascii() and "'" not in key else bare(key) for key in keys]


class _Search:
    def __init__(self, typed: str, channel: Channel) -> None:
        self._typed, self._letters, self._marks = typed, bare(typed), marks(typed)
        self._channel = channel
        self._looks = [inf] * 3  # the best so far, in order
        self.found: dict[str, float] = {}

    def whole_words(self, shelves: list[Shelf]) -> None:
        letters = self._letters
        most = 1 + (len(letters) >= TWO_EDITS_FROM)
        reach = most + (len(letters) > 7)  # respelling one sound can be two edits
        close = {
            (costs[i] / ROUGH_COST_SCALE + EDITS[edits], keys[i], word, edits)
            for keys, words, costs in shelves
            for word, edits, i in extract(
                letters, words, scorer=OSA.distance, score_cutoff=reach, limit=WHOLE_WORDS
            )
        }
        for look, key, word, edits in sorted(close):
            if len(self.found) == WHOLE_WORDS or look > self._limit(WHOLE_BEAMS):
                break
            self._keep(
                key, look - EDITS[edits], self._channel.cost(letters, word, min(edits, most))
            )

    def beginnings(self, shelves: list[Shelf]) -> None:
        letters, size = self._letters, len(self._letters)
        edits = 1 + (size >= TWO_EDITS_FROM + 3)
        typical = EDITS[1] + self._channel.slips.unfinished
        rarest = min(self._limit(BEGINNING_BEAMS) - typical, RAREST_BEGINNING) * ROUGH_COST_SCALE
        rough: set[tuple[int, str, str]] = set()
        for keys, words, costs in shelves:
            heads = [word[: size + edits + 1] for word in words[: bisect_right(costs, rarest)]]
            # Each slip leaves all but one letter in order, however the word goes on.
            close = (
                extract(
                    letters, heads, scorer=LCSseq.similarity, score_cutoff=size - edits, limit=None
                )
                if heads
                else ()
            )
            rough.update([(costs[i], keys[i], head) for head, _, i in close])
        priced: dict[str, float] = {}
        full = len(self.found) + BEGINNINGS
        for prior, key, head in sorted(rough):
            if key in self.found or key.startswith(self._typed):
                continue
            if len(self.found) == full or prior / ROUGH_COST_SCALE + typical > self._limit(
                BEGINNING_BEAMS
            ):
                break
            if (cost := priced.get(head)) is None:
                cost = priced[head] = self._channel.cost(letters, head, edits)
            self._keep(key, prior / ROUGH_COST_SCALE, cost)

    def two_words(self, common: dict[str, int]) -> None:
        typed, space = self._typed, self._channel.slips.space
        readings = [
            ((common[typed[:i]] + common[typed[i:]]) / COST_SCALE, f"{typed[:i]} {typed[i:]}")
            for i in range(1, len(typed))
            if typed[:i] in common and typed[i:] in common
        ]
        # Two words that belong together are far likelier than their own costs make them look.
        if readings and min(readings)[0] + space < self._looks[0] + TWO_WORDS_BEAM:
            self.found[min(readings)[1]] = space

    def _limit(self, beams: tuple[float, float]) -> float:
        return min(self._looks[0] + beams[0], self._looks[2] + beams[1])

    def _keep(self, key: str, prior: float, cost: float) -> None:
        typed = self._typed
        # Nobody types an accent by mistake, so no correction drops one.
        if cost == inf or key.startswith(typed) or (self._marks and accents(typed) > accents(key)):
            return
        self.found[key] = cost + self._channel.slips.mark * (marks(key) > self._marks)
        insort(self._looks, prior + cost)
