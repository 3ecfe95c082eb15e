"""Every tuned number in ranking, and the commands that fit them."""

from typing import NamedTuple


class Mixing(NamedTuple):
    """How far each source is trusted. Fitted by `tools/fit-mixing`."""

    discount: float = 0.8  # taken from each count in the profile
    phrases: float = 0.7  # the most that one of the profile's contexts can claim...
    phrase_doubt: float = 2.0  # ...and the count at which it claims half of that
    words: float = 0.15  # the same for the profile's words without context
    word_doubt: float = 300.0
    recent: float = 0.08  # the recency cache
    message: float = 0.02  # earlier words of this message
    room_words: float = 0.08
    room_phrases: float = 0.15
    room_doubt: float = 3.0
    addressed: float = 8.0  # a name that I used, against one use by its owner
    addressed_alone: float = 0.1


class Slips(NamedTuple):
    """-log10 of the chance of each typing error. Fitted by `tools/fit-typos`."""

    neighbour: float = 2.6  # a key beside the right one
    sound: float = 2.7  # letters that sound alike
    wrong: float = 4.0  # any other key
    swap: float = 2.0
    dropped: float = 2.1
    dropped_vowel: float = 2.0
    dropped_double: float = 1.3
    doubled: float = 2.2
    extra_neighbour: float = 2.7
    extra_vowel: float = 3.0
    extra: float = 3.7
    first_letter: float = 0.3  # on top, when the error is there
    second_error: float = 0.0  # on top, when there are two
    unfinished: float = 1.0  # on top, when the word goes on
    mark: float = 0.5  # accents or apostrophes left out
    space: float = 2.5


MIXING = Mixing()
SLIPS = Slips()
