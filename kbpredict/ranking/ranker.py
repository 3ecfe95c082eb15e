"""Ranks completions and corrections in one score: the word in its context × the typing error."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from kbpredict.model.reader import Model, Scored, probability
from kbpredict.profile.reader import Habit, Preferences, ProfileReader
from kbpredict.ranking.conversation import Conversation
from kbpredict.ranking.mixture import OWN_FORM_LEAD, Candidate, mix
from kbpredict.ranking.weights import MIXING, Mixing
from kbpredict.text.caret import Caret
from kbpredict.text.case import without_initial_capital, written_form
from kbpredict.text.profanity import is_offensive

if TYPE_CHECKING:
    from kbpredict.ranking.lookalikes import Lookalikes

SHORTEST_CORRECTED = 3  # letters
SPARE = 2  # words fetched beyond those shown: one may be the typed word, or lose in the mix
SURE = 3e-4  # with k completions this likely, corrections are not even looked for
LIKELY = 1e-3  # a completion this likely stands above every correction of a letter
DOUBT = 0.1  # a first suggestion that corrects must score this much of the typed word's score
VOTE = 1.0  # what each accepted correction takes off its cost


class Ranker:
    def __init__(
        self, model: Model, profile: ProfileReader, layout: str, word_filter: bool
    ) -> None:
        self._model = model
        self._profile = profile
        self._layout = layout
        self._word_filter = word_filter
        self.mixing: Mixing = MIXING
        self.votes: Counter[tuple[str, str]] = Counter()  # on corrections, not yet in the profile
        self._in_model = lru_cache(maxsize=8192)(self._look_up)
        self._typo_like = lru_cache(maxsize=1024)(
            lambda key: self.lookalikes.beside_common_word(key)
        )

    @cached_property
    def lookalikes(self) -> "Lookalikes":
        from kbpredict.ranking.lookalikes import Lookalikes  # rapidfuzz is a 12 ms import

        return Lookalikes(self._model, self._layout)

    @cached_property
    def _offensive(self) -> list[str]:
        return self._model.offensive_words()

    def rank(
        self, caret: Caret, k: int, room: Conversation | None, preferences: Preferences
    ) -> tuple[list[Candidate], float]:
        """The k best, and the probability of all that was weighed against them."""
        context, prefix = caret.lead.context, caret.prefix
        fetch = k + SPARE
        if preferences.blocked:
            fetch += sum(not key or key.startswith(prefix) for key in preferences.blocked.values())
        scored = self._model.best(context, prefix, fetch)
        if not self._word_filter:
            scored += self._model.score(
                context, (w for w in self._offensive if w.startswith(prefix))
            )
        habits = [] if preferences.hidden else self._profile.best(context, prefix, fetch - 1)
        nearby = room.best(context, prefix, k, self.mixing) if room else []
        pool = self._mix(caret, scored, habits, room, nearby)
        best = self._choose(pool, caret, k, preferences)

        sure = len(best) == k and best[-1].probability > SURE
        if len(prefix) >= SHORTEST_CORRECTED and not caret.tagged and not sure:
            pool |= self._corrections(caret, room, preferences, scored, habits)
            best = _arrange(self._choose(pool, caret, k + SPARE, preferences), pool.get(prefix))[:k]
        return best, sum(map(Candidate.score, pool.values()))

    def _mix(
        self,
        caret: Caret,
        scored: list[Scored],
        habits: list[Habit],
        room: Conversation | None,
        nearby: Sequence[str],
    ) -> dict[str, Candidate]:
        pool, left = mix(scored, habits, self.mixing)
        if room:
            heard = room.score(caret.lead.context, [*pool, *nearby], caret.tagged, self.mixing)
            for key, share in heard.items():
                if (candidate := pool.get(key)) is None:
                    candidate = pool[key] = Candidate(key, room.forms[key])
                candidate.conversation = left * share
                candidate.is_name = key in room.names
        if prefix := caret.prefix:
            earlier = caret.lead.words
            for token in [token for token in earlier if token.key.startswith(prefix)]:
                form = written_form(token.text)
                form = without_initial_capital(form) if token is earlier[0] else form
                candidate = pool.setdefault(token.key, Candidate(token.key, form))
                candidate.conversation += left * self.mixing.message / (len(earlier) + 5)
        return pool

    def _choose(
        self, pool: dict[str, Candidate], caret: Caret, k: int, preferences: Preferences
    ) -> list[Candidate]:
        chosen: list[Candidate] = []
        for candidate in sorted(pool.values(), key=Candidate.score, reverse=True):
            if len(chosen) == k:
                break
            if candidate.key == caret.prefix or preferences.blocks(candidate.key):
                continue
            if candidate.order or self._established(candidate, caret):
                chosen.append(candidate)
        return chosen

    def _established(self, candidate: Candidate, caret: Caret) -> bool:
        """Whether a word that the model did not offer has evidence enough. Sets its form."""
        if known := self._in_model(candidate.key):
            if candidate.lead < OWN_FORM_LEAD and not candidate.is_name:
                candidate.form = known[0]
            return True
        if not candidate.profile or candidate.sent >= 3:
            return True
        if candidate.sent == 1 and not caret.prefix and not candidate.conversation:
            return False
        return candidate.conversation > 0 or not self._typo_like(candidate.key)

    def _look_up(self, key: str) -> Scored | None:
        return next(iter(self._model.score((), [key])), None)

    def _corrections(
        self,
        caret: Caret,
        room: Conversation | None,
        preferences: Preferences,
        scored: list[Scored],
        habits: list[Habit],
    ) -> dict[str, Candidate]:
        context, typed = caret.lead.context, caret.prefix
        own = [token.key for token in caret.lead.words if token.key[0] in typed[:2]]
        own += room.words(typed[:2]) if room else []
        votes = {word: n for (mistyped, word), n in self.votes.items() if mistyped == typed}
        if not preferences.hidden:
            own += self._profile.lookalikes(typed)
            for word, n in self._profile.corrections(typed).items():
                votes[word] = votes.get(word, 0) + n
        costs = self.lookalikes.find(typed, own)
        for word in costs.keys() & votes.keys():
            costs[word] = max(costs[word] - VOTE * votes[word], 0.01)

        halves = [half for split in _splits(typed) for half in split]
        known = {row[1]: row for row in self._model.score(context, {*costs, *halves})}
        allowed = [key for key in costs if not (self._word_filter and is_offensive(key))]
        if costs and not preferences.hidden:  # mixed with the completions' rows, for one scale
            habits = sorted(habits + self._profile.score(context, costs), key=lambda h: -h[0])
        pool = self._mix(
            caret, scored + [known[k] for k in allowed if k in known], habits, room, allowed
        )
        for key in costs.keys() & pool.keys():
            pool[key].typo = costs[key]
        if two := self._two_words(caret, known, pool, preferences):
            two.typo = max(two.typo - VOTE * votes.get(two.key, 0), 0.01)
            pool[two.key] = two
        return pool

    def _two_words(
        self,
        caret: Caret,
        known: dict[str, Scored],
        pool: dict[str, Candidate],
        preferences: Preferences,
    ) -> Candidate | None:
        """The best reading of the prefix as two words that lack their space."""
        readings = [
            (known[left][2] + known[right][2], left, right)
            for left, right in _splits(caret.prefix)
            if left in known and right in known
            if not any(is_offensive(half) or preferences.blocks(half) for half in (left, right))
        ]
        if not readings:
            return None
        _, left, right = min(readings)
        first_form, _, first_cost, _ = known[left]
        ((second_form, _, second_cost, order),) = self._model.score(
            (*caret.lead.context, left), [right]
        )
        two = Candidate(
            f"{left} {right}",
            f"{first_form} {second_form}",
            probability(first_cost + second_cost),
            order,
        )
        two.typo = self.lookalikes.channel.slips.space
        return two


def _splits(typed: str) -> Iterator[tuple[str, str]]:
    return ((typed[:i], typed[i:]) for i in range(1, len(typed) - 1))


def _arrange(ranked: list[Candidate], typed: Candidate | None) -> list[Candidate]:
    """Keep corrections from displacing a likely completion, or from doubting a good word."""
    least = DOUBT * typed.probability if typed else 0
    if ranked and ranked[0].typo > 1:
        completion = next((candidate for candidate in ranked if not candidate.typo), None)
        if completion and (completion.probability > LIKELY or ranked[0].score() < least):
            return [completion, *(candidate for candidate in ranked if candidate is not completion)]
        if ranked[0].score() < least:
            return [candidate for candidate in ranked if candidate.typo <= 1]
    return ranked
