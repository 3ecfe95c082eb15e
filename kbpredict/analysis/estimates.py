"""Figures with 95% confidence intervals.

The words of one message rise and fall together, so the message is the unit that was sampled.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float] | None = None  # None if exact, or if one message is all there is

    def map(self, rising: Callable[[float], float]) -> "Estimate":
        """The same estimate on another scale."""
        interval = self.interval and (rising(self.interval[0]), rising(self.interval[1]))
        return Estimate(rising(self.value), interval)


def ratio(parts: Sequence[float], wholes: Sequence[float]) -> Estimate:
    """The sum of the parts over that of the wholes, with the delta method's interval."""
    n, whole = len(wholes), sum(wholes)
    value = sum(parts) / whole
    if sum(map(bool, wholes)) < 2:
        return Estimate(value)
    squares = sum((part - value * size) ** 2 for part, size in zip(parts, wholes, strict=True))
    margin = Z * math.sqrt(squares * n / (n - 1)) / whole
    return Estimate(value, (value - margin, value + margin))


def percentage(parts: Sequence[float], wholes: Sequence[float]) -> Estimate:
    return ratio(parts, wholes).map(lambda share: 100 * _clipped(share))


def quantile(groups: Sequence[Sequence[float]], share: float) -> Estimate:
    """Of all the values. Its interval is that of the share below it, read back (Woodruff 1952)."""
    values = np.concatenate(groups)
    value = float(np.quantile(values, share))
    below = ratio([sum(v <= value for v in group) for group in groups], list(map(len, groups)))
    return below.map(lambda s: float(np.quantile(values, _clipped(share + s - below.value))))


def _clipped(share: float) -> float:
    return min(max(share, 0), 1)
