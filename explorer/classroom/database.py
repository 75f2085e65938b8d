"""The file that holds the rooms, and what to say when it cannot be used."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path

from explorer.base.errors import InputError
from explorer.base.pacing import step_aside
from explorer.classroom.schema import bring_up_to_date

PATIENCE_SECONDS = 10.0
_DAMAGED = "is damaged, and has been left as it is. Restore it from a backup, or move it away to start afresh."
_LOCKED = "is locked by another program, so nothing was saved. Try again, or close that program."
_UNWRITABLE = (
    "cannot be written, so nothing was saved. Let the app's user write to it and to its folder, "
    "or set PRIOR_EXPLORER_DATA to another folder."
)
_FAULTS = {
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_ERROR: _DAMAGED,  # a table is missing
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_FULL: "is on a full disk, so nothing was saved. Free some space, then try again.",
}


class Unavailable(InputError):
    """The fault is the file's, and may pass."""


def default_path() -> Path:
    return Path(os.environ.get("PRIOR_EXPLORER_DATA") or user_data_path("prior-explorer", False)) / "rooms.sqlite"


class Database:
    """Reading has a connection of its own, so it never waits behind a write that is waiting for another program."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._locks = {False: threading.Lock(), True: threading.Lock()}
        self._connections: dict[bool, sqlite3.Connection] = {}

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """It is on disk before this returns, so what is acknowledged survives a killed server."""
        step_aside()
        if not self._locks[write].acquire(timeout=PATIENCE_SECONDS):
            raise self._unavailable(_LOCKED)
        try:
            self._connections[write] = db = self._connections.get(write) or self._connect()
            with db:
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield db
        except (sqlite3.Error, OSError) as error:
            if stale := self._connections.pop(write, None):  # so that the remedy needs no restart
                stale.close()
            raise self._unavailable(_FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, _UNWRITABLE)) from error
        finally:
            self._locks[write].release()

    def _unavailable(self, fault: str) -> Unavailable:
        return Unavailable(f"The rooms' file, {self.path}, {fault}")

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        db = sqlite3.connect(self.path, timeout=PATIENCE_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            db.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
            bring_up_to_date(db)
            db.executescript("PRAGMA foreign_keys = ON; PRAGMA journal_mode = WAL")
        except Exception:
            db.close()
            raise
        return db
