"""Recognises slurs and obscenities, from the list in data/offensive.txt."""

import re
from functools import cache, lru_cache
from pathlib import Path

_LIST = Path(__file__).parent.parent / "data" / "offensive.txt"
_DISGUISES = str.maketrans("013457ё", "oieastе", "_")
_STRETCHED = r"(.)\1{2,}"


@lru_cache(maxsize=16384)
def is_offensive(key: str) -> bool:
    """Whether a folded word is a slur or an obscenity, however it is inflected or respelled."""
    word = key
    if not word.isalpha() or "ё" in word:
        word = word.removesuffix("'s").translate(_DISGUISES)
    if re.search(_STRETCHED, word):  # shiiit, asssss
        return any(_is_listed(re.sub(_STRETCHED, short, word)) for short in (r"\1", r"\1\1"))
    return _is_listed(word)


def _is_listed(word: str) -> bool:
    words, openings, roots, innocent = _entries()
    if word in words:
        return True
    return bool(openings.match(word) or roots.search(word)) and not innocent.search(word)


@cache
def _entries() -> tuple[frozenset[str], re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    """Whole words, openings (`x*`), roots (`*x*`) and the exceptions to the last two (`!x`)."""
    entries = re.sub("#.*", "", _LIST.read_text(encoding="utf-8")).split()

    def marked(shape: str) -> re.Pattern[str]:
        return re.compile("|".join(found[1] for e in entries if (found := re.fullmatch(shape, e))))

    words = frozenset(filter(str.isalpha, entries))
    return words, marked(r"(\w+)\*"), marked(r"\*(\w+)\*"), marked(r"!(\w+)")
