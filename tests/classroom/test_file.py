"""rooms.sqlite: as earlier versions wrote it, and when it cannot be used."""

import os
import random
import shutil
import sqlite3
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from explorer.base.errors import InputError
from explorer.classroom import database, schema
from explorer.classroom.database import default_path
from explorer.classroom.room import fingerprint
from explorer.classroom.store import Store
from explorer.stats.distributions.gamma import Gamma
from tests.pages import Page, own_store

HOST, ANN = "f" * 32, "1".rjust(32, "0")
VERSION_1 = f"""
CREATE TABLE rooms (code TEXT PRIMARY KEY, owner TEXT NOT NULL, address TEXT NOT NULL, created REAL NOT NULL,
    question TEXT NOT NULL, link TEXT NOT NULL, stage TEXT NOT NULL, revision INTEGER NOT NULL);
CREATE TABLE entries (id INTEGER PRIMARY KEY AUTOINCREMENT, room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    owner TEXT NOT NULL, nickname TEXT NOT NULL, first REAL NOT NULL, second REAL NOT NULL, UNIQUE (room, owner));
CREATE TABLE guesses (time REAL NOT NULL, owner TEXT NOT NULL, address TEXT NOT NULL);
INSERT INTO rooms VALUES
    ('ABCDEF', '{fingerprint(HOST)}', 'y', 1e9, 'Q?', 'app=gamma&mode=2&rate=1&count=3&units=2', 'revealed', 4),
    ('GHJKMN', '{fingerprint(HOST)}', 'y', 2e9, 'Still open?', 'app=beta', 'open', 1);
INSERT INTO entries VALUES (1, 'ABCDEF', '{fingerprint(ANN)}', 'Ann', 6, 2),
    (2, 'GHJKMN', '{fingerprint(ANN)}', 'Annie', 2, 3), (4, 'ABCDEF', 'w', '', 0.30000000000000004, 1e-15);
PRAGMA user_version = 1;
"""


@pytest.fixture
def released():
    default_path().parent.mkdir()
    with closing(sqlite3.connect(default_path())) as db:
        db.executescript(VERSION_1)
    return default_path()


@pytest.mark.parametrize("version", [1, 2])
def test_an_earlier_file_opens_whole_and_carries_on(released, version):
    with closing(sqlite3.connect(released)) as db, db:
        for step in schema._STEPS[1:version]:
            step(db)
        db.execute(f"PRAGMA user_version = {version}")
    room = own_store().owned("ABCDEF", HOST)
    question = room.question
    assert (question.text, question.stage, room.names_in(question)) == ("Q?", "revealed", ["Ann", "Anonymous 2"])
    assert [question.prior_at(place) for place in (0, 1)] == [Gamma(6, 2), Gamma(0.1 + 0.2, 1e-15)]
    assert [listing[:2] for listing in own_store().rooms_of([HOST])] == [("GHJKMN", 2e9), ("ABCDEF", 1e9)]
    assert "After 3 events in 2 units" in Page("room=ABCDEF", secret=ANN).text("sentence")

    ann = Page("room=GHJKMN", secret=ANN)
    assert "Submitted: Beta(2, 3)" in ann.text("card") and ann.box("my_nickname") == "Annie"
    host = Page("room=GHJKMN", secret=HOST).type(my_question="More?").do("add_question").press("Next question")
    assert "More?" in ann.catch_up().do("submit").text("card")
    host.do("delete_room")
    with closing(sqlite3.connect(released)) as db:
        left = [
            db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in ("questions", "members", "entries")
        ]
    assert left == [1, 2, 2]


def restore(name):
    default_path().parent.mkdir()
    with closing(sqlite3.connect(default_path())) as db:
        db.executescript((Path(__file__).parent / "saved" / name).read_text(encoding="utf-8"))


