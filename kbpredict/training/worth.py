"""What each n-gram is worth to a typist, which decides what a budget keeps.

A word is on offer once it is likelier than the third best with the same first letters. An
n-gram saves a key for each number of typed letters at which it lifts its word over that bar.
"""

from collections import defaultdict

import numpy as np

from kbpredict.model.reader import WordKind
from kbpredict.training.arrays import Floats
from kbpredict.training.table import Level, Table
from kbpredict.training.vocabulary import Vocabulary

SHOWN = 3
LETTERS = 6  # by then nearly every word is on offer
FIRST_BAR = 0.04  # before any letter: the third best word in a typical context
RIVALRY = 2  # after some: rivals gain from context too, by about this factor
GUESS_BONUS = 1.5  # people notice a right guess more than one key
LIKELIHOOD = 0.02  # keys for each nat, so that punctuation's n-grams are not worthless
FLUKE = 0.97  # of one count: what a count overstates the rate in new text by


def keys_saved(table: Table, vocabulary: Vocabulary) -> list[Floats]:
    """For each n-gram of each order from 2 up, against backing off from it."""
    bars = _bars(table.levels[0].probability, vocabulary)
    worth = []
    for order, level in enumerate(table.levels[1:], 2):
        lower = table.levels[order - 2].probability[level.shorter]
        backed_off = (table.backoffs(order)[level.contexts[1]] * lower).astype(np.float32)
        probability, words = level.probability.astype(np.float32), level.grams[:, -1].copy()
        keys = LIKELIHOOD * np.log(probability / backed_off)
        for typed, bar in enumerate(row[words] for row in bars):
            # p / (p + bar) is a soft step, since the bar differs from one context to the next.
            lift = probability / (probability + bar) - backed_off / (backed_off + bar)
            keys += lift if typed else lift * GUESS_BONUS
        worth.append(_less_upkeep(level, level.seen * (1 - FLUKE / level.times) * keys))
    return worth


def _less_upkeep(level: Level, worth: Floats) -> Floats:
    """A context takes as much room as an n-gram, so it must earn its place too."""
    starts, context = level.contexts
    best, total = np.maximum.reduceat(worth, starts), level.sum_by_context(worth.clip(0))
    return np.minimum(worth, np.maximum(best / 2, total / 3)[context])


def _bars(probability: Floats, vocabulary: Vocabulary) -> Floats:
    """By letters typed and by word: the probability at which the word is offered."""
    bars = np.full((LETTERS, len(vocabulary)), np.inf, np.float32)
    rivals = defaultdict(list)
    for word in np.argsort(-probability, kind="stable").tolist():
        if vocabulary.kinds[word] == WordKind.WORD:
            key = vocabulary.keys[word]
            bars[0, word] = FIRST_BAR
            for typed in range(1, min(len(key), LETTERS)):
                rivals[key[:typed]].append(word)
    for prefix, words in rivals.items():
        if len(words) > SHOWN:  # or else all are offered, whatever their n-grams
            bars[len(prefix), words] = RIVALRY * probability[words[SHOWN - 1]]
            bars[len(prefix), words[:SHOWN]] = RIVALRY * probability[words[SHOWN]]
    return np.asarray(bars)
