"""Adds to a keystroke's candidates the words that its prefix may be a mistyping of."""

from kbpredict.model.reader import Model, probability
from kbpredict.profile.reader import Preferences, ProfileReader
from kbpredict.ranking.conversation import Conversation
from kbpredict.ranking.lookalikes import Lookalikes
from kbpredict.ranking.mixture import Candidate, Evidence, Pool, mix
from kbpredict.ranking.weights import Mixing
from kbpredict.text.caret import Caret
from kbpredict.text.profanity import is_offensive

VOTE = 0.7  # what each vote for a correction takes off its cost
LEAST_COST = 0.01


class Corrector:
    def __init__(
        self, model: Model, profile: ProfileReader, layout: str, word_filter: bool
    ) -> None:
        self._model = model
        self._profile = profile
        self._word_filter = word_filter
        self.lookalikes = Lookalikes(model, layout)

    def pool(
        self,
        caret: Caret,
        exact: Evidence,
        room: Conversation | None,
        preferences: Preferences,
        votes: dict[str, int],
        mixing: Mixing,
    ) -> Pool:
        """Completions and corrections, mixed together so that they share one scale."""
        context, typed = caret.lead.context, caret.prefix
        personal = preferences.learned and not preferences.hidden
        own = [token.key for token in caret.lead.words if token.key[0] in typed[:2]]
        own += room.words(typed[:2]) if room else ()
        if personal:
            own += self._profile.lookalikes(typed)
            for word, stored in self._profile.corrections(typed).items():
                votes[word] = votes.get(word, 0) + stored
        costs = self.lookalikes.find(typed, [*votes, *own])
        scored = self._model.score(context, costs) if costs else []
        if self._word_filter:
            scored = [row for row in scored if not is_offensive(row[1])]
        habits = exact.habits
        if costs and personal:
            habits = sorted(habits + self._profile.score(context, costs), reverse=True)
        pool = mix(
            caret, Evidence(exact.scored + scored, habits, [*exact.nearby, *costs]), room, mixing
        )
        if two := self._two_words(caret, preferences):
            pool[two.key], costs[two.key] = two, self.lookalikes.channel.slips.space
        for key in costs.keys() & pool.keys():
            pool[key].suppose_typo(max(costs[key] - VOTE * votes.get(key, 0), LEAST_COST))
        return pool

    def _two_words(self, caret: Caret, preferences: Preferences) -> Candidate | None:
        halves = self.lookalikes.split(caret.prefix)
        if not halves or any(map(preferences.blocks, halves)):
            return None
        context, (left, right) = caret.lead.context, halves
        ((first, _, first_cost, _),) = self._model.score(context, [left])
        ((second, _, second_cost, order),) = self._model.score((*context, left), [right])
        chance = probability(first_cost + second_cost)
        return Candidate(f"{left} {right}", f"{first} {second}", chance, order)