def test_a_file_of_schema_2_opens_whole():
    restore("schema-2.sql")
    said = Page("room=ABCDEF", secret=ANN).text()
    assert "After 3 successes in 30 trials" in said and "1. Ann (you) Beta(2, 18)" in said and "2. Bo Drawn" in said


def test_a_file_of_schema_3_opens_whole_and_carries_on():
    restore("schema-3.sql")
    room = own_store().owned("ABCDEF", HOST)
    assert [(each.title, each.stage, room.names_in(each)) for each in room.questions] == [
        ("Left-handed?", "revealed", ["Ann", "Bo", "Ann (2)"]),
        ("Height?", "open", ["Bo"]),
        ("Ticks?", "prepared", []),
        ("Left-handed? (round 2)", "locked", ["Ann"]),
    ]
    first = room.questions[0]
    assert [first.prior_at(place).mean for place in range(3)] == pytest.approx([3.2637447 / 10.4488699, 0.4, 0.4])
    assert first.entries[0].said == "judged:0.5:0.3,0.9:0.5"

    bo, host = Page("room=ABCDEF", secret="2"), Page("room=ABCDEF", secret=HOST)
    assert "How does her likelihood differ?" in bo.text("card") and "1 of 1 finished" in host.text("controls")
    host.press("Bring everyone back to the question")
    assert "Submitted: Normal(171, SD 4)" in bo.catch_up().text("card") and bo.given()["sigma"] == "9"
    host.do("turn_to:1")
    assert "After 3 successes in 30 trials" in bo.catch_up().text("sentence")


@pytest.fixture(params=["alone", "beside another program"])
def store(request):
    """While any program has the file open, SQLite by itself leaves commits in the log."""
    store = own_store()
    store.current([])
    with closing(sqlite3.connect(default_path())) as other_program:
        if request.param != "alone":
            other_program.execute("SELECT * FROM rooms").fetchall()
        yield store


def test_a_copy_of_the_one_file_has_every_prior_that_was_acknowledged(store, tmp_path):
    code = store.open_room(HOST, "here", [("Q", "app=beta")]).code
    with ThreadPoolExecutor(20) as threads:
        list(threads.map(lambda student: store.submit(code, str(student), 1, "", "1:2:3"), range(60)))
    backup = Store(shutil.copy(default_path(), tmp_path / "backup.sqlite"))
    assert len(backup.owned(code, HOST).question.entries) == 60


def test_a_deleted_room_leaves_no_trace_on_the_disk(store):
    rooms = [store.open_room(HOST, "here", [(mark, "app=beta")]) for mark in ("Staying", "Leaving")]
    rng = random.Random(0)
    # Judgements that change in length make SQLite move rows between its pages, and leave copies behind.
    for _ in range(120):
        room, student = rng.choice(rooms), rng.randrange(40)
        mark = room.question.text
        store.submit(room.code, str(student), room.question.id, f"{mark}{student}", "1:2:3", mark * rng.randint(1, 80))
    store.delete(rooms[1].code, HOST)
    on_disk = b"".join(path.read_bytes() for path in default_path().parent.iterdir())
    assert b"Staying" in on_disk and b"Leaving" not in on_disk and rooms[1].code.encode() not in on_disk


@contextmanager
def as_an_ordinary_user():
    """Permissions would not stop root."""
    is_root = hasattr(os, "setresuid") and os.geteuid() == 0
    if is_root:
        os.setresuid(65534, 65534, 0)
    try:
        yield
    finally:
        if is_root:
            os.setresuid(0, 0, 0)


@pytest.mark.parametrize("read_only", [".", "rooms.sqlite"] if os.name == "posix" else ["rooms.sqlite"])
def test_submissions_work_again_once_the_file_or_its_folder_is_writable(read_only):
    with as_an_ordinary_user(), tempfile.TemporaryDirectory() as folder:
        code = Store(Path(folder, "rooms.sqlite")).open_room(HOST, "here", [("Q", "app=beta")]).code
        Path(folder, read_only).chmod(0o500)
        store = Store(Path(folder, "rooms.sqlite"))
        for attempt in (lambda: store.current([code]), lambda: store.submit(code, ANN, 1, "", "1:2:3")):
            with pytest.raises(InputError, match="cannot be written"):
                attempt()
        Path(folder, read_only).chmod(0o700)
        assert len(store.submit(code, ANN, 1, "", "1:2:3").question.entries) == 1


