"""Suggestions, ghost text and learning for prompt_toolkit. None of them sees a password prompt."""

import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from kbpredict.editing import Draft, ghost_text
from kbpredict.errors import MissingExtraError, ProfileError
from kbpredict.predictor import Predictor

try:
    from prompt_toolkit.application import get_app_or_none
except ModuleNotFoundError:
    raise MissingExtraError("prompt-toolkit") from None

from prompt_toolkit.auto_suggest import AutoSuggest, Suggestion
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.layout import BufferControl
from prompt_toolkit.layout.processors import (
    ConditionalProcessor,
    DynamicProcessor,
    PasswordProcessor,
    Processor,
)


@dataclass(eq=False)
class PredictiveCompleter(Completer):
    """Completions, corrections and next words, in prompt_toolkit's menu."""

    predictor: Predictor
    k: int = 3
    conversation: str | None = None

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterable[Completion]:
        if _is_masked():
            return
        text, cursor, after = document.text, document.cursor_position, document.text_after_cursor
        for suggestion in self.predictor.suggest(text, cursor, self.k, self.conversation):
            # Here the space that picks an entry from the menu is typed, so none is added.
            edited = suggestion.apply(text)[0][suggestion.start :].removesuffix(" ")
            rest = after.removesuffix(" ")
            if edited.endswith(rest):  # a Completion cannot change what follows the cursor
                yield Completion(
                    edited.removesuffix(rest),
                    suggestion.start - cursor,
                    display=suggestion.text,
                    display_meta="correction" if suggestion.kind == "correction" else "",
                )


@dataclass(eq=False)
class PredictiveAutoSuggest(AutoSuggest):
    """The rest of the likeliest word or phrase, as grey text that Right accepts."""

    predictor: Predictor
    conversation: str | None = None

    def get_suggestion(self, buffer: Buffer, document: Document) -> Suggestion | None:
        if _is_masked(buffer):
            return None
        draft = Draft(document.text, document.cursor_position)
        best = self.predictor.suggest(draft.text, draft.cursor, 1, self.conversation)
        ghost = ghost_text(self.predictor, draft, next(iter(best), None), self.conversation)
        return Suggestion(ghost) if ghost else None


@contextmanager
def learning(
    predictor: Predictor, buffer: Buffer, conversation: str | None = None
) -> Iterator[None]:
    """Within the block, each line that the buffer accepts is learned, on another thread."""
    accept = buffer.accept_handler

    def learn(text: str) -> None:
        try:
            predictor.learn(text, conversation)
        except ProfileError as error:
            logging.getLogger("kbpredict").warning("%s", error)

    def learn_and_accept(accepted: Buffer) -> bool:
        if not _is_masked(accepted):
            thread.submit(learn, accepted.text)
        return bool(accept and accept(accepted))

    with ThreadPoolExecutor(1) as thread:
        buffer.accept_handler = learn_and_accept
        try:
            yield
        finally:
            buffer.accept_handler = accept


def _is_masked(buffer: Buffer | None = None) -> bool:
    """Whether the running application shows asterisks for this buffer, or the focused one."""
    if (app := get_app_or_none()) is None:
        return False
    buffer = buffer or app.current_buffer
    return any(
        _masks(processor)
        for control in app.layout.find_all_controls()
        if isinstance(control, BufferControl) and control.buffer is buffer
        for processor in control.input_processors or ()
    )


def _masks(processor: Processor | None) -> bool:
    match processor:
        case ConditionalProcessor():
            return _masks(processor.processor) and processor.filter()
        case DynamicProcessor():
            return _masks(processor.get_processor())
    merged = getattr(processor, "processors", ())
    return isinstance(processor, PasswordProcessor) or any(map(_masks, merged))
