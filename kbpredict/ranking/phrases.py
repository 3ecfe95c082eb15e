"""Follows the likeliest words for as long as the whole phrase stays likely."""

from collections.abc import Callable

from kbpredict.ranking.mixture import Candidate, Pool
from kbpredict.text.caret import WINDOW, Caret, read_caret
from kbpredict.text.case import restore_case

CONFIDENCE = 0.4  # of the whole phrase; `python -m tools.phrases` shows what it yields
UNHEARD = 0.005  # the probability of the words that fit the typed letters but were not weighed
LEAST_WORD = 0.35  # of each word in it
RECITAL = 0.8  # the share of doubt forgiven once I am two words into a sentence of my own
SHORTEST, LONGEST = 2, 12  # words


def continue_phrase(
    text: str,
    likeliest: Callable[[Caret], tuple[list[Candidate], Pool]],
    capitals: bool,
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
        word = best[0]
        # Typed letters rule out every word but those that were weighed, and a few unheard of.
        rivals = sum(map(Candidate.score, pool.values())) + UNHEARD if caret.prefix else 1
        likelihood = word.score() / rivals
        recited = word.profile / word.probability if len(words) >= SHORTEST else 0
        chance *= likelihood ** (1 - RECITAL * recited) if likelihood >= LEAST_WORD else 0
        form = restore_case(word.form, caret, capitals)
        if chance < CONFIDENCE or not form.lower().startswith(caret.typed.lower()):
            break
        words.append(form[len(caret.typed) :] + ("" if form.endswith(("'", "’")) else " "))
        written += words[-1]
        caret = read_caret(written, len(written))
    return "".join(words).rstrip() if len(words) >= SHORTEST else ""
