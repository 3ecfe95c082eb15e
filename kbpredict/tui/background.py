"""Changes to the profile, which may wait seconds for a lock and so never run on the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple, TypeVar

from kbpredict.editing import Draft
from kbpredict.predictor import Predictor
from kbpredict.suggestion import Suggestion
from kbpredict.text.tokens import fold

T = TypeVar("T")


class ProfileThread:
    """Runs work in the order it was given, so that a /forget follows the learning before it."""

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(max_workers=1)

    def run(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """Queue the work now. It is done even if whoever awaits it is cancelled."""
        return asyncio.shield(asyncio.wrap_future(self._executor.submit(work)))

    async def finish(self) -> None:
        await asyncio.to_thread(self._executor.shutdown)


class Removal(NamedTuple):
    """How to get rid of one suggestion for good, and how to bring it back."""

    text: str
    do: Callable[[], None]
    undo: Callable[[], None]

    @classmethod
    def of(cls, suggestion: Suggestion, draft: Draft, predictor: Predictor) -> "Removal":
        text = suggestion.text
        if suggestion.kind != "shortcut":
            return cls(text, partial(predictor.block, text), partial(predictor.unblock, text))
        trigger = fold(draft.text[suggestion.start : draft.cursor])
        define = partial(predictor.shortcut, trigger)
        return cls(text, partial(define, None), partial(define, predictor.shortcuts().get(trigger)))
