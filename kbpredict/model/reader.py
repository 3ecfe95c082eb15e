"""A model file, opened in place and read-only."""

import json
import math
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from kbpredict import schema
from kbpredict.errors import ModelError
from kbpredict.locations import StrPath, model_path
from kbpredict.model.statements import Chain, after_chain, alone, bind, bind_chain

MAX_ORDER = 5
COST_SCALE = 1000  # a cost is this many times -log10 of a probability
ROUGH_COST_SCALE = 10  # the same for the one-byte costs of lookalikes
COMMON_CLUE = ""  # under which the common words are filed
RAW_DEFLATE = -15  # zlib's name for a stream without a header

Scored = tuple[str, str, int, int]
"""A word's usual form, its key, its cost, and the order of the n-gram that gave the cost."""


class WordKind(IntEnum):
    CONTEXT = 0
    WORD = 1
    OFFENSIVE = 2


def probability(cost: int) -> float:
    return math.pow(10, -cost / COST_SCALE)


class Model:
    """Pruned n-grams in a SQLite file. Contexts are keys in reading order."""

    def __init__(self, path: StrPath | None = None) -> None:
        self.path = model_path(path)
        self._connection = _connect(self.path)
        self._lock = threading.Lock()
        self._chain = lru_cache(maxsize=1024)(self._find_chain)
        self._span = lru_cache(maxsize=4096)(
            lambda prefix: self.query(alone("span"), {"prefix": prefix})[0]
        )
        self._answers = lru_cache(maxsize=8192)(self._find_best)

    def best(self, context: Sequence[str], prefix: str, k: int) -> list[Scored]:
        """The k likeliest inoffensive words that begin with the prefix."""
        return [*self._answers(self._chain(tuple(context)), prefix, k)]

    def score(self, context: Sequence[str], keys: Iterable[str]) -> list[Scored]:
        """Those of the given keys that the model knows, in the order given."""
        chain = self._chain(tuple(context))
        return self.query(
            after_chain("given", len(chain)), {**bind_chain(chain), "keys": json.dumps([*keys])}
        )

    def _find_chain(self, context: tuple[str, ...]) -> Chain:
        return tuple(self.query(alone("chain"), bind(context)))

    def _find_best(self, chain: Chain, prefix: str, k: int) -> list[Scored]:
        first, last = self._span(prefix)
        if first is None or last is None or first > last:
            return []
        parameters = {**bind_chain(chain), "prefix": prefix, "first": first, "last": last, "k": k}
        return self.query(after_chain("best", len(chain)), parameters)

    def form(self, key: str) -> str | None:
        """The usual letter case of a word, if the model knows it."""
        rows = self.query("SELECT coalesce(form, key) FROM word WHERE key = ?", (key,))
        return rows[0][0] if rows else None

    def lookalikes(self, clue: str) -> tuple[str, bytes]:
        """The words filed under a clue, with a space between, and a rough cost for each."""
        rows = self.query("SELECT words, costs FROM lookalike WHERE clue = ?", (clue,))
        if not rows:
            return "", b""
        try:
            return zlib.decompress(rows[0][0], RAW_DEFLATE).decode(), rows[0][1]
        except (zlib.error, UnicodeError) as error:
            raise self._damaged(error) from None

    def offensive_words(self) -> list[str]:
        rows = self.query("SELECT key FROM word WHERE kind = ?", (WordKind.OFFENSIVE,))
        return [key for (key,) in rows]

    def info(self) -> dict[str, str]:
        """The format, size, recipe, credits and licence."""
        return {
            "path": str(self.path),
            "format": str(schema.MODEL.version),
            "size": f"{self.path.stat().st_size / 1e6:.1f} MB",
            **dict(self.query("SELECT name, value FROM about ORDER BY rowid")),
        }

    def query(
        self, sql: str, parameters: Mapping[str, object] | Sequence[object] = ()
    ) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(sql, parameters).fetchall()
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            raise self._damaged(error) from None

    def _damaged(self, error: Exception) -> ModelError:
        return ModelError(f"{self.path} is damaged ({error}); copy or train it again")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _connect(path: Path) -> sqlite3.Connection:
    remedy = "build one with `kbpredict train`"
    if not path.is_file():
        raise ModelError(f"there is no model file {path}; {remedy}")
    # Models are replaced whole and never changed, so SQLite may skip its locks.
    uri = f"{path.resolve().as_uri()}?immutable=1&mode=ro"
    try:
        connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
        stamp = schema.Stamp.of(connection)
    except sqlite3.DatabaseError as error:
        raise ModelError(f"{path} is not a whole kbpredict model ({error}); {remedy}") from None
    if stamp != schema.MODEL:
        connection.close()
        if stamp.application == schema.MODEL.application:
            raise ModelError(f"{path} is in a newer format ({stamp.version}); upgrade kbpredict")
        raise ModelError(f"{path} is not a kbpredict model; {remedy}")
    connection.executescript("PRAGMA temp_store = MEMORY; PRAGMA mmap_size = 2000000000;")
    return connection
