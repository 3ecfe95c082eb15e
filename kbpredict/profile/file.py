"""The profile's file: a connection that reads and never waits, one that writes, and faults."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from kbpredict import schema
from kbpredict.errors import ProfileError
from kbpredict.profile.levels import add_functions

PATIENCE = 60  # seconds that a writer waits for another; a large import holds the lock for ten
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_EMPTY = schema.Stamp(0, 0)


class ProfileFile:
    """The file is created by the first write. Until then, reads find an empty database."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problem: str | None = None
        self._in_memory = str(path) == ":memory:"
        self._blank = _connect(":memory:", timeout=0)
        self._blank.executescript(schema.definition("profile"))
        self._reader: sqlite3.Connection | None = None
        self._writer: sqlite3.Connection | None = None
        self._inode: int | None = None
        self._write_lock = threading.RLock()
        self._read_lock = self._write_lock if self._in_memory else threading.RLock()
        self._writes = 0

    def read(self, sql: str, parameters: Mapping[str, Any] | Sequence[Any] = ()) -> list[Any]:
        """The rows, or those of an empty profile if the file cannot be read right now."""
        with self._read_lock:
            if self._reader:
                try:
                    return self._reader.execute(sql, parameters).fetchall()
                except sqlite3.DatabaseError as error:
                    self._failed(error)
            return self._blank.execute(sql, parameters).fetchall()

    def revision(self) -> tuple[object, ...]:
        """Differs from the last one whenever any program has changed the profile."""
        if self._reader is None and not self._in_memory:
            with self._read_lock:
                self._open_reader()
        return self._reader, self._writes, self._reader and self.read("PRAGMA data_version")

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """A copy in memory, for a long read that must be whole and hold up nobody."""
        self.revision()
        with closing(sqlite3.connect(":memory:")) as copy:
            try:
                with self._read_lock:
                    if self.problem and not self._reader:
                        raise ProfileError(self.problem)
                    if not self._reader and self._inode and self.path.stat().st_size:
                        raise ProfileError(f"another program has locked {self.path}; try again")
                    (self._reader or self._blank).backup(copy)
                yield copy
            except sqlite3.DatabaseError:  # whose message may quote the file
                raise ProfileError(f"the profile {self.path} is damaged or unreadable") from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. It takes the lock at once, so that it cannot fail halfway for that."""
        with self._writing() as connection:
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield connection
            self._writes += 1

    def scrub(self) -> None:
        """Rewrite the file and empty its journal, so that no byte of a deleted row remains."""
        with self._writing() as connection:
            connection.execute("VACUUM")
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise ProfileError(f"another program is reading {self.path}; close it and repeat")

    def close(self) -> None:
        with self._write_lock, self._read_lock:
            self._disconnect()
            self._blank.close()

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._write_lock:
            try:
                yield self._blank if self._in_memory else self._open_writer()
            except sqlite3.ProgrammingError:
                raise
            except (sqlite3.DatabaseError, OSError) as error:
                with self._read_lock:
                    self._failed(error)
                cause = getattr(error, "strerror", None) or error
                raise ProfileError(f"cannot write to the profile {self.path}: {cause}") from None

    def _open_reader(self) -> None:
        if self._reader or (inode := self._inode_now()) is None:
            return
        self._inode = inode
        # SQLite cannot read a write-ahead database without making files beside it.
        frozen = not os.access(self.path.parent, os.W_OK) and not self._beside("-wal").exists()
        try:
            connection = self._connect("mode=ro&immutable=1" if frozen else "mode=rw", timeout=0)
            if (stamp := self._checked(connection)) == schema.PROFILE:
                connection.execute("PRAGMA cache_size = -48000")
                self._reader = connection
            else:
                connection.close()
                if stamp != _EMPTY:
                    with self._writing():  # which migrates it, in time for the next keystroke
                        pass
        except sqlite3.DatabaseError as error:
            self._failed(error)
        except ProfileError as error:
            self._report(str(error))

    def _open_writer(self) -> sqlite3.Connection:
        if self._inode is not None and self._inode != self._inode_now():
            with self._read_lock:  # it was removed, or another program set it aside
                self._disconnect()
        if self._writer:
            return self._writer
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            self.path.touch(mode=0o600, exist_ok=False)
        self._inode = self._inode_now()
        connection = self._connect("mode=rw", timeout=PATIENCE)
        if self._checked(connection) != schema.PROFILE:
            from kbpredict.profile.migrations import migrate

            self.path.chmod(0o600)
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                migrate(connection)
        _use_write_ahead_log(connection)
        self._writer = connection
        return connection

    def _connect(self, options: str, timeout: float) -> sqlite3.Connection:
        return _connect(f"{self.path.resolve().as_uri()}?{options}", timeout)

    def _checked(self, connection: sqlite3.Connection) -> schema.Stamp:
        """The file's stamp, if it is one that this release may use."""
        tables = connection.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0]
        stamp = schema.Stamp.of(connection)
        if stamp.application != schema.PROFILE.application and (tables or stamp != _EMPTY):
            raise ProfileError(f"{self.path} is not a kbpredict profile; name another file")
        if stamp.version > schema.PROFILE.version:
            raise ProfileError(f"{self.path} is from a newer kbpredict; upgrade to use it")
        return stamp

    def _failed(self, error: Exception) -> None:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _DAMAGE:
            self._set_aside()
        elif code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR):
            self._report(f"cannot use the profile {self.path}: {error}")

    def _set_aside(self) -> None:
        """Rename a damaged profile, unless another program already has."""
        aside = self._beside(f".damaged-{time.time_ns()}")
        try:
            if self._inode == self._inode_now():
                for suffix in ("-wal", "-shm", ""):
                    with suppress(FileNotFoundError):
                        self._beside(suffix).rename(f"{aside}{suffix}")
                self._report(
                    f"the profile was damaged; it is kept as {aside}, and learning restarts"
                )
        except OSError:
            self._report(f"the profile {self.path} is damaged; move it away to start a new one")
        self._reader = None  # the writer may be in use, and notices the new file by itself

    def _report(self, problem: str) -> None:
        if problem != self.problem:
            import logging  # too slow an import for a start-up without problems

            logging.getLogger("kbpredict").warning("kbpredict: %s", problem)
            self.problem = problem

    def _disconnect(self) -> None:
        for connection in (self._reader, self._writer):
            if connection:
                connection.close()
        self._reader = self._writer = self._inode = None

    def _beside(self, suffix: str) -> Path:
        return self.path.with_name(self.path.name + suffix)

    def _inode_now(self) -> int | None:
        return self.path.stat().st_ino if os.access(self.path, os.F_OK) else None


def _connect(uri: str, timeout: float) -> sqlite3.Connection:
    connection = sqlite3.connect(
        uri, timeout=timeout, isolation_level=None, check_same_thread=False, uri=True
    )
    connection.execute("PRAGMA temp_store = MEMORY")  # so that no word reaches a temporary file
    add_functions(connection)
    return connection


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Readers then never wait for a writer. The switch ignores the timeout, hence the loop."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    connection.executescript(
        "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -50000;"
        "PRAGMA journal_size_limit = 8000000;"
    )
