"""A simulated typist, who looks at the suggestions before each letter and never slips."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

import regex

from kbpredict.suggestion import Suggestion
from kbpredict.text.caret import CODE_WINDOW
from kbpredict.text.tokens import fold, tokenize

SHOWN = 3

Suggest = Callable[[str, int], Sequence[Suggestion]]
"""From the text before the cursor, and k, to the suggestions."""

_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}\u200c\u200d'’]*")


class Word(NamedTuple):
    """message[start:end], and its key."""

    key: str
    start: int
    end: int


@dataclass
class Tally:
    """What typing one message came to."""

    characters: int
    saved: int = 0  # keys
    words: int = 0
    top1: int = 0  # words offered before their first letter, among so many suggestions
    top3: int = 0
    top5: int = 0
    seconds: list[float] = field(default_factory=list)  # for each look at the suggestions


def words(message: str) -> Iterator[Word]:
    """Each run of letters and apostrophes in a token: an address or a tag must be typed too."""
    for token in tokenize(message):
        if token.kind != "emoji":
            for run in _LETTERS.finditer(message, token.start, token.end):
                yield Word(fold(run.group()), *run.span())


def before(message: str, cursor: int) -> str:
    """The text before the cursor, as far back as a predictor reads."""
    return message[max(cursor - CODE_WINDOW, 0) : cursor]


def keystrokes(message: str) -> Iterator[str]:
    """The text before each letter of each word, for a typist who takes no suggestion."""
    return (before(message, at) for word in words(message) for at in range(word.start, word.end))


def offers(suggestions: Iterable[Suggestion], message: str, cursor: int, end: int) -> bool:
    """Whether one of those made at the cursor writes the message up to `end`, in any case."""
    return any(fold(s.text) == fold(message[cursor - (s.end - s.start) : end]) for s in suggestions)


def type_message(message: str, suggest: Suggest) -> Tally:
    """Take each word as soon as it is shown, for one key, which also types a following space."""
    tally = Tally(len(message))
    for _, start, end in words(message):
        tally.words += 1
        for cursor in range(start, end):
            text = before(message, cursor)
            started = perf_counter()
            shown = suggest(text, SHOWN)
            tally.seconds.append(perf_counter() - started)
            if cursor == start:
                tally.top1 += offers(shown[:1], message, cursor, end)
                tally.top3 += offers(shown, message, cursor, end)
                tally.top5 += offers(suggest(text, 5), message, cursor, end)
            if offers(shown, message, cursor, end):
                tally.saved += end - cursor - 1 + message.startswith(" ", end)
                break
    return tally
