"""The tables of rooms.sqlite, and the steps that bring an older file up to date."""

import sqlite3
from collections.abc import Callable

from explorer.base.errors import InputError
from explorer.base.formatting import exact


def _first_tables(db: sqlite3.Connection) -> None:
    db.execute(
        "CREATE TABLE rooms (code TEXT PRIMARY KEY, owner TEXT NOT NULL, address TEXT NOT NULL, created REAL NOT NULL, "
        "question TEXT NOT NULL, link TEXT NOT NULL, stage TEXT NOT NULL, revision INTEGER NOT NULL)"
    )
    db.execute(
        "CREATE TABLE entries (id INTEGER PRIMARY KEY AUTOINCREMENT, room TEXT NOT NULL REFERENCES rooms ON DELETE "
        "CASCADE, owner TEXT NOT NULL, nickname TEXT NOT NULL, first REAL NOT NULL, second REAL NOT NULL, "
        "UNIQUE (room, owner))"
    )
    db.execute("CREATE TABLE guesses (time REAL NOT NULL, owner TEXT NOT NULL, address TEXT NOT NULL)")


def _priors_as_text(db: sqlite3.Connection) -> None:
    db.create_function("exact", 1, exact)  # SQLite's own conversion keeps only 15 digits
    # DROP COLUMN needs SQLite 3.35, which some servers lack.
    db.execute("ALTER TABLE entries RENAME TO two_parameter_entries")
    db.execute(
        "CREATE TABLE entries (id INTEGER PRIMARY KEY AUTOINCREMENT, room TEXT NOT NULL REFERENCES rooms ON DELETE "
        "CASCADE, owner TEXT NOT NULL, nickname TEXT NOT NULL, prior TEXT NOT NULL, UNIQUE (room, owner))"
    )
    db.execute(
        "INSERT INTO entries SELECT id, room, owner, nickname, '1:' || exact(first) || ':' || exact(second) "
        "FROM two_parameter_entries"
    )
    db.execute("DROP TABLE two_parameter_entries")


_STEPS: tuple[Callable[[sqlite3.Connection], None], ...] = (_first_tables, _priors_as_text)
SCHEMA_VERSION = len(_STEPS)


def bring_up_to_date(db: sqlite3.Connection) -> None:
    """All the steps or none, even with several processes starting together."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        [version] = db.execute("PRAGMA user_version").fetchone()
        if version > SCHEMA_VERSION:
            raise InputError("The rooms were saved by a newer Prior Explorer. Upgrade to open them.")
        for step in _STEPS[version:]:
            step(db)
        db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
