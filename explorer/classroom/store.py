"""Rooms in SQLite. Every rule about who may do what is enforced here."""

import hashlib
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.classroom.database import Database, Unavailable
from explorer.classroom.naming import unlike
from explorer.classroom.room import Entry, Member, Progress, Question, Room, Stage, fingerprint

MOST_ROOMS = 5000
MOST_ROOMS_EACH = 50
MOST_ROOMS_A_DAY = 200  # from one address
MOST_QUESTIONS = 50
MOST_ENTRIES = 500
MOST_MEMBERS = 2000  # a student who changes browser counts again
GUESS_SECONDS = 600
MOST_GUESSES_EACH = 20
MOST_GUESSES_AN_ADDRESS = 2000  # a whole class often shares one
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike
_CODE_LENGTH = 6

_Db = sqlite3.Connection
Asking = tuple[str, str]  # a question's text and link


class Listing(NamedTuple):
    code: str
    created: float
    first_question: str
    questions: int
    owner: str


class Store:
    def __init__(self, path: Path) -> None:
        self._database = Database(path)
        self._latest: dict[str, Room] = {}

    def open_room(self, secret: str, address: str, questions: Sequence[Asking], request_id: str = "") -> Room:
        """A request that is repeated, as after a dropped connection, gives the room that it opened the first time."""
        owner, address = fingerprint(secret), fingerprint(address)
        # Codes follow from the request and the owner's secret, so nobody else can foresee them.
        codes = _codes(secret + (request_id or secrets.token_hex()))
        with self._transaction(write=True) as db:
            while existing := self._read(db, code := next(codes)):
                if existing.owner == owner:
                    return existing
            every, own, today = db.execute(
                "SELECT count(*), total(owner = ?), total(address = ? AND created > ?) FROM rooms",
                (owner, address, time.time() - 86400),
            ).fetchone()
            if own >= MOST_ROOMS_EACH:
                raise InputError(f"You have {MOST_ROOMS_EACH} rooms, which is the limit. Delete one first.")
            if every >= MOST_ROOMS or today >= MOST_ROOMS_A_DAY:
                raise InputError("This server has reached its limit of rooms for now.")
            row = code, owner, address, time.time()
            db.execute("INSERT INTO rooms (code, owner, address, created) VALUES (?, ?, ?, ?)", row)
            first, *_ = [_insert_question(db, code, asking) for asking in questions]
            _turn_to(db, code, first)
            return self._existing(db, code)

    def enter(self, code: str, secret: str, address: str) -> Room:
        """Wrong codes are counted. Past the limit right ones are refused too, except to the room's members."""
        owner, address, code = fingerprint(secret), fingerprint(address), "".join(code.split()).upper()
        missing, since = InputError(f"There is no room with the code {quoted(code)}."), time.time() - GUESS_SECONDS
        if not self._database.path.exists():
            raise missing
        with self._transaction() as db:
            room = self._read(db, code)
            if room and (room.owner == owner or owner in room.members):
                return room
            counts = "SELECT total(owner = ?), total(address = ?) FROM guesses WHERE time >= ?"
            own, shared = db.execute(counts, (owner, address, since)).fetchone()
        if own >= MOST_GUESSES_EACH or shared >= MOST_GUESSES_AN_ADDRESS:
            raise InputError("Too many wrong codes have been tried. Wait ten minutes, then try again.")
        if room:
            return room
        with self._transaction(write=True) as db:
            db.execute("DELETE FROM guesses WHERE time < ?", (since,))
            db.execute("INSERT INTO guesses VALUES (?, ?, ?)", (time.time(), owner, address))
        raise missing

    def submit(self, code: str, secret: str, question: int, nickname: str, prior: str, said: str = "") -> Room:
        owner = fingerprint(secret)
        with self._transaction(write=True) as db:
            room = self._existing(db, code)
            current = room.question
            if current.id != question:
                raise InputError("The class has moved on to another question, so your prior was not submitted.")
            if current.stage != "open":
                raise InputError("The room is locked, so your prior was not submitted.")
            is_full = len(current.entries) >= MOST_ENTRIES and current.place_of(owner) is None
            if is_full or not _admit(db, room, owner):
                raise InputError(f"The room is full: it takes {MOST_ENTRIES} priors.")
            _name_member(db, room, owner, nickname, 0)
            if (place := current.place_of(owner)) is None or current.entries[place][2:4] != (prior, said):
                db.execute(
                    "INSERT INTO entries (question, owner, prior, said, is_late) VALUES (?, ?, ?, ?, ?) "
                    "ON CONFLICT (question, owner) "
                    "DO UPDATE SET (prior, said, is_late) = (excluded.prior, excluded.said, excluded.is_late)",
                    (question, owner, prior, said, current.scenario.group.observed),
                )
            _revise_question(db, question)
            return self._revised(db, code)

    def record(self, reports: Sequence[tuple[str, str, Progress]]) -> None:
        """Each is a room's code, a member, and how far they are. Finishing, and the first answer, both stand."""
        with self._transaction(write=True) as db:
            rooms = {code: self._read(db, code) for code in {code for code, _, _ in reports}}
            for code, owner, progress in reports:
                if (room := rooms[code]) and room.turn == progress.turn and _admit(db, room, owner):
                    db.execute(
                        "UPDATE members SET is_done = :is_done OR (turn = :turn AND is_done), turn = :turn, "
                        "answer = CASE WHEN turn = :turn AND answer THEN answer ELSE :answer END "
                        "WHERE room = :code AND owner = :owner",
                        {**progress._asdict(), "code": code, "owner": owner},
                    )
            db.executemany("UPDATE rooms SET revision = revision + 1 WHERE code = ?", zip(rooms))

    def add_question(self, code: str, secret: str, asking: Asking) -> Room:
        def add(db: _Db, room: Room) -> None:
            last = room.questions[-1]
            if (last.text, last.link, last.stage) != (*asking, "prepared"):  # or this is a repeated request
                _check_space(room)
                _insert_question(db, code, asking)

        return self._as_owner(code, secret, add)

    def ask(self, code: str, secret: str, question: int) -> Room:
        return self._as_owner(code, secret, lambda db, room: _turn_to(db, code, room.existing_question(question).id))

    def ask_again(self, code: str, secret: str, question: int, link: str) -> Room:
        def ask(db: _Db, room: Room) -> None:
            before = room.existing_question(question)
            if not (again := next((each.id for each in room.questions if each.repeats == before.id), 0)):
                _check_space(room)
                again = _insert_question(db, code, (before.text, link), before)
            _turn_to(db, code, again)

        return self._as_owner(code, secret, ask)

    def reword(self, code: str, secret: str, question: int, text: str) -> Room:
        """Its further rounds too."""

        def reword(db: _Db, room: Room) -> None:
            number = room.number_of(room.existing_question(question))
            rounds = [(text, each.id) for each in room.questions if room.number_of(each) == number]
            db.executemany("UPDATE questions SET text = ?, revision = revision + 1 WHERE id = ?", rounds)

        return self._as_owner(code, secret, reword)

    def drop_question(self, code: str, secret: str, question: int) -> Room:
        def drop(db: _Db, room: Room) -> None:
            if question == room.question.id:
                raise InputError("The class is on that question. Ask another one first.")
            db.execute("DELETE FROM questions WHERE id = ? AND room = ?", (question, code))

        return self._as_owner(code, secret, drop)

    def send(self, code: str, secret: str, link: str, unfolded: str) -> Room:
        statement = "UPDATE rooms SET sent = ?, unfolded = ?, turn = turn + 1 WHERE code = ?"
        return self._as_owner(code, secret, lambda db, _: db.execute(statement, (link, unfolded, code)))

    def set_stage(self, code: str, secret: str, question: int, stage: Stage) -> Room:
        return self._as_owner(code, secret, lambda db, room: _set(db, room, question, "stage", stage))

    def set_link(self, code: str, secret: str, question: int, link: str) -> Room:
        return self._as_owner(code, secret, lambda db, room: _set(db, room, question, "link", link))

    def remove_entry(self, code: str, secret: str, entry: int) -> Room:
        """The nickname goes too, since it may be the reason."""

        def remove(db: _Db, room: Room) -> None:
            question = room.question
            for owner in (each.owner for each in question.entries if each.id == entry):
                db.execute("DELETE FROM entries WHERE id = ?", (entry,))
                _name_member(db, room, owner, "", question.id)
                _revise_question(db, question.id)

        return self._as_owner(code, secret, remove)

    def owned(self, code: str, secret: str) -> Room:
        with self._transaction() as db:
            return self._owned(db, code, secret)

    def delete(self, code: str, secret: str) -> None:
        with self._transaction(write=True) as db:
            self._owned(db, code, secret)
            db.execute("DELETE FROM rooms WHERE code = ?", (code,))
        with suppress(Unavailable):  # The room is deleted all the same, and the next deletion erases its traces too.
            self._database.erase_traces()

    def rooms_of(self, held: Iterable[str] | None) -> list[Listing]:
        """Those that any of these secrets owns, or with None everyone's; newest first."""
        if not self._database.path.exists():
            return []
        owners = [*map(fingerprint, held or ())]
        whose = "" if held is None else f"WHERE owner IN ({', '.join('?' * len(owners))})"
        with self._transaction() as db:
            rows = db.execute(
                "SELECT code, created, text, sum(round = 1), owner, min(id) FROM rooms JOIN questions ON room = code "
                f"{whose} GROUP BY code ORDER BY created DESC",
                owners,
            )
            return [Listing(*row[:-1]) for row in rows]

    def hand_over(self, code: str, secret: str) -> int:
        """All the rooms of this one's owner, to a new secret; gives how many. Only for whoever runs the server."""
        with self._transaction(write=True) as db:
            owner = self._existing(db, code).owner
            statement = "UPDATE rooms SET owner = ?, revision = revision + 1 WHERE owner = ?"
            return db.execute(statement, (fingerprint(secret), owner)).rowcount

    def current(self, codes: Iterable[str]) -> dict[str, Room | None]:
        """Whichever process changed them. Only these stay in memory."""
        with self._transaction() as db:
            rooms = {code: self._read(db, code) for code in codes}
            self._latest = {code: room for code, room in rooms.items() if room}
            return rooms

    def _as_owner(self, code: str, secret: str, change: Callable[[_Db, Room], object]) -> Room:
        with self._transaction(write=True) as db:
            change(db, self._owned(db, code, secret))
            return self._revised(db, code)

    def _owned(self, db: _Db, code: str, secret: str) -> Room:
        room = self._existing(db, code)
        if not secrets.compare_digest(room.owner, fingerprint(secret)):
            raise InputError("Only the person who opened the room can do that.")
        return room

    def _revised(self, db: _Db, code: str) -> Room:
        db.execute("UPDATE rooms SET revision = revision + 1 WHERE code = ?", (code,))
        return self._existing(db, code)

    def _existing(self, db: _Db, code: str) -> Room:
        if room := self._read(db, code):
            return room
        raise InputError("The room has been deleted.")

    def _read(self, db: _Db, code: str) -> Room | None:
        query = "SELECT owner, revision, turn, sent, unfolded, question FROM rooms WHERE code = ?"
        if not (row := db.execute(query, (code,)).fetchone()):
            return None
        owner, revision, turn, sent, unfolded, current = row
        if not (room := self._latest.get(code)) or room.revision != revision:
            questions = {each.id: each for each in _questions(db, code, room.questions if room else ())}
            query = (
                "SELECT owner, nickname, name, removed_from, turn, is_done, answer "
                "FROM members WHERE room = ? ORDER BY id"
            )
            members = {row[0]: Member(row[1], row[2], row[3], Progress(*row[4:])) for row in db.execute(query, (code,))}
            room = Room(
                code, owner, revision, turn, sent, unfolded, questions[current], (*questions.values(),), members
            )
            self._latest[code] = room
        return room

    @contextmanager
    def _transaction(self, *, write: bool = False) -> Iterator[_Db]:
        try:
            with self._database.transaction(write=write) as db:
                yield db
        except Unavailable:
            self._latest = {}  # which may hold what was not saved
            raise


