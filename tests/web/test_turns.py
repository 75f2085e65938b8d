"""Heavy and waiting jobs here never end by themselves, so a test that is held up by one hangs."""

import asyncio
import threading
from unittest.mock import Mock

import pytest

from explorer.base.pacing import PACER, Pacer, checkpoint, step_aside
from explorer.web import turns
from explorer.web.background import Background
from explorer.web.turns import Dropped, Turn
from tests.pages import Page
from tests.web.hosting.test_server import asynchronous


@pytest.fixture(autouse=True)
def own_lane(monkeypatch):
    monkeypatch.setattr(turns, "_light_lane", asyncio.Semaphore(2))  # each test has its own event loop


def endless(steps):
    while True:
        checkpoint()
        steps.append(threading.get_ident())
        sum(range(20_000))


async def until(holds):
    while not holds():
        await asyncio.sleep(0.01)


@asynchronous
async def test_heavy_jobs_take_turns_and_let_light_ones_by():
    heavy, steps = [Turn() for _ in range(4)], []
    running = [asyncio.create_task(turn.run(lambda: endless(steps))) for turn in heavy]
    await until(lambda: all(turn._is_heavy for turn in heavy))
    steps.clear()
    assert [await Turn().run(lambda n=n: n) for n in range(20)] == list(range(20))
    await until(lambda: len(set(steps)) == 4)
    for turn in heavy:
        turn.drop()
    assert [type(end) for end in await asyncio.gather(*running, return_exceptions=True)] == [Dropped] * 4
    assert not turns._heavy_lane.locked()


@asynchronous
async def test_a_hall_waiting_for_the_database_holds_nobody_up():
    unlocked = threading.Event()
    waiting = [asyncio.create_task(Turn().run(lambda: (step_aside(), unlocked.wait())[1])) for _ in range(200)]
    await asyncio.sleep(0)
    assert await Turn().run(lambda: "light") == "light"
    unlocked.set()
    assert all(await asyncio.gather(*waiting))


@asynchronous
async def test_work_is_dropped_for_a_newer_request_and_when_the_visitor_leaves():
    session, finished, steps = Mock(), [], []
    background = Background(session, finished.append)
    for leave in (lambda: background.start(lambda: "newer"), session.on_ended.call_args.args[0]):
        steps.clear()
        background.start(lambda: endless(steps))
        await until(lambda: steps)
        leave()
        await until(lambda: background.is_idle)
    assert finished == ["newer"]


class Impatient(Pacer):
    def __init__(self, allowed):
        self.allowed = allowed

    def checkpoint(self):
        self.allowed -= 1
        if self.allowed < 0:
            raise Dropped


@pytest.mark.parametrize(
    "query",
    [
        "view=plan&mixture=1:2:400,1:3:600",
        "view=plan&curve=width&robust=0.2",
        "view=plan&prior=logitnormal:0:1",
        "view=plan&groups=2",
        "view=whatif&drawn=0:0,0.3:1,1:0",
    ],
)
def test_a_page_whose_work_was_dropped_gives_the_same_answer_next_time(query):
    page, changed = Page(query), ("future", "77")
    for allowed in (0, 3):
        token = PACER.set(Impatient(allowed))
        with pytest.raises(Dropped):
            page.send(changed)
        PACER.reset(token)
    assert page.send(changed).text("sentence", "blocks") == Page(query).send(changed).text("sentence", "blocks")
