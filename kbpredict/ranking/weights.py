"""Every tuned number in ranking, and the commands that fit them."""

from typing import NamedTuple


class Mixing(NamedTuple):
    """How far each source is trusted. Fitted by `tools/fit-mixing`."""

    discount: float = 0.63  # taken from each count in the profile
    phrases: float = 0.45  # the most that one of the profile's contexts can claim...
    phrase_doubt: float = 4.5  # ...and the count at which it claims half of that
    words: float = 0.083  # the same for the profile's words without context
    word_doubt: float = 345.0
    recent: float = 0.22  # the recency cache
    message: float = 0.039  # earlier words of this message
    room_words: float = 0.045
    room_phrases: float = 0.13
    room_doubt: float = 3.5
    addressed: float = 7.5  # a name that I used, against one use by its owner
    addressed_alone: float = 0.02


class Slips(NamedTuple):
    """-log10 of the chance of each typing error. Fitted by `tools/fit-typos`."""

    neighbour: float = 1.9  # a key beside the right one
    sound: float = 1.8  # letters that sound alike
    wrong: float = 2.8  # any other key
    swap: float = 1.2
    dropped: float = 1.0
    dropped_vowel: float = 0.9
    dropped_double: float = 0.7
    doubled: float = 1.7
    extra_neighbour: float = 2.2
    extra_vowel: float = 2.2
    extra: float = 2.8
    first_letter: float = 0.1  # on top, when the error is there
    second_error: float = 0.3  # on top, when there are two
    unfinished: float = 0.9  # on top, when the word goes on
    mark: float = 0.5  # accents or apostrophes left out
    space: float = 2.5


MIXING = Mixing()
SLIPS = Slips()
