"""The recent messages of one room or chat, in memory only."""

from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import islice

from kbpredict.ranking.speakers import MAX_NAMES, Speakers
from kbpredict.ranking.weights import Mixing
from kbpredict.text.caret import Caret
from kbpredict.text.case import without_initial_capital, written_form
from kbpredict.text.profanity import is_offensive
from kbpredict.text.secrets import redact
from kbpredict.text.tokens import START, Token, scan, with_starts

WINDOW = 300  # messages that are sure to be remembered; up to twice as many are
MAX_CHARACTERS = 2000  # of each
HALF_LIFE = 20  # messages
QUIET_NAME = 0.01  # what being in the room counts for, against one fresh use of a word

Weights = dict[str, float]
_NONE: Weights = {}


class Conversation:
    """Counts of words, bigrams and trigrams, in which each message outweighs the one before."""

    def __init__(self, word_filter: bool) -> None:
        self.speakers = Speakers()
        self._word_filter = word_filter
        self._messages: deque[list[list[Token]]] = deque(maxlen=WINDOW)
        self._recount()

    def _recount(self) -> None:
        """Start again from the window, which bounds both the memory and the weights."""
        self.forms: dict[str, str] = {}
        self._by_initial: dict[str, Weights] = defaultdict(dict)
        self._after: dict[tuple[str, ...], Weights] = defaultdict(dict)
        self._totals: dict[tuple[str, ...], float] = defaultdict(float)
        self._counted, self._listed, self._weight = 0, 0, 1.0
        for stretches in self._messages:
            self._count(stretches)
        for key in self.speakers.names:
            self._list_name(key)

    def hear(self, text: str, speaker: str | None, name: str | None) -> None:
        """Take in someone else's message. `name` is the conversation's."""
        key = self.speakers.meet(speaker) if speaker and self._may_offer(speaker) else None
        if key:
            self._list_name(key)
        if text := text[:MAX_CHARACTERS]:
            self.speakers.hear(text, key)
            self._messages.append([scan(stretch) for stretch in redact(text, name)])
            self._count(self._messages[-1])
        if self._counted >= 2 * WINDOW or self._listed > 2 * MAX_NAMES:
            self._recount()

    def _may_offer(self, speaker: str) -> bool:
        """Nicks mix letters and digits as passwords do, so only addresses count as secrets."""
        return not any(
            token.kind == "address" or (self._word_filter and is_offensive(token.key))
            for token in scan(speaker[:MAX_CHARACTERS])
        )

    def forget(self, keys: Iterable[str]) -> None:
        for key in keys:
            self.speakers.forget(key)
            for stretches in self._messages:
                stretches[:] = [[t for t in stretch if t.key != key] for stretch in stretches]
        self._recount()

    def _list_name(self, key: str) -> None:
        self._listed += key not in self.forms
        self.forms[key] = self.speakers.names[key]
        self._by_initial[key[0]].setdefault(key, QUIET_NAME * self._weight)

    def _count(self, stretches: list[list[Token]]) -> None:
        self._counted += 1
        weight = self._weight = 2 ** (self._counted / HALF_LIFE)
        for index, tokens in enumerate(stretches):
            earlier: tuple[str, ...] = ()
            for token in tokens if index else with_starts(tokens):
                key, contexts = token.key, [earlier[-1:], earlier][: len(earlier)]
                for context in [(), *contexts]:
                    self._totals[context] += weight
                if token.is_word and not (self._word_filter and is_offensive(key)):
                    for words in [self._by_initial[key[0]], *(self._after[c] for c in contexts)]:
                        words[key] = words.pop(key, 0) + weight  # which keeps the latest last
                    if key not in self.speakers.names:
                        form = written_form(token.text)
                        self.forms[key] = (
                            without_initial_capital(form) if token is tokens[0] else form
                        )
                earlier = (*earlier[-1:], key)

    def words(self, typed: str) -> list[str]:
        """Words and names that this could be a mistyping of, by their first two letters."""
        start = typed[:3]
        return [
            key
            for letter in {*typed[:2]}
            for key in self._by_initial.get(letter, _NONE)
            if key[1:2] in start or key[2:3] in start
        ]

    def best(self, caret: Caret, k: int, mixing: Mixing) -> list[str]:
        """The keys worth scoring: the latest few that fit, from each table."""
        prefix = caret.prefix
        best: list[str] = []
        for words, _, _ in [
            (self._by_initial.get(prefix[:1], _NONE), 0, 0),
            *self._terms(caret, mixing),
        ]:
            latest = reversed(words)
            best += islice(
                (key for key in latest if key.startswith(prefix)) if prefix else latest, k
            )
        return best

    def score(self, caret: Caret, keys: Iterable[str], mixing: Mixing) -> tuple[Weights, float]:
        """The probability that this conversation gives each key it knows, and all that it gives."""
        per_use = mixing.room_words / (self._totals[()] + mixing.room_doubt * self._weight)
        by_initial, forms = self._by_initial, self.forms
        scores = {key: by_initial[key[0]][key] * per_use for key in keys if key in forms}
        claimed = self._totals[()] * per_use
        for words, scale, total in self._terms(caret, mixing):
            claimed += total * scale
            for key in scores.keys() & words.keys():
                scores[key] += words[key] * scale
        return scores, min(claimed, 0.99)

    def _terms(self, caret: Caret, mixing: Mixing) -> list[tuple[Weights, float, float]]:
        """What the context calls for: weights, the factor that makes probabilities, their total."""
        context = caret.lead.context
        terms = []
        if caret.tagged or context == (START,):
            naming = 0.9 if caret.tagged else self.speakers.opening_share
            terms.append((self.speakers.shares(mixing), naming, 1.0))
        for ending in (context[-1:], context[-2:])[: len(context)]:
            if after := self._after.get(ending):
                total = self._totals[ending]
                scale = mixing.room_phrases / (total + mixing.room_doubt * self._weight)
                terms.append((after, scale, total))
        return terms
