"""The bar of suggestions."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import ClassVar

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget

from kbpredict.suggestion import Suggestion
from kbpredict.tui.display import printable

_MIN_CHIP_WIDTH = 12  # with its gap: three fit in 40 columns
_MARKS = {"correction": "≈", "shortcut": "»"}  # so that colour is never the only sign


class SuggestionBar(Widget):
    """Chips of equal width that never move, in as many rows as they need."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        "chip",
        "chip--highlighted",
        "chip--key",
        "chip--typed",
        "chip--new",
        "chip--correction",
    }
    DEFAULT_CSS = """
    SuggestionBar {
        height: auto;
        padding-left: 1;
        pointer: pointer;
        text-wrap: nowrap;
        & > .chip { background: $foreground 7%; }
        & > .chip--highlighted { background: $primary 35%; }
        & > .chip--key { color: $foreground 60%; }
        & > .chip--typed { color: $foreground 75%; }
        & > .chip--new { color: $foreground; text-style: bold; }
        & > .chip--correction { color: $text-warning; text-style: bold; }
        &:light > .chip--highlighted { background: $primary 22%; }
        &:light > .chip--correction { color: $text-error; }
    }
    """

    def __init__(self, clicked: Callable[[int], None]) -> None:
        """`clicked` gets the number of a chip, counted from 1."""
        super().__init__()
        self._clicked = clicked
        self._labels: Sequence[str] = ()
        self._chips: list[tuple[Suggestion, str]] = []
        self._highlighted = 0

    def show(
        self, labels: Sequence[str], suggestions: Sequence[Suggestion], text: str, highlighted: int
    ) -> None:
        """Draw a slot for each key label, filled with the suggestions that were made for `text`."""
        self.refresh(layout=len(labels) != len(self._labels))
        self._labels = labels
        self._chips = [(each, text[each.start : each.end]) for each in suggestions]
        self._highlighted = highlighted

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._rows(width))

    def render(self) -> Content:
        rows = self._rows(self.size.width)
        return Content("\n").join(
            Content(" ").join(self._chip(slot, len(columns) - 1) for slot, columns in row.items())
            for row in rows
        )

    def on_click(self, event: events.Click) -> None:
        x, y = event.get_content_offset_capture(self)
        for slot, columns in self._rows(self.size.width)[y].items():
            if x in columns:
                self._clicked(slot + 1)

    def _rows(self, width: int) -> list[dict[int, range]]:
        """For each row, its slots and the columns that each one covers."""
        slots = range(len(self._labels))
        across = max(min(len(slots), width // _MIN_CHIP_WIDTH), 1)
        return [
            {
                slot: range(width * place // across, width * (place + 1) // across)
                for place, slot in enumerate(slots[first : first + across])
            }
            for first in slots[::across]
        ]

    def _chip(self, slot: int, width: int) -> Content:
        if slot >= len(self._chips):
            return Content(" " * width).stylize(self.get_visual_style("chip"))
        look = ("chip", "chip--highlighted") if slot == self._highlighted else ("chip",)
        word = self._word(*self._chips[slot], look).truncate(width, ellipsis=True)
        label = f" {self._labels[slot]} "
        if len(label) + word.cell_length > width:
            label = ""
        left = max((width - word.cell_length) // 2, len(label))
        chip = Content.assemble(
            (label.ljust(left), self.get_visual_style(*look, "chip--key")), word
        )
        return chip.truncate(width, pad=True).stylize_before(self.get_visual_style(*look))

    def _word(self, suggestion: Suggestion, typed: str, look: tuple[str, ...]) -> Content:
        """The suggestion, with the letters that it would add or change picked out."""
        new = "chip--correction" if suggestion.kind == "correction" else "chip--new"
        text = printable(" ".join(suggestion.text.split()))
        word = Content(text)
        done = 0
        for _, start, size in SequenceMatcher(
            a=typed.lower(), b=text.lower()
        ).get_matching_blocks():
            word = word.stylize(self.get_visual_style(*look, new), done, start)
            done = start + size
            word = word.stylize(self.get_visual_style(*look, "chip--typed"), start, done)
        if mark := _MARKS.get(suggestion.kind):
            return Content.assemble((f"{mark} ", self.get_visual_style(*look, new)), word)
        return word