def test_a_newer_file_is_left_alone(released):
    with closing(sqlite3.connect(released)) as db:
        db.execute(f"PRAGMA user_version = {schema.SCHEMA_VERSION + 1}")
    before = released.read_bytes()
    assert "newer Prior Explorer" in Page("view=class").text("alerts") and released.read_bytes() == before


@pytest.mark.parametrize("damage", [lambda whole: b"Not a database" * 99, lambda whole: whole[:5000]])
def test_a_damaged_file_is_named_and_left_as_it_is(released, damage):
    released.write_bytes(damaged := damage(released.read_bytes()))
    page = Page("view=class", secret=HOST)
    assert f"{released}, is damaged" in page.text("alerts") and "Join a room" in page.text("controls")
    assert "move it away" in page.type(my_question="Q?").do("open_room").text("alerts")
    assert released.read_bytes() == damaged and [*released.parent.iterdir()] == [released]
    released.rename(released.with_suffix(".damaged"))
    assert "0 priors submitted" in page.do("open_room").text("board")


def test_a_read_only_file_is_named_with_the_remedy(released, monkeypatch):
    connect, before = sqlite3.connect, released.read_bytes()
    with monkeypatch.context() as patch:  # permissions would not stop root
        patch.setattr(sqlite3, "connect", lambda path, **named: connect(f"{path.as_uri()}?mode=ro", uri=True, **named))
        page = Page("room=GHJKMN", secret=ANN)
        assert f"{released}, cannot be written" in page.text("alerts") and "PRIOR_EXPLORER_DATA" in page.text("alerts")
    assert released.read_bytes() == before
    assert "Submitted: Beta(2, 3)" in page.send().text("card")


def test_while_the_file_is_locked_pages_open_and_nothing_passes_for_saved(released, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE_SECONDS", 0.05)
    store = own_store()
    store.rooms_of(None)
    with closing(sqlite3.connect(released, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        page = Page("room=GHJKMN", secret="2").do("submit")
        assert "locked by another program, so nothing was saved" in page.text("alerts")
        assert "Still open?" in page.text("card") and "Submitted" not in page.text("card")
        with pytest.raises(InputError, match="locked"):
            store.delete("ABCDEF", HOST)
    assert "Submitted" in page.do("submit").text("card")


def test_a_key_opens_her_rooms_in_another_browser_and_covers_new_ones(released):
    page = Page("view=class", secret="9", keys=[HOST])
    assert "Still open?" in page.text("controls") and HOST not in "".join(page.fragments.values())
    assert "1 prior" in page.do("join:GHJKMN", "stage:locked").text("controls")
    page.do("leave").type(my_question="New?").do("open_room")
    assert len(own_store().rooms_of([HOST])) == 3


def test_whoever_runs_the_server_can_make_her_a_new_key(released, run, tmp_path):
    assert "ABCDEF, 9 Sep 2001: Q?" in run("rooms")[1]
    key = tmp_path / "key.txt"
    assert "no room with the code" in run("rooms", "--recover", "XXXXXX", "--output", key)[2] and not key.exists()
    code, said, _ = run("rooms", "--recover", "abcdef", "--output", key)
    secret = key.read_text().split()[-1]
    assert (code, "2 rooms" in said, secret in said) == (0, True, False)
    assert (len(own_store().rooms_of([secret])), own_store().rooms_of([HOST])) == (2, [])
    assert "exists already" in run("rooms", "--recover", "ABCDEF", "--output", key)[2]
