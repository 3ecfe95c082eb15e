"""Follows the likeliest words for as long as the whole phrase stays likely."""

from collections.abc import Callable

from kbpredict.ranking.mixture import Candidate, Pool
from kbpredict.text.caret import WINDOW, Caret, read_caret
from kbpredict.text.case import restore_case

CONFIDENCE = 0.4  # of the whole phrase. Chosen by `tools/fit-phrases`.
SHORTEST, LONGEST = 2, 12  # words


def continue_phrase(
    text: str,
    likeliest: Callable[[Caret], tuple[list[Candidate], Pool]],
    capitals: bool,
    confidence: float = CONFIDENCE,
) -> str:
    """What to append to the text, or "" if no phrase is likely enough."""
    caret = read_caret(text, len(text))
    if caret is None or (not caret.typed and text[-1:].strip()):
        return ""
    written = text[-2 * WINDOW :]
    words: list[str] = []
    chance = 1.0
    while caret and len(words) < LONGEST:
        best, pool = likeliest(caret)
        if not best or best[0].typo:
            break
        # Typed letters rule out every word but those that were weighed.
        chance *= best[0].score() / (
            sum(map(Candidate.score, pool.values())) if caret.prefix else 1
        )
        form = restore_case(best[0].form, caret, capitals)
        if chance < confidence or not form.lower().startswith(caret.typed.lower()):
            break
        words.append(form[len(caret.typed) :] + ("" if form.endswith(("'", "’")) else " "))
        written += words[-1]
        caret = read_caret(written, len(written))
    return "".join(words).rstrip() if len(words) >= SHORTEST else ""