def _codes(seed: str) -> Iterator[str]:
    for attempt in count():
        digest = hashlib.sha256(f"{attempt} {seed}".encode()).digest()
        yield "".join(_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest[:_CODE_LENGTH])


def _questions(db: _Db, code: str, known: Iterable[Question]) -> Iterator[Question]:
    """One that has not changed stays the same object, and so keeps what has been worked out for it."""
    unchanged = {(each.id, each.revision): each for each in known}
    query = "SELECT id, text, link, stage, round, repeats, revision FROM questions WHERE room = ? ORDER BY id"
    for id, text, link, stage, round, repeats, revision in db.execute(query, (code,)).fetchall():
        if not (question := unchanged.get((id, revision))):
            entries = db.execute(
                "SELECT id, owner, prior, said, is_late FROM entries WHERE question = ? ORDER BY id", (id,)
            )
            question = Question(id, text, link, stage, round, repeats, revision, tuple(map(Entry._make, entries)))
        yield question


def _check_space(room: Room) -> None:
    if len(room.questions) >= MOST_QUESTIONS:
        raise InputError(f"A room can have at most {MOST_QUESTIONS} questions.")


def _insert_question(db: _Db, code: str, asking: Asking, before: Question | None = None) -> int:
    row = code, *asking, before.round + 1 if before else 1, before and before.id
    statement = "INSERT INTO questions (room, text, link, round, repeats) VALUES (?, ?, ?, ?, ?)"
    return db.execute(statement, row).lastrowid or 0


