"""Merges the answers of several models, whose scores need not be comparable."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from kbpredict.suggestion import Suggestion
from kbpredict.text.tokens import fold


def merge_by_rank(rankings: Iterable[Sequence[Suggestion]], k: int) -> list[Suggestion]:
    """The k best by reciprocal rank (Cormack et al. 2009). The earlier model breaks a tie."""
    scores: dict[str, float] = defaultdict(float)
    first: dict[str, Suggestion] = {}
    for ranking in rankings:
        for rank, suggestion in enumerate(ranking, 1):
            key = fold(suggestion.text)
            scores[key] += 1 / (rank + 1)
            first.setdefault(key, suggestion)
    return [first[key] for key in sorted(scores, key=scores.__getitem__, reverse=True)[:k]]
