"""One look for every progress bar."""

from collections.abc import Iterable
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")

_LOOK: dict[str, Any] = {"unit_scale": True, "leave": False, "disable": None, "delay": 1}


def progress(
    items: Iterable[T], doing: str, *, unit: str = "", total: int | None = None
) -> Iterable[T]:
    """The items, with a bar on standard error if that is a terminal and they take a while."""
    return tqdm(items, doing, total, unit=unit, **_LOOK)


def byte_bar(doing: str, total: int) -> "tqdm[Any]":
    """The same bar, for a caller that counts the bytes itself."""
    return tqdm(desc=doing, total=total, unit="B", **_LOOK)
