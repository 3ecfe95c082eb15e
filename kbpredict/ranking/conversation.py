"""The recent messages of one room or chat, in memory only."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from kbpredict.ranking.speakers import Speakers
from kbpredict.ranking.weights import Mixing
from kbpredict.text.caret import Caret
from kbpredict.text.case import without_initial_capital, written_form
from kbpredict.text.profanity import is_offensive
from kbpredict.text.secrets import redact
from kbpredict.text.tokens import START, Token, scan

WINDOW = 300  # messages that are sure to be remembered; up to twice as many are
MAX_CHARACTERS = 2000  # of each
HALF_LIFE = 40  # messages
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
        self._counted, self._weight = 0, 1.0
        for stretches in self._messages:
            self._count(stretches)
        for key in self.speakers.names:
            self._list_name(key)

    def hear(self, text: str, speaker: str | None, name: str | None) -> None:
        """Take in someone else's message. `name` is the conversation's."""
        polite = not (self._word_filter and any(is_offensive(t.key) for t in scan(speaker or "")))
        if polite and (key := self.speakers.meet(speaker or "", spoke=bool(text))):
            self._list_name(key)
        text = text[:MAX_CHARACTERS]
        self.speakers.note(text, mine=False)
        self._messages.append([scan(stretch) for stretch in redact(text, name)])
        self._count(self._messages[-1])
        if self._counted >= 2 * WINDOW:
            self._recount()

    def forget(self, keys: Iterable[str]) -> None:
        for key in keys:
            self.speakers.forget(key)
            for stretches in self._messages:
                stretches[:] = [[t for t in stretch if t.key != key] for stretch in stretches]
        self._recount()

    def _list_name(self, key: str) -> None:
        self.forms[key] = self.speakers.names[key]
        self._by_initial[key[0]].setdefault(key, QUIET_NAME * self._weight)

    def _count(self, stretches: list[list[Token]]) -> None:
        self._counted += 1
        weight = self._weight = 2 ** (self._counted / HALF_LIFE)
        for tokens in stretches:
            earlier: tuple[str, ...] = ()
            for token in tokens:
                key, contexts = token.key, [earlier[-1:], earlier][: len(earlier)]
                for context in [(), *contexts]:
                    self._totals[context] += weight
                if token.is_word and not (self._word_filter and is_offensive(key)):
                    for words in [self._by_initial[key[0]], *(self._after[c] for c in contexts)]:
                        words[key] = words.get(key, 0) + weight
                    if key not in self.speakers.names:
                        form = written_form(token.text)
                        self.forms[key] = form if earlier else without_initial_capital(form)
                earlier = (*earlier[-1:], key)

    def words(self, initials: str) -> list[str]:
        """The words and names that begin with any of these letters."""
        return [key for letter in initials for key in self._by_initial.get(letter, _NONE)]

    def best(self, caret: Caret, k: int, mixing: Mixing) -> list[str]:
        """The keys worth scoring."""
        prefix = caret.prefix
        best: list[str] = []
        for words, _ in [(self._by_initial.get(prefix[:1], _NONE), 0), *self._terms(caret, mixing)]:
            matching = [key for key in words if key.startswith(prefix)] if prefix else words
            best += sorted(matching, key=words.__getitem__)[-k:]
        return best

    def score(self, caret: Caret, keys: Iterable[str], mixing: Mixing) -> tuple[Weights, float]:
        """The probability that this conversation gives each key it knows, and all that it gives."""
        terms = self._terms(caret, mixing)
        total = self._totals[()] + mixing.room_doubt * self._weight
        per_use = mixing.room_words / total
        scores = {}
        for key in keys:
            if key in self.forms:
                score = self._by_initial[key[0]][key] * per_use
                for words, scale in terms:
                    if key in words:
                        score += words[key] * scale
                scores[key] = score
        claimed = self._totals[()] * per_use + sum(sum(w.values()) * scale for w, scale in terms)
        return scores, min(claimed, 0.99)

    def _terms(self, caret: Caret, mixing: Mixing) -> Sequence[tuple[Weights, float]]:
        """What depends on the context: weights, each with the factor that makes probabilities."""
        context = caret.lead.context
        terms = []
        if caret.tagged or context[-1:] == (START,):
            naming = 0.9 if caret.tagged else self.speakers.opening_share
            terms.append((self.speakers.shares(mixing), naming))
        for ending in {context[-1:], context[-2:]}:
            if after := self._after.get(ending):
                total = self._totals[ending] + mixing.room_doubt * self._weight
                terms.append((after, mixing.room_phrases / total))
        return terms
