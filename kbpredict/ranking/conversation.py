"""The recent messages of one room or chat, in memory only."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from heapq import nlargest

from kbpredict.ranking.weights import Mixing
from kbpredict.text.case import without_initial_capital, written_form
from kbpredict.text.profanity import is_offensive
from kbpredict.text.secrets import redact
from kbpredict.text.tokens import MAX_WORD_LENGTH, START, Token, fold, scan

WINDOW = 300  # messages that are sure to be remembered; up to twice as many are
MAX_CHARACTERS = 2000  # of each
MAX_NAMES = 2000
HALF_LIFE = 40  # messages
SPEAKER_HALF_LIFE = 5
ADDRESSED_HALF_LIFE = 15


class Conversation:
    def __init__(self, word_filter: bool) -> None:
        self._word_filter = word_filter
        self._messages: deque[list[list[Token]]] = deque(maxlen=WINDOW)
        self._clock = 0
        self.names: dict[str, str] = {}  # forms by key, the latest speaker last
        self._spoke: dict[str, int] = {}  # when each last did
        self._addressed: dict[str, int] = {}  # when I last named each
        self._name_shares: dict[str, float] | None = None
        self._opens_with_name = 0.0  # the share of recent messages that do
        self._recount()

    def _recount(self) -> None:
        """Start again from the window, which bounds both the memory and the weights."""
        self.forms: dict[str, str] = dict(self.names)
        self._by_initial: dict[str, dict[str, float]] = defaultdict(dict)
        self._after: dict[tuple[str, ...], dict[str, float]] = defaultdict(dict)
        self._totals: dict[tuple[str, ...], float] = defaultdict(float)
        self._counted = 0
        for stretches in self._messages:
            self._count(stretches)

    def hear(self, text: str, speaker: str | None, name: str | None) -> None:
        """Take in someone else's message. `name` is the conversation's."""
        if speaker:
            self._meet(speaker.strip(), spoke=bool(text))
        stretches = [scan(stretch) for stretch in redact(text[:MAX_CHARACTERS], name)]
        if any(stretches):
            self._tick(stretches[0])
            self._messages.append(stretches)
            self._count(stretches)
            if self._counted >= 2 * WINDOW:
                self._recount()

    def say(self, text: str) -> None:
        """Note whom my own message names."""
        tokens = scan(text[:MAX_CHARACTERS].replace("@", " "))
        self._tick(tokens)
        self._addressed.update((t.key, self._clock) for t in tokens if t.key in self.names)

    def forget(self, keys: Iterable[str]) -> None:
        for key in keys:
            self._drop_name(key)
            for stretches in self._messages:
                stretches[:] = [[t for t in stretch if t.key != key] for stretch in stretches]
        self._recount()

    def _meet(self, speaker: str, spoke: bool) -> None:
        key = fold(speaker)
        fit = 0 < len(key) <= MAX_WORD_LENGTH and speaker.isprintable()
        if fit and not (self._word_filter and any(is_offensive(t.key) for t in scan(speaker))):
            self.names.pop(key, None)
            self.names[key] = self.forms[key] = speaker
            if spoke:
                self._spoke[key] = self._clock
            if len(self.names) > MAX_NAMES:
                self._drop_name(next(iter(self.names)))
            self._name_shares = None

    def _drop_name(self, key: str) -> None:
        for table in (self.names, self._spoke, self._addressed, self.forms):
            table.pop(key, None)
        self._name_shares = None

    def _tick(self, opening: list[Token]) -> None:
        self._clock += 1
        named = bool(opening) and opening[0].key in self.names
        self._opens_with_name += (named - self._opens_with_name) / HALF_LIFE
        self._name_shares = None

    def _count(self, stretches: list[list[Token]]) -> None:
        self._counted += 1
        weight = self._weight = 2 ** (self._counted / HALF_LIFE)
        for tokens in stretches:
            keys: tuple[str, ...] = ()
            for token in tokens:
                key = token.key
                contexts = [keys[-1:], keys][: len(keys)]
                for context in [(), *contexts]:
                    self._totals[context] += weight
                if token.is_word and not (self._word_filter and is_offensive(key)):
                    for words in [
                        self._by_initial[key[0]],
                        *map(self._after.__getitem__, contexts),
                    ]:
                        words[key] = words.get(key, 0) + weight
                    if key not in self.names:
                        form = written_form(token.text)
                        self.forms[key] = form if keys else without_initial_capital(form)
                keys = (*keys[-1:], key)

    def words(self, initials: str) -> list[str]:
        """Those that begin with any of these letters, and all names."""
        return [
            *self.names,
            *(key for letter in initials for key in self._by_initial.get(letter, ())),
        ]

    def best(self, context: Sequence[str], prefix: str, k: int, mixing: Mixing) -> list[str]:
        """The keys worth scoring."""
        tables = [self._shares_of_names(mixing), self._by_initial.get(prefix[:1], {})]
        tables += [self._after.get(tuple(context[-n:]), {}) for n in (1, 2)]
        best: list[str] = []
        for words in tables:
            matching = [key for key in words if key.startswith(prefix)] if prefix else words
            best += nlargest(k, matching, words.__getitem__) if len(matching) > k else matching
        return best

    def score(
        self, context: Sequence[str], keys: Iterable[str], tagged: bool, mixing: Mixing
    ) -> dict[str, float]:
        """The part of each word's probability that this conversation supplies."""
        naming = 1 if tagged else mixing.names + (context[-1] == START) * self._opens_with_name
        terms = [(self._shares_of_names(mixing), naming)]
        for length in range(1, min(len(context), 2) + 1):
            if after := self._after.get(ending := tuple(context[-length:])):
                total = self._totals[ending] + mixing.room_doubt * self._weight
                terms.append((after, mixing.room_phrases / total))
        per_use = mixing.room_words / (self._totals[()] or 1)
        scores = {}
        for key in keys:
            if key in self.forms:
                score = self._by_initial.get(key[0], {}).get(key, 0) * per_use
                for words, scale in terms:
                    score += words.get(key, 0) * scale
                scores[key] = score
        return scores

    def _shares_of_names(self, mixing: Mixing) -> dict[str, float]:
        """Who is likely to be named: those who just spoke, and above all those I was talking to."""
        if self._name_shares is None:
            weights = dict.fromkeys(self.names, 0.02)
            for key, when in self._spoke.items():
                weights[key] += 2 ** ((when - self._clock) / SPEAKER_HALF_LIFE)
            for key, when in self._addressed.items():
                weights[key] *= 1 + mixing.addressed * 2 ** (
                    (when - self._clock) / ADDRESSED_HALF_LIFE
                )
            total = sum(weights.values())
            self._name_shares = {key: weight / total for key, weight in weights.items()}
        return self._name_shares