def _turn_to(db: _Db, code: str, question: int) -> None:
    """Asking a new question locks the others. Going back to an earlier one leaves them as they are."""
    set_stage = "UPDATE questions SET stage = ?, revision = revision + 1"
    if db.execute(f"{set_stage} WHERE id = ? AND stage = 'prepared'", ("open", question)).rowcount:
        db.execute(f"{set_stage} WHERE room = ? AND stage = 'open' AND id != ?", ("locked", code, question))
    db.execute(
        "UPDATE rooms SET question = :id, sent = '', turn = turn + 1 "
        "WHERE code = :code AND (question != :id OR sent != '')",
        {"id": question, "code": code},
    )


def _set(db: _Db, room: Room, question: int, column: str, value: str) -> None:
    """It is meant to be seen, so it brings back a class that was sent elsewhere."""
    if question != room.question.id:
        raise InputError("That was not done, because the class has moved on to another question.")
    db.execute(f"UPDATE questions SET {column} = ?, revision = revision + 1 WHERE id = ?", (value, question))
    _turn_to(db, room.code, question)


def _revise_question(db: _Db, question: int) -> None:
    db.execute("UPDATE questions SET revision = revision + 1 WHERE id = ?", (question,))


def _name_member(db: _Db, room: Room, owner: str, nickname: str, removed_from: int) -> None:
    """A name lasts for as long as the nickname, whatever others do."""
    was = room.members.get(owner, Member())
    others = (name for other, name in room.names.items() if other != owner)
    name = was.name if was.name and was.nickname == nickname else unlike(others, nickname)
    statement = "UPDATE members SET nickname = ?, name = ?, removed_from = ? WHERE room = ? AND owner = ?"
    db.execute(statement, (nickname, name, removed_from, room.code, owner))


def _admit(db: _Db, room: Room, owner: str) -> bool:
    if owner not in room.members and len(room.members) >= MOST_MEMBERS:
        return False
    db.execute("INSERT OR IGNORE INTO members (room, owner) VALUES (?, ?)", (room.code, owner))
    return True
