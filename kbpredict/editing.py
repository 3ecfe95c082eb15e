"""What each key does to the line being typed, written once for every front end.

A front end keeps a `Draft`, passes it through these functions, and shows what comes back.
After an edit of its own, such as a paste or a cursor move, it calls `Draft.synced`.
"""

import re
from typing import NamedTuple

from kbpredict.predictor import Predictor
from kbpredict.suggestion import CLAUSE_ENDS, Suggestion
from kbpredict.text.tokens import MAX_WORD_LENGTH, tokenize

_FIRST_WORD = re.compile(r"\s*\S*")


class Draft(NamedTuple):
    """A text, its cursor in code points, and what the last accept left open to change."""

    text: str = ""
    cursor: int = 0
    soft_space: int | None = None  # where accepting added a space, which punctuation may remove
    typed: str = ""  # what a correction has just replaced, which Backspace restores
    correction: str = ""  # and what it was replaced with

    def synced(self, text: str, cursor: int) -> "Draft":
        """This draft if the line still looks like it, else a plain one with nothing to undo."""
        return self if (text, cursor) == (self.text, self.cursor) else Draft(text, cursor)


def accept(predictor: Predictor, draft: Draft, suggestion: Suggestion) -> Draft:
    """Take a suggestion that was made for this very draft."""
    accepted = _apply(draft, suggestion)
    if suggestion.kind != "correction":
        return accepted
    typed = draft.text[suggestion.start : suggestion.end]
    predictor.correction_accepted(typed, suggestion.text)
    return accepted._replace(typed=typed, correction=suggestion.text)


def accept_slot(
    predictor: Predictor, draft: Draft, slot: int = 0, k: int = 3, conversation: str | None = None
) -> Draft:
    """Take what is on offer now in a slot, counted from 0: for a display that may lag the keys."""
    offered = predictor.suggest(draft.text, draft.cursor, k, conversation)
    return accept(predictor, draft, offered[slot]) if 0 <= slot < len(offered) else draft


def ghost_text(
    predictor: Predictor,
    draft: Draft,
    highlighted: Suggestion | None = None,
    conversation: str | None = None,
) -> str:
    """What to show after the cursor: a likely phrase, or the rest of the highlighted word.

    It only ever extends the text, so a correction or a change of case has no ghost.
    """
    if draft.cursor < len(draft.text):
        return ""
    rest = ""
    if highlighted and highlighted.kind == "completion":
        prefix = draft.text[highlighted.start :]
        rest = highlighted.text[len(prefix) :] if highlighted.text.startswith(prefix) else ""
    phrase = predictor.continuation(draft.text, draft.cursor, conversation)
    return phrase if phrase.startswith(rest) else rest


def accept_ghost(draft: Draft, ghost: str, *, one_word: bool = False) -> Draft:
    """Take the ghost text, or only its first word."""
    taken = _FIRST_WORD.findall(ghost)[0] if one_word else ghost
    if not taken:
        return draft
    return _apply(draft, Suggestion(taken, draft.cursor, draft.cursor, "completion"))


def type_text(draft: Draft, characters: str) -> Draft:
    """Type at the cursor. Closing punctuation or white space takes the place of a soft space.

    The space stays soft until the next white space, so that it returns when `:` becomes `:)`.
    """
    before, after = draft.text[: draft.cursor] + characters, draft.text[draft.cursor :]
    if draft.soft_space is None:
        return Draft(before + after, len(before))
    word, tail = before[: draft.soft_space], before[draft.soft_space :].removeprefix(" ")
    before = word + tail if _needs_no_space(tail) else f"{word} {tail}"
    undecided = not tail or (tail[0] in CLAUSE_ENDS and tail.split() == [tail])
    return Draft(before + after, len(before), draft.soft_space if undecided else None)


def undo_correction(predictor: Predictor, draft: Draft) -> Draft | None:
    """Restore what was typed before a correction, or None if the last edit was not one."""
    start = draft.text.rfind(draft.correction, 0, draft.cursor)
    if not draft.correction or start < 0:
        return None
    predictor.correction_undone(draft.typed, draft.correction)
    end = start + len(draft.correction) if draft.soft_space is None else draft.cursor
    before = draft.text[:start] + draft.typed
    return Draft(before + draft.text[end:], len(before))


def backspace(predictor: Predictor, draft: Draft) -> Draft:
    """Undo a correction that was just accepted, or else delete one character."""
    if restored := undo_correction(predictor, draft):
        return restored
    before = draft.text[: draft.cursor][:-1]
    return Draft(before + draft.text[draft.cursor :], len(before))


def _apply(draft: Draft, suggestion: Suggestion) -> Draft:
    text, cursor = suggestion.apply(draft.text)
    added_space = text[cursor - 1] == " " and not draft.text.startswith(" ", suggestion.end)
    return Draft(text, cursor, cursor - 1 if added_space else None)


def _needs_no_space(tail: str) -> bool:
    """Whether this belongs right against the word before it, as `!` does and `:)` does not."""
    if tail[:1] not in CLAUSE_ENDS:
        return tail[:1].isspace()
    return next(tokenize(tail[:MAX_WORD_LENGTH])).kind == "punctuation"
