"""Every tuned number in ranking, and the commands that fit them."""

from typing import NamedTuple


class Mixing(NamedTuple):
    """How far each source is trusted. Fitted by `python -m tools.fit_mixing`."""

    discount: float = 0.416  # taken from each count in the profile
    phrases: float = 0.907  # the most that one of the profile's contexts can claim...
    phrase_doubt: float = 5.09  # ...and the count a word at which it claims half of that
    words: float = 0.159  # the same for the profile's words without context
    word_doubt: float = 552.0
    recent: float = 0.15  # the recency cache
    message: float = 0.0446  # earlier words of this message
    room_words: float = 0.04
    room_phrases: float = 0.066
    room_doubt: float = 1.59
    bond: float = 9.89  # how much likelier I am to name a speaker who talks with me...
    bond_alone: float = 0.00402  # ...and how much of that holds while they are silent


class Slips(NamedTuple):
    """-log10 of the chance of each typing error. Fitted by `python -m tools.fit_typos`."""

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
    unfinished: float = 0.8  # on top, when the word goes on
    mark: float = 0.5  # accents or apostrophes left out
    space: float = 2.5


MIXING = Mixing()
SLIPS = Slips()
