"""Pages that want the same slow result at the same time have it worked out once."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from explorer import views
from explorer.base.pacing import checkpoint
from explorer.base.sharing import shared
from explorer.classroom import chart, scores
from explorer.web import turns
from explorer.web.turns import Dropped, Turn
from tests.pages import Page
from tests.web.hosting.test_server import asynchronous
from tests.web.test_turns import until

HOST = "f" * 32
STUDENTS = 8


@pytest.fixture(autouse=True)
def own_lane(monkeypatch):
    monkeypatch.setattr(turns, "_light_lane", asyncio.Semaphore(2))  # each test has its own event loop


@pytest.fixture
def count_calls(monkeypatch):
    def count_calls(module, name):
        monkeypatch.setattr(module, name, counter := Mock(wraps=getattr(module, name)))
        return counter

    return count_calls


def hall(priors):
    host = Page("view=class", secret=HOST).type(my_question="Q?").do("open_room")
    room = host.given()["room"]
    return host, [Page(f"{prior}&room={room}", secret=str(place)).do("submit") for place, prior in enumerate(priors)]


def catch_up_at_once(pages):
    with ThreadPoolExecutor(len(pages)) as threads:
        list(threads.map(Page.catch_up, pages))


@asynchronous
async def test_heavy_jobs_wait_for_one_of_them_and_another_takes_over_if_it_is_dropped():
    workers, may_finish = [], threading.Event()

    @shared(most=1)
    def answer():
        workers.append(turns.PACER.get())
        while not may_finish.is_set():
            checkpoint()
        return 42

    jobs = [Turn(presumed_heavy=True) for _ in range(20)]
    running = {job: asyncio.create_task(job.run(answer)) for job in jobs}
    await until(lambda: workers)
    assert await Turn().run(lambda: "light") == "light"
    workers[0].drop()
    await until(lambda: len(workers) == 2)

    bored = next(job for job in jobs if job not in workers)
    bored.drop()
    for job in (workers[0], bored):
        with pytest.raises(Dropped):
            await running.pop(job)
    may_finish.set()
    assert await asyncio.gather(*running.values()) == [42] * 18 and len(workers) == 2


def test_only_the_latest_results_are_kept():
    square = Mock(side_effect=lambda x: x * x)
    remembered = shared(most=2)(lambda x: square(x))
    assert [remembered(x) for x in (1, 2, 1, 3, 1, 2)] == [1, 4, 1, 9, 1, 4]
    assert [call.args[0] for call in square.call_args_list] == [1, 2, 3, 2]


def test_a_class_of_drawn_priors_is_updated_and_charted_once(count_calls):
    host, students = hall(f"drawn=0:0,{(place + 1) / 10}:1,1:0" for place in range(STUDENTS))
    updates, charts = count_calls(scores, "updated_mixture"), count_calls(chart, "class_chart")
    store, code = host.seat.store, host.seat.code
    store.set_stage(code, HOST, 1, "revealed")
    store.set_link(code, HOST, 1, "app=beta&successes=3&trials=10")
    catch_up_at_once([host, *students])
    assert (updates.call_count, charts.call_count) == (1, 1)
    assert len({page.text("sentence").partition("You are")[2] for page in students}) == STUDENTS


@pytest.mark.parametrize(
    "query",
    [
        "view=plan&prior=logitnormal:0:1&future=60&threshold=0.4",
        "groups=2&view=plan&alpha=6&beta=4&b_alpha=4&b_beta=6&threshold=0&future=40",
    ],
)
def test_a_slow_view_that_is_sent_to_everyone_is_worked_out_once(count_calls, query):
    host, students = hall([""] * STUDENTS)
    host.seat.store.send(host.seat.code, HOST, query, "")
    sheets = count_calls(views, "sheet_on_page")
    catch_up_at_once(students)
    assert sheets.call_count == 1
    assert {page.html("chart") for page in students} == {Page(query).html("chart")}


def test_pages_with_other_axes_do_not_share_a_sheet():
    query = "app=gamma&prior=lognormal:1:0.5"
    stretched, fresh = Page("app=gamma&prior=lognormal:1.4:0.5"), Page(query)
    assert stretched.type(prior="lognormal:1:0.5").link == fresh.link
    assert stretched.painter._sheet.charts[0].x.high > fresh.painter._sheet.charts[0].x.high
