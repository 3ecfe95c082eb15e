"""What kbpredict's own apps have in common."""

from traceback import format_tb
from typing import TypeVar

from rich.text import Text
from textual.app import App
from textual.worker import WorkerFailed

from kbpredict.errors import InputError
from kbpredict.settings import Settings, settings_path

T = TypeVar("T")


class DiscreetApp(App[T], inherit_bindings=False):
    """An app with the user's theme and keys, whose crash report shows nothing that was typed."""

    ENABLE_COMMAND_PALETTE = False

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        if settings.theme in self.available_themes:
            self.theme = settings.theme
        elif settings.theme is not None:
            raise InputError(
                f"{settings_path()}: theme cannot be {settings.theme!r}; "
                f"make it one of {', '.join(sorted(self.available_themes))}"
            )

    def _fatal_error(self) -> None:
        # Textual's own report has every local variable. An exception's message may quote one too.
        error = self._exception
        cause = error.error if isinstance(error, WorkerFailed) else error
        frames = "".join(format_tb(cause.__traceback__)) if cause else ""
        self.panic(Text(f"{frames}kbpredict crashed with {type(cause).__name__}; please report it"))
