"""Ageing by use. schema.sql says what a level is."""

import sqlite3
from math import exp2, log2

HALF_LIFE = 30_000  # words typed; some two months of steady chat
RECENT_HALF_LIFE = 200  # for words without context


def add_levels(a: float, b: float) -> float:
    """log2(2**a + 2**b), for levels whose powers would overflow."""
    return max(a, b) + log2(1 + exp2(-abs(a - b)))


def usefulness(context: str, weight: float) -> float:
    """What an n-gram is worth keeping. A whole word is lost with its unigram, so those go last."""
    return weight / (context.count(" ") + 2) if context else weight * 16


def add_functions(connection: sqlite3.Connection) -> None:
    connection.create_function("add_levels", 2, add_levels, deterministic=True)
    connection.create_function("usefulness", 2, usefulness, deterministic=True)
    connection.create_function("exp2", 1, exp2, deterministic=True)
