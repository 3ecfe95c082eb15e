"""Mixes what the model, the profile and the conversation say into one probability a word."""

from collections.abc import Iterable

from kbpredict.model.reader import COST_SCALE, Scored
from kbpredict.profile.reader import RECENT_DEPTH, Habit
from kbpredict.ranking.weights import Mixing
from kbpredict.suggestion import Explanation, Suggestion

OWN_FORM_LEAD = 2  # uses by which my way of writing a word must lead before it beats the model's


class Candidate:
    """A word, and the part of its probability that each source supplies."""

    __slots__ = (
        "conversation",
        "form",
        "is_name",
        "key",
        "lead",
        "model",
        "order",
        "profile",
        "sent",
        "typo",
    )

    def __init__(self, key: str, form: str, model: float = 0.0, order: int = 0) -> None:
        self.key = key
        self.form = form
        self.model = model
        self.profile = self.conversation = 0.0
        self.order = order  # of the model's n-gram; 0 if the model was not heard
        self.is_name = False
        self.lead = 0
        self.sent = 0  # times that I have used it, if the profile was heard
        self.typo = 0.0  # -log10 of the chance of the typing error that it supposes

    @property
    def probability(self) -> float:
        return self.model + self.profile + self.conversation

    def score(self) -> float:
        probability = self.model + self.profile + self.conversation
        return probability * 10**-self.typo if self.typo else probability

    def explain(self, suggestion: Suggestion) -> Explanation:
        whole = self.probability or 1
        shares = self.model / whole, self.profile / whole, self.conversation / whole
        return Explanation(suggestion, self.probability, self.order, *shares, self.typo)


def mix(
    scored: Iterable[Scored], habits: list[Habit], mixing: Mixing
) -> tuple[dict[str, Candidate], float]:
    """The candidates by key, and the share of probability that the profile left unclaimed.

    The profile's longest context claims what its counts support, less a discount on each. What
    it leaves passes to the next shorter one, and at last to the model.
    """
    candidates = {
        key: Candidate(key, form, 10 ** (-cost / COST_SCALE), order)
        for form, key, cost, order in scored
    }
    left, scale, current = 1.0, 0.0, None
    discount = mixing.discount
    for depth, key, count, log_share, total, kinds, form, lead, sent in habits:
        if depth != current:
            current = depth
            if depth == RECENT_DEPTH:
                claim, discount = mixing.recent, 0.0
            elif depth:
                claim = mixing.phrases * total / (total + mixing.phrase_doubt)
            else:
                claim = mixing.words * total / (total + mixing.word_doubt)
            scale = left * claim
            left -= scale * (1 - discount * min(kinds / total, 1))
        if (candidate := candidates.get(key)) is None:
            candidate = candidates[key] = Candidate(key, form)
        elif lead >= OWN_FORM_LEAD:
            candidate.form = form
        candidate.profile += scale * 2**log_share * (1 - discount / count)
        candidate.sent, candidate.lead = sent, lead
    if habits:
        for candidate in candidates.values():
            candidate.model *= left
    return candidates, left
