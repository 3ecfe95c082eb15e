"""The phone keyboard's three suggestions, for terminals and chat clients."""

from typing import TYPE_CHECKING

from kbpredict.errors import KbpredictError
from kbpredict.suggestion import Suggestion

if TYPE_CHECKING:
    from kbpredict.predictor import Predictor

__all__ = ["KbpredictError", "Predictor", "Suggestion"]


def __getattr__(name: str) -> object:
    # Every sqlite-utils command imports this package for its plugin, and must not pay for ours.
    if name != "Predictor":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from kbpredict.predictor import Predictor

    return Predictor
