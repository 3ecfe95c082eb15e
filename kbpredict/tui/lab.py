"""The lab: type against any model, or all of them merged, and see why each word was offered."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.screen import ModalScreen
from textual.widgets import Footer, OptionList, Static

from kbpredict.editing import Draft
from kbpredict.errors import KbpredictError
from kbpredict.locations import data_folder
from kbpredict.predictor import Predictor
from kbpredict.ranking.fusion import merge_by_rank
from kbpredict.settings import MAX_SUGGESTIONS, Settings
from kbpredict.suggestion import Explanation, Suggestion
from kbpredict.tui.display import printable
from kbpredict.tui.widget import PredictiveInput

Sources = dict[str, Predictor]  # by name; more than one means that their answers are merged


class LabInput(PredictiveInput):
    """Asks the chosen models, and times them. It learns and blocks nothing."""

    class Asked(Message):
        """The suggestions have been worked out again."""

    def __init__(self, predictor: Predictor, settings: Settings) -> None:
        super().__init__(predictor, k=settings.suggestions, keys=settings.keys, auto_learn=False)
        self.sources: Sources = {"chat": predictor}
        self.seconds = 0.0

    def suggest(self, draft: Draft) -> list[Suggestion]:
        started = perf_counter()
        rankings = [
            source.suggest(draft.text, draft.cursor, self.k, self.conversation)
            for source in self.sources.values()
        ]
        suggestions = merge_by_rank(rankings, self.k) if len(rankings) > 1 else rankings[0]
        self.seconds = perf_counter() - started
        self.post_message(self.Asked())
        return suggestions

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "block"


class Lab(ModalScreen[None]):
    """The first choice is the chat's own predictor. The others are models with no profile."""

    DEFAULT_CSS = """
    Lab {
        background: $background;
        & > OptionList, & > #why {
            background: transparent;
            border: round $foreground 25%;
            border-title-color: $foreground;
            border-subtitle-color: $foreground 60%;
            padding: 0 1;
            text-wrap: nowrap;
            text-overflow: ellipsis;
        }
        & > OptionList { height: auto; max-height: 33%; }
        & > OptionList > .option-list--option-highlighted { background: $primary 25%; }
        & > #why { height: 1fr; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "back"),
        Binding("up", "choose(-1)", "model", key_display="↑↓", priority=True),
        Binding("down", "choose(1)", show=False, priority=True),
        Binding("ctrl+r", "toggle_panel", "why"),
        Binding("pageup", "count(1)", "more", priority=True),
        Binding("pagedown", "count(-1)", "fewer", priority=True),
        Binding("ctrl+c", "dismiss", show=False),
    ]

    def __init__(
        self, chat: Predictor, settings: Settings, models: Sequence[Path], conversation: str | None
    ) -> None:
        super().__init__()
        self.input = LabInput(chat, settings)
        self.input.set_reactive(PredictiveInput.conversation, conversation)
        self._settings = settings
        self._paths = [chat.model.path, *models, *sorted((data_folder() / "models").glob("*.db"))]
        self._choices = [self.input.sources]
        self._opened = ExitStack()
        self._list = OptionList()
        self._list.can_focus = False
        self._panel = Static(id="why")

    def compose(self) -> ComposeResult:
        yield from (self._list, self._panel, self.input, Footer())

    def on_mount(self) -> None:
        self._list.border_title = "Lab: choose a model"
        self._panel.border_title = "Why these words"
        self._list.add_option(_option("as in the chat", "with your words"))
        models = self._open_models()
        for name, predictor in models.items():
            self._choices.append({name: predictor})
            self._list.add_option(_option(name, _summary(predictor)))
        if len(models) > 1:
            self._choices.append(models)
            self._list.add_option(_option("merged", f"all {len(models)} models, by rank"))
        self._list.highlighted = 0

    def on_unmount(self) -> None:
        self._opened.close()

    async def on_key(self, event: events.Key) -> None:
        if event.key in self.input.keys["quit"].split(","):  # a modal screen hides the app's keys
            await self.app.action_quit()

    def action_choose(self, step: int) -> None:
        self._list.highlighted = ((self._list.highlighted or 0) + step) % len(self._choices)

    def action_count(self, step: int) -> None:
        self.input.k = min(max(self.input.k + step, 1), MAX_SUGGESTIONS)

    def action_toggle_panel(self) -> None:
        self._panel.visible = not self._panel.visible
        self._explain()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self.input.sources = self._choices[event.option_index]
        self.input.predictor = next(iter(self.input.sources.values()))
        self.input.refresh_suggestions()

    @on(PredictiveInput.Submitted)
    @on(PredictiveInput.Problem)
    def _keep_from_the_chat(self, event: Message) -> None:
        event.stop()

    def _open_models(self) -> Sources:
        models: Sources = {}
        for path in dict.fromkeys(path.resolve() for path in self._paths):
            name = f"{path.stem} ({len(models) + 1})" if path.stem in models else path.stem
            try:
                models[name] = self._opened.enter_context(
                    self._settings.predictor(path, ":memory:")
                )
            except KbpredictError as error:
                problem = str(error).replace(str(path), path.name)  # a web visitor may be reading
                self.notify(printable(problem), severity="warning", markup=False)
        return models

    @on(LabInput.Asked)
    def _explain(self) -> None:
        if not self._panel.visible:
            return
        draft, k = self.input.editor.draft, self.input.k
        reasons = {
            name: source.explain(draft.text, draft.cursor, k, self.input.conversation)
            for name, source in self.input.sources.items()
        }
        if len(reasons) > 1:
            rows = _ranks(self.input.suggestions, reasons)
        else:
            rows = _shares(*reasons.values())
        self._panel.update(_table(rows), layout=False)
        self._panel.border_subtitle = f"top {k} in {self.input.seconds * 1000:.2f} ms"


def _option(name: str, summary: str) -> Content:
    return Content.assemble(printable(f"{name:<16} "), (printable(summary), "$foreground 60%"))


def _summary(predictor: Predictor) -> str:
    info = predictor.model.info()
    return " · ".join(info[name] for name in ("smoothing", "size") if name in info)


def _shares(explanations: list[Explanation]) -> list[list[str]]:
    """One model's answers: the n-gram that matched, each source's share, and the typo's cost."""
    return [["word", "p", "order", "typo", "model", "yours", "room", "kind"]] + [
        [
            each.suggestion.text,
            f"{each.probability:.2g}",
            str(each.order),
            f"{each.typo_cost:.1f}",
            *(f"{share:.0%}" for share in (each.model, each.profile, each.conversation)),
            each.suggestion.kind,
        ]
        for each in explanations
    ]


def _ranks(merged: list[Suggestion], reasons: dict[str, list[Explanation]]) -> list[list[str]]:
    """Merged answers: where each model put each word."""
    places = [
        {each.suggestion.text.lower(): f"#{rank}" for rank, each in enumerate(explanations, 1)}
        for explanations in reasons.values()
    ]
    rows = [[each.text, *(at.get(each.text.lower(), "-") for at in places)] for each in merged]
    return [["word", *reasons], *rows]


def _table(rows: list[list[str]]) -> Content:
    cells = [[Content(printable(cell)) for cell in row] for row in rows]
    widths = [max(cell.cell_length for cell in column) for column in zip(*cells, strict=True)]
    heading, *lines = (
        Content("  ").join(
            cell.truncate(width, pad=True) for cell, width in zip(row, widths, strict=True)
        )
        for row in cells
    )
    return Content("\n").join([heading.stylize("$foreground 60%"), *lines])
