"""One look for every progress bar."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(
    items: Iterable[T], doing: str, *, unit: str = "", total: int | None = None
) -> Iterable[T]:
    """The items, with a bar on standard error if that is a terminal and they take a while."""
    return tqdm(items, doing, total, unit=unit, unit_scale=True, leave=False, disable=None, delay=1)
