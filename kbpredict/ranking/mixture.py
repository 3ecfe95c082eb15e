"""Mixes what the model, the profile and the conversation say into one probability a word."""

from typing import NamedTuple

from kbpredict.model.reader import Scored, probability
from kbpredict.profile.reader import Habit
from kbpredict.ranking.conversation import Conversation
from kbpredict.ranking.weights import Mixing
from kbpredict.suggestion import Explanation, Suggestion
from kbpredict.text.caret import Caret
from kbpredict.text.case import without_initial_capital, written_form

OWN_FORM_LEAD = 2  # uses by which my way of writing a word must lead before it beats the model's


class Evidence(NamedTuple):
    """What each source offered. A word that one did not offer gets nothing from it."""

    scored: list[Scored]
    habits: list[Habit]
    nearby: list[str]  # the conversation's keys


class Candidate:
    """A word, and the part of its probability that each source supplies."""

    profile = conversation = 0.0
    typo = 0.0  # -log10 of the chance of the typing error that it supposes
    fit = 1.0  # the chance of what was typed, if this word was meant
    sent = 0  # times that I have used it, if the profile offered it
    own_form = False  # whether its form stands even against the model's
    is_name = False

    def __init__(self, key: str, form: str, model: float = 0.0, order: int = 0) -> None:
        self.key = key
        self.form = form
        self.model = model
        self.order = order  # of the model's n-gram; 0 if the model did not offer it

    @property
    def probability(self) -> float:
        return self.model + self.profile + self.conversation

    def score(self) -> float:
        return (self.model + self.profile + self.conversation) * self.fit

    def suppose_typo(self, cost: float) -> None:
        self.typo = cost
        self.fit *= 10**-cost

    def explain(self, suggestion: Suggestion) -> Explanation:
        whole = self.probability or 1
        shares = self.model / whole, self.profile / whole, self.conversation / whole
        return Explanation(suggestion, self.probability, self.order, *shares, self.typo)


Pool = dict[str, Candidate]


def mix(caret: Caret, evidence: Evidence, room: Conversation | None, mixing: Mixing) -> Pool:
    """Each source claims a share of what those before it left, and the model gets the rest."""
    offered = [
        Candidate(key, form, probability(cost), order) for form, key, cost, order in evidence.scored
    ]
    pool = {candidate.key: candidate for candidate in offered}
    left = _add_profile(pool, evidence.habits, mixing)
    if caret.prefix:
        left = _add_message(pool, caret, left, mixing)
    if room:
        shares, claimed = room.score(caret, {*pool, *evidence.nearby}, mixing)
        for key, share in shares.items():
            candidate = pool.get(key) or pool.setdefault(key, Candidate(key, room.forms[key]))
            candidate.conversation += left * share
            if key in room.speakers.names and candidate.conversation > candidate.model:
                candidate.form, candidate.own_form, candidate.is_name = room.forms[key], True, True
        left *= 1 - claimed
    for candidate in offered:
        candidate.model *= left
    return pool


def _add_profile(pool: Pool, habits: list[Habit], mixing: Mixing) -> float:
    """A context claims more the fewer kinds of word followed it (Witten and Bell 1991), less a
    discount on each count. Returns the share of probability that is left.
    """
    left, current = 1.0, None
    discount = mixing.discount
    for depth, key, times, log_share, total, kinds, form, lead, sent in habits:
        if depth != current:
            current, passed_on = depth, discount * min(kinds / total, 1)
            if depth:
                claim = left * mixing.phrases * total / (total + mixing.phrase_doubt * kinds)
                left -= claim * (1 - passed_on)
            else:
                claim = left * total / (total + mixing.word_doubt)
                left -= claim * (mixing.recent + mixing.words * (1 - passed_on))
        if depth:
            share = 2**log_share * (1 - discount / times)
        else:  # lately, and ever
            share = mixing.recent * 2**log_share + mixing.words * (times - discount) / total
        candidate = pool.get(key) or pool.setdefault(key, Candidate(key, form))
        candidate.profile += claim * share
        candidate.sent = sent
        if lead >= OWN_FORM_LEAD:
            candidate.form, candidate.own_form = form, True
    return left


def _add_message(pool: Pool, caret: Caret, left: float, mixing: Mixing) -> float:
    """People repeat their words within a message."""
    earlier, prefix = caret.lead.words, caret.prefix
    share = left * mixing.message / (len(earlier) + 5)
    for token in [token for token in earlier if token.key.startswith(prefix) or token.key in pool]:
        if token.key not in pool:
            form = written_form(token.text)
            first = token is earlier[0]
            pool[token.key] = Candidate(token.key, without_initial_capital(form) if first else form)
        pool[token.key].conversation += share
    return left - share * len(earlier)
