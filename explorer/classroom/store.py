"""Rooms in SQLite. Every rule about who may do what is enforced here."""

import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.classroom.room import Entry, Room, Stage, fingerprint
from explorer.classroom.schema import bring_up_to_date

MOST_ROOMS = 5000
MOST_ROOMS_EACH = 50
MOST_ROOMS_A_DAY = 200  # from one address
MOST_ENTRIES = 500
GUESS_SECONDS = 600
MOST_GUESSES_EACH = 20
MOST_GUESSES_AN_ADDRESS = 2000  # a whole class often shares one
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike


def default_path() -> Path:
    return Path(os.environ.get("PRIOR_EXPLORER_DATA") or user_data_path("prior-explorer", False)) / "rooms.sqlite"


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()
        self._latest: dict[str, Room] = {}

    def open_room(self, secret: str, address: str, question: str, link: str) -> Room:
        """Asking twice, as after a dropped connection, gives the same room for as long as it is unused."""
        owner, address = fingerprint(secret), fingerprint(address)
        with self._transaction(write=True) as db:
            unused = "SELECT code FROM rooms WHERE (owner, question, link, revision) = (?, ?, ?, 0)"
            if found := db.execute(unused, (owner, question, link)).fetchone():
                return self._existing(db, found[0])
            every, own, today = db.execute(
                "SELECT count(*), total(owner = ?), total(address = ? AND created > ?) FROM rooms",
                (owner, address, time.time() - 86400),
            ).fetchone()
            if own >= MOST_ROOMS_EACH:
                raise InputError(f"You have {MOST_ROOMS_EACH} rooms, which is the limit. Delete one first.")
            if every >= MOST_ROOMS or today >= MOST_ROOMS_A_DAY:
                raise InputError("This server has reached its limit of rooms for now.")
            while self._read(db, code := "".join(secrets.choice(_CODE_LETTERS) for _ in range(6))):
                pass
            db.execute(
                "INSERT INTO rooms VALUES (?, ?, ?, ?, ?, ?, 'open', 0)",
                (code, owner, address, time.time(), question, link),
            )
            return self._existing(db, code)

    def enter(self, code: str, secret: str, address: str) -> Room:
        """Wrong codes are counted. Past the limit right ones are refused too, except to the room's members."""
        owner, address, code = fingerprint(secret), fingerprint(address), "".join(code.split()).upper()
        missing = InputError(f"There is no room with the code {quoted(code)}.")
        if not self._path.exists():
            raise missing
        with self._transaction(write=True) as db:
            room = self._read(db, code)
            if room and (room.owner == owner or room.place_of(owner) is not None):
                return room
            db.execute("DELETE FROM guesses WHERE time < ?", (time.time() - GUESS_SECONDS,))
            own, shared = db.execute(
                "SELECT total(owner = ?), total(address = ?) FROM guesses", (owner, address)
            ).fetchone()
            if own >= MOST_GUESSES_EACH or shared >= MOST_GUESSES_AN_ADDRESS:
                raise InputError("Too many wrong codes have been tried. Wait ten minutes, then try again.")
            if room:
                return room
            db.execute("INSERT INTO guesses VALUES (?, ?, ?)", (time.time(), owner, address))
        raise missing

    def submit(self, code: str, secret: str, nickname: str, prior: str) -> Room:
        owner = fingerprint(secret)
        with self._transaction(write=True) as db:
            room = self._existing(db, code)
            if room.stage != "open":
                raise InputError("The room is locked, so your prior was not submitted.")
            if len(room.entries) >= MOST_ENTRIES and room.place_of(owner) is None:
                raise InputError(f"The room is full: it takes {MOST_ENTRIES} priors.")
            db.execute(
                "INSERT INTO entries (room, owner, nickname, prior) VALUES (?, ?, ?, ?) ON CONFLICT (room, owner) "
                "DO UPDATE SET (nickname, prior) = (excluded.nickname, excluded.prior)",
                (code, owner, nickname, prior),
            )
            return self._revised(db, code)

    def set_stage(self, code: str, secret: str, stage: Stage) -> Room:
        return self._as_owner(code, secret, "UPDATE rooms SET stage = ? WHERE code = ?", stage)

    def set_link(self, code: str, secret: str, link: str) -> Room:
        return self._as_owner(code, secret, "UPDATE rooms SET link = ? WHERE code = ?", link)

    def remove_entry(self, code: str, secret: str, entry: int) -> Room:
        return self._as_owner(code, secret, "DELETE FROM entries WHERE id = ? AND room = ?", entry)

    def owned(self, code: str, secret: str) -> Room:
        with self._transaction() as db:
            return self._owned(db, code, secret)

    def delete(self, code: str, secret: str) -> None:
        with self._transaction(write=True) as db:
            self._owned(db, code, secret)
            db.execute("DELETE FROM rooms WHERE code = ?", (code,))
            self._latest.pop(code, None)

    def rooms_of(self, secret: str) -> list[tuple[str, str]]:
        """Each one's code and question, newest first."""
        if not self._path.exists():
            return []
        with self._transaction() as db:
            query = "SELECT code, question FROM rooms WHERE owner = ? ORDER BY created DESC"
            return db.execute(query, (fingerprint(secret),)).fetchall()

    def current(self, codes: Iterable[str]) -> dict[str, Room | None]:
        """Whichever process changed them. Only these stay in memory."""
        with self._transaction() as db:
            rooms = {code: self._read(db, code) for code in codes}
            self._latest = {code: room for code, room in rooms.items() if room}
            return rooms

    def _as_owner(self, code: str, secret: str, statement: str, value: object) -> Room:
        with self._transaction(write=True) as db:
            self._owned(db, code, secret)
            db.execute(statement, (value, code))
            return self._revised(db, code)

    def _owned(self, db: sqlite3.Connection, code: str, secret: str) -> Room:
        room = self._existing(db, code)
        if not secrets.compare_digest(room.owner, fingerprint(secret)):
            raise InputError("Only the person who opened the room can do that.")
        return room

    def _revised(self, db: sqlite3.Connection, code: str) -> Room:
        db.execute("UPDATE rooms SET revision = revision + 1 WHERE code = ?", (code,))
        return self._existing(db, code)

    def _existing(self, db: sqlite3.Connection, code: str) -> Room:
        if room := self._read(db, code):
            return room
        raise InputError("The room has been deleted.")

    def _read(self, db: sqlite3.Connection, code: str) -> Room | None:
        row = db.execute("SELECT owner, question, link, stage, revision FROM rooms WHERE code = ?", (code,)).fetchone()
        if not row:
            return None
        if code not in self._latest or self._latest[code].revision != row[-1]:
            rows = db.execute("SELECT id, owner, nickname, prior FROM entries WHERE room = ? ORDER BY id", (code,))
            entries = tuple(Entry(*entry) for entry in rows)
            owner, question, link, stage, revision = row
            self._latest[code] = Room(code, owner, question, link, stage, revision, entries)
        return self._latest[code]

    @contextmanager
    def _transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """It is on disk before this returns, so what is acknowledged survives a killed server."""
        with self._lock:
            try:
                self._connection = db = self._connection or self._connect()
                with db:
                    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield db
            except (sqlite3.Error, OSError) as error:
                self._latest.clear()
                raise InputError(
                    f"The rooms' database could not be used ({type(error).__name__}), so nothing was saved."
                ) from error

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        db = sqlite3.connect(self._path, timeout=10, isolation_level=None, check_same_thread=False)
        try:
            db.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
            bring_up_to_date(db)
            db.execute("PRAGMA journal_mode = WAL")
        except Exception:
            db.close()
            raise
        return db
