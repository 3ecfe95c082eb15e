"""Who is in a conversation, and whom I am likely to address."""

from typing import TypeVar

from kbpredict.ranking.weights import Mixing
from kbpredict.text.tokens import MAX_WORD_LENGTH, fold

V = TypeVar("V")

MAX_NAMES = 2000
ACTIVE = 12  # how many of the latest speakers may be guessed, and of those who talk with me
SPOKE_FADES, BOND_FADES, HABIT_FADES = 5, 20, 30  # half-lives, in messages


class Speakers:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}  # forms by key; in each of these three, the latest last
        self._spoke: dict[str, int] = {}  # when each last did
        self._bonds: dict[str, int] = {}  # when each and I last addressed one another
        self._talkers: set[str] = set()  # the names that have ever spoken
        self._clock = 0
        self._shares: tuple[object, dict[str, float]] = None, {}
        self.opening_share = 0.0  # of recent messages that open with a name

    def meet(self, name: str) -> str | None:
        """Returns the name's key, unless it is unfit to suggest."""
        name = name.strip()
        if not (0 < len(name) <= MAX_WORD_LENGTH and name.isprintable()):
            return None
        _put_last(self.names, key := fold(name), name, MAX_NAMES)
        return key

    def hear(self, text: str, speaker: str | None) -> None:
        """Take in a message from someone else, whose key is given if they were met."""
        addressee, formally = self._opening(text)
        if speaker:
            _put_last(self._spoke, speaker, self._clock, ACTIVE)
            self._talkers.add(speaker)
            if len(self._talkers) > 2 * MAX_NAMES:
                self._talkers &= self.names.keys()
            if formally and addressee not in self._talkers:  # my own messages are never heard
                _put_last(self._bonds, speaker, self._clock, ACTIVE)

    def say(self, text: str) -> None:
        addressee, _ = self._opening(text)
        if addressee in self.names:
            _put_last(self._bonds, addressee, self._clock, ACTIVE)

    def _opening(self, text: str) -> tuple[str, bool]:
        """The key of a message's first word, and whether it is marked as a name."""
        first = next(iter(text[: 2 * MAX_WORD_LENGTH].split()), "")
        key = fold(first.strip("@:,"))
        formally = first.startswith("@") or first.endswith(":")
        self._clock += 1
        named = formally or key in self.names
        self.opening_share += (named - self.opening_share) * (1 - 2 ** (-1 / HABIT_FADES))
        return key, formally

    def forget(self, key: str) -> None:
        for table in (self.names, self._spoke, self._bonds):
            table.pop(key, None)
        self._shares = None, {}

    def shares(self, mixing: Mixing) -> dict[str, float]:
        """The likeliest last: those who just spoke, and above all those who talk with me."""
        now = self._clock
        if self._shares[0] != (now, mixing):
            weights = {key: 2 ** ((when - now) / SPOKE_FADES) for key, when in self._spoke.items()}
            for key, when in self._bonds.items():
                bond = mixing.bond * 2 ** ((when - now) / BOND_FADES)
                weights[key] = weights.get(key, 0) * (1 + bond) + bond * mixing.bond_alone
            total = sum(weights.values()) or 1
            ordered = sorted(weights, key=weights.__getitem__)
            self._shares = (now, mixing), {key: weights[key] / total for key in ordered}
        return self._shares[1]


def _put_last(table: dict[str, V], key: str, value: V, size: int) -> None:
    table.pop(key, None)
    table[key] = value
    if len(table) > size:
        del table[next(iter(table))]
