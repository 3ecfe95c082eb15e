"""Word frequencies from the wordfreq package: a starter model, or a prior under a corpus."""

from collections import defaultdict
from collections.abc import Sequence

from kbpredict.errors import InputError, MissingExtraError
from kbpredict.text.tokens import fold, is_word

WORDS_PER_LANGUAGE = 150_000
CREDIT = (
    "Word frequencies from wordfreq by Robyn Speer (https://github.com/rspeer/wordfreq), "
    "CC BY-SA 4.0, drawn from Wikipedia, OpenSubtitles, SUBTLEX (Marc Brysbaert et al., freely "
    "available data), Google Books Ngrams, OSCAR, ParaCrawl, news, Twitter and Reddit."
)


def word_frequencies(languages: Sequence[str]) -> dict[str, float]:
    """Each word's share of text, the commonest first. The languages count equally."""
    shares: dict[str, float] = defaultdict(float)
    for language in languages:
        for word, frequency in _word_list(language):
            shares[fold(word)] += frequency / len(languages)
    return dict(sorted(shares.items(), key=lambda item: -item[1]))


def _word_list(language: str) -> list[tuple[str, float]]:
    try:
        import wordfreq
    except ImportError:
        raise MissingExtraError("languages") from None
    known = wordfreq.available_languages()
    if language not in known:
        raise InputError(f"no word list for '{language}'; choose from {' '.join(sorted(known))}")
    entries = list(wordfreq.get_frequency_dict(language).items())[:WORDS_PER_LANGUAGE]
    return [(word, frequency) for word, frequency in entries if is_word(fold(word))]
