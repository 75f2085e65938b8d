"""The tables of rooms.sqlite, and the steps that bring an older file up to date."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable

from explorer.base.errors import InputError
from explorer.base.formatting import exact
from explorer.classroom.naming import unlike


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


def _several_questions(db: sqlite3.Connection) -> None:
    """Each room's one question becomes its first, and its nicknames become its members'."""
    for statement in (
        "ALTER TABLE entries RENAME TO room_entries",
        "ALTER TABLE rooms RENAME TO one_question_rooms",
        "CREATE TABLE rooms (code TEXT PRIMARY KEY, owner TEXT NOT NULL, address TEXT NOT NULL, created REAL NOT NULL, "
        "revision INTEGER NOT NULL DEFAULT 0, question INTEGER NOT NULL DEFAULT 0, turn INTEGER NOT NULL DEFAULT 0, "
        "sent TEXT NOT NULL DEFAULT '', unfolded TEXT NOT NULL DEFAULT '')",
        "CREATE TABLE questions (id INTEGER PRIMARY KEY AUTOINCREMENT, room TEXT NOT NULL REFERENCES rooms ON DELETE "
        "CASCADE, text TEXT NOT NULL, link TEXT NOT NULL, stage TEXT NOT NULL DEFAULT 'prepared', "
        "round INTEGER NOT NULL DEFAULT 1, repeats INTEGER, revision INTEGER NOT NULL DEFAULT 0)",
        "CREATE INDEX questions_of_a_room ON questions (room)",
        "CREATE TABLE members (id INTEGER PRIMARY KEY, room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE, "
        "owner TEXT NOT NULL, nickname TEXT NOT NULL DEFAULT '', name TEXT NOT NULL DEFAULT '', "
        "removed_from INTEGER NOT NULL DEFAULT 0, "
        "turn INTEGER NOT NULL DEFAULT 0, is_done INTEGER NOT NULL DEFAULT 0, answer INTEGER NOT NULL DEFAULT 0, "
        "UNIQUE (room, owner))",
        "CREATE TABLE entries (id INTEGER PRIMARY KEY AUTOINCREMENT, question INTEGER NOT NULL REFERENCES questions "
        "ON DELETE CASCADE, owner TEXT NOT NULL, prior TEXT NOT NULL, said TEXT NOT NULL DEFAULT '', "
        "is_late INTEGER NOT NULL DEFAULT 0, UNIQUE (question, owner))",
        "INSERT INTO questions (room, text, link, stage) SELECT code, question, link, stage FROM one_question_rooms",
        "INSERT INTO rooms (code, owner, address, created, revision, question, turn) "
        "SELECT code, owner, address, created, old.revision, id, 1 "
        "FROM one_question_rooms AS old JOIN questions ON room = code",
        "INSERT INTO members (id, room, owner, nickname) SELECT id, room, owner, nickname FROM room_entries",
        "INSERT INTO entries (id, question, owner, prior) SELECT old.id, questions.id, owner, prior "
        "FROM room_entries AS old JOIN questions USING (room)",
        "DROP TABLE room_entries",
        "DROP TABLE one_question_rooms",
    ):
        db.execute(statement)
    names = defaultdict[str, list[str]](list)
    for id, room, nickname in db.execute("SELECT id, room, nickname FROM members ORDER BY id").fetchall():
        names[room].append(unlike(names[room], nickname))
        db.execute("UPDATE members SET name = ? WHERE id = ?", (names[room][-1], id))


_STEPS: tuple[Callable[[sqlite3.Connection], None], ...] = (_first_tables, _priors_as_text, _several_questions)
SCHEMA_VERSION = len(_STEPS)


def bring_up_to_date(db: sqlite3.Connection) -> None:
    """All the steps or none, even with several processes starting together."""
    if db.execute("PRAGMA user_version").fetchone() == (SCHEMA_VERSION,):
        return
    with db:
        db.execute("BEGIN IMMEDIATE")
        [version] = db.execute("PRAGMA user_version").fetchone()
        if version > SCHEMA_VERSION:
            raise InputError("The rooms were saved by a newer Prior Explorer. Upgrade to open them.")
        for step in _STEPS[version:]:
            step(db)
        db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
