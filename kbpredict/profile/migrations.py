"""Brings a profile to the current format. Importing this is slow, so it waits until needed."""

import sqlite3
from collections.abc import Iterator

from sqlite_utils import Database, Migrations

from kbpredict import schema

migrations = Migrations("profile")


@migrations()
def create(db: Database) -> None:
    for statement in _statements(schema.definition("profile")):
        db.execute(statement)
    db.execute(f"PRAGMA application_id = {schema.PROFILE.application}")


def migrate(connection: sqlite3.Connection) -> None:
    """Call inside an immediate transaction, so that two programs do not both migrate."""
    migrations.apply(Database(connection, execute_plugins=False))
    connection.execute(f"PRAGMA user_version = {schema.PROFILE.version}")


def _statements(script: str) -> Iterator[str]:
    """One at a time, since `executescript` would commit the transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        if sqlite3.complete_statement(statement := statement + line):
            yield statement
            statement = ""
