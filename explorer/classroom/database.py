"""The file that holds the rooms, and what to say when it cannot be used."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

from platformdirs import user_data_path

from explorer.base.errors import InputError
from explorer.base.pacing import step_aside
from explorer.classroom.schema import bring_up_to_date

PATIENCE_SECONDS = 10.0
_READERS_MILLISECONDS = 200  # our own take about one, and another program's must not hold up the class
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
    """Each transaction opens the file afresh, so that mending, restoring or moving it needs no restart.

    SQLite appends commits to a log beside the file, which lets pages read while others write. The log is moved
    into the file as soon as nobody is waiting to write, so an idle class has everything in that one file.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        # Writers queue here, since SQLite's own waiting is by sleeping and trying again.
        self._write_lock = threading.Lock()
        self._writers: set[sqlite3.Connection] = set()  # waiting or at work

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """What is written is on disk before this returns, so what is acknowledged survives a killed server."""
        with self._connection(write=write) as db, db:
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db

    def erase_traces(self) -> None:
        """Rebuild the file from what it still holds.

        SQLite overwrites a deleted row, but not the copies that it left in other pages as the tables grew.
        """
        with self._connection(write=True) as db:
            db.execute("VACUUM")

    @contextmanager
    def _connection(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        step_aside()
        try:
            with closing(self._connect()) as db, self._turn_to_write(db) if write else nullcontext():
                yield db
        except (sqlite3.Error, OSError) as error:
            primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            raise self._unavailable(_FAULTS.get(primary_code, _UNWRITABLE)) from error

    @contextmanager
    def _turn_to_write(self, db: sqlite3.Connection) -> Iterator[None]:
        self._writers.add(db)
        if not self._write_lock.acquire(timeout=PATIENCE_SECONDS):
            self._writers.remove(db)
            raise self._unavailable(_LOCKED)
        try:
            yield
        finally:
            self._writers.remove(db)
            if not self._writers:
                _empty_the_log(db)
            self._write_lock.release()

    def _unavailable(self, fault: str) -> Unavailable:
        return Unavailable(f"The rooms' file, {self.path}, {fault}")

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Reading it would leave a read-only log beside it, which would go on failing once the file was mended.
        if self.path.exists() and not os.access(self.path, os.W_OK):
            raise self._unavailable(_UNWRITABLE)
        db = sqlite3.connect(self.path, timeout=PATIENCE_SECONDS, isolation_level=None)
        try:
            db.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
            bring_up_to_date(db)
            db.executescript("PRAGMA foreign_keys = ON; PRAGMA journal_mode = WAL")
        except Exception:
            db.close()
            raise
        return db


def _empty_the_log(db: sqlite3.Connection) -> None:
    """Move the log's commits into the file, and leave nothing of them in the log.

    This waits only briefly for readers, and a failure loses nothing: the commits are safe in the log, and SQLite
    moves them when the last connection closes.
    """
    with suppress(sqlite3.Error):
        db.executescript(f"PRAGMA busy_timeout = {_READERS_MILLISECONDS}; PRAGMA wal_checkpoint(TRUNCATE)")
