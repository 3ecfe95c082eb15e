"""The chat's own input."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from textual.actions import SkipAction

from kbpredict.editing import Draft
from kbpredict.suggestion import Suggestion
from kbpredict.tui.widget import PredictiveInput


class ChatInput(PredictiveInput):
    """Also completes the names of commands, and is cleared by Ctrl+C."""

    FIXED_KEYS: ClassVar[Mapping[str, str]] = {**PredictiveInput.FIXED_KEYS, "ctrl+c": "clear"}

    commands: Sequence[str] = ()

    def suggest(self, draft: Draft) -> list[Suggestion]:
        names = [name for name in self.commands if draft.text and name.startswith(draft.text)]
        offered = [Suggestion(name, 0, len(draft.text), "completion") for name in names[: self.k]]
        return offered or super().suggest(draft)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "block" or not any(s.text in self.commands for s in self.suggestions)

    def action_clear(self) -> None:
        """With something selected the key copies it, and with nothing typed it quits."""
        selected = self.editor.selected_text or self.screen.get_selected_text()
        if not self.editor.text or (selected and not self.secret):
            raise SkipAction
        self.editor.clear()
