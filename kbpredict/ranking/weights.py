"""The weights that are fitted to data, and the commands that fit them."""

from typing import NamedTuple


class Mixing(NamedTuple):
    """How far each source is trusted. Fitted by `python -m tools.fit_mixing`."""

    discount: float = 0.416  # taken from each count in the profile
    phrases: float = 0.907  # the most that one of the profile's contexts can claim...
    phrase_doubt: float = 5.09  # ...and the uses for each kind of word at which it claims half
    words: float = 0.06  # the most for its words without context (lowered by hand for rooms)...
    recent: float = 0.15  # ...and for its recency cache...
    word_doubt: float = 552.0  # ...and the words typed at which those two claim half
    message: float = 0.0446  # earlier words of this message
    room_words: float = 0.04  # the conversation's words without context
    room_phrases: float = 0.066  # each of its two contexts
    room_doubt: float = 1.59  # the fresh uses at which those claim half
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
    unfinished: float = 0.8  # on top, when the word goes on; this and the next two by hand
    mark: float = 0.5  # accents or apostrophes left out
    space: float = 2.5


MIXING = Mixing()
SLIPS = Slips()
