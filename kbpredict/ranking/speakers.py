"""Who is in a conversation, and whom I am likely to address."""

from typing import TypeVar

from kbpredict.ranking.weights import Mixing
from kbpredict.text.tokens import MAX_WORD_LENGTH, fold

V = TypeVar("V")

MAX_NAMES = 2000
ACTIVE = 20  # how many of the latest speakers may be guessed, and of those I addressed
# Half-lives, in messages.
SPOKE_FADES, ADDRESSED_FADES, HABIT_FADES = 5, 20, 30


class Speakers:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}  # forms by key; in each of these three, the latest last
        self._spoke: dict[str, int] = {}  # when each last did
        self._addressed: dict[str, int] = {}  # when I last opened with each
        self._clock = 0
        self.opening_share = 0.0  # of recent messages that open with a name

    def meet(self, name: str, spoke: bool) -> str | None:
        """Returns the name's key, unless it is unfit to suggest."""
        name = name.strip()
        if not (0 < len(name) <= MAX_WORD_LENGTH and name.isprintable()):
            return None
        key = fold(name)
        _put_last(self.names, key, name, MAX_NAMES)
        if spoke:
            _put_last(self._spoke, key, self._clock, ACTIVE)
        return key

    def note(self, text: str, mine: bool) -> None:
        """Take in a message, for the name that it may open with."""
        if opening := text[: 2 * MAX_WORD_LENGTH].split():
            self._clock += 1
            named = (key := fold(opening[0].strip("@:,"))) in self.names
            self.opening_share += (named - self.opening_share) * (1 - 2 ** (-1 / HABIT_FADES))
            if named and mine:
                _put_last(self._addressed, key, self._clock, ACTIVE)

    def forget(self, key: str) -> None:
        for table in (self.names, self._spoke, self._addressed):
            table.pop(key, None)

    def shares(self, mixing: Mixing) -> dict[str, float]:
        """Those who just spoke are likely, and above all those whom I was talking to, last."""
        now = self._clock
        weights = {key: 2 ** ((when - now) / SPOKE_FADES) for key, when in self._spoke.items()}
        for key, when in self._addressed.items():
            bond = mixing.addressed * 2 ** ((when - now) / ADDRESSED_FADES)
            weights[key] = weights.get(key, 0) * (1 + bond) + bond * mixing.addressed_alone
        total = sum(weights.values()) or 1
        return {key: weights[key] / total for key in sorted(weights, key=weights.__getitem__)}


def _put_last(table: dict[str, V], key: str, value: V, size: int) -> None:
    table.pop(key, None)
    table[key] = value
    if len(table) > size:
        del table[next(iter(table))]
