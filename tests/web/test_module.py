"""The explorer's server module in memory: its calcs, and what it leaves alone."""

import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from shiny import App, render, ui
from shiny.testserver import test_server as in_memory

import explorer
from explorer.charts import density
from explorer.views import curves
from explorer.web import explorer_server, explorer_ui

START = "app=beta&alpha=2&beta=3&successes=3&trials=5&posterior=1&pins=1:9:9"


class Embedded:
    def __init__(self, session):
        self.session, self.link, self.memory, self.seq = session, START, {}, 0

    def send(self, **edits):
        self.seq += 1
        request = {"seq": self.seq, "link": self.link, "memory": self.memory, "edits": list(edits.items())}
        self.session.set_inputs(**{"one-edits": request | {"dragging": True}})
        for _ in range(2000):  # what goes to a thread comes back in a later flush
            output = self.session.get_output("one-picture")
            assert output.status != "error", output
            if output.status == "ok" and (reply := output.value) and reply["seq"] == self.seq:
                self.link, self.memory = reply.get("link", self.link), reply.get("memory", self.memory)
                return reply
            time.sleep(0.01)
            self.session.set_inputs(tick=time.monotonic())
        pytest.fail("No reply came.")


def hosting(server, play):
    def run():
        with in_memory(App(ui.page_fluid(explorer_ui("one", START)), server)) as session:
            play(Embedded(session))

    with ThreadPoolExecutor(1) as thread:  # away from the event loop that Playwright leaves running
        thread.submit(run).result()


def test_an_edit_works_out_only_the_curves_that_rest_on_it(monkeypatch):
    worked = Counter()
    for module, name in ((density, "_shape"), (curves, "summarise")):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda of, *rest, f=original: (worked.update([str(of)]), f(of, *rest))[1])

    def after(page, **edits):
        worked.clear()
        page.send(**edits)
        return set(worked)

    def play(page):
        assert after(page) == {"Beta(2, 3)", "Beta(4, 3)", "Beta(5, 5)", "Beta(9, 9)", "Beta(12, 11)"}
        assert after(page, successes="4") == {"Beta(5, 2)", "Beta(6, 4)", "Beta(13, 10)"}
        assert after(page, alpha="7") == {"Beta(7, 3)", "Beta(11, 4)"}
        assert after(page, shade="1") == set()

    hosting(lambda input, output, session: explorer_server("one") and None, play)


def test_a_host_reads_each_distribution_and_is_woken_only_by_its_change():
    seen = []

    def reader(read):
        def reading():
            seen.append(read())

        return reading

    def server(input, output, session):
        one = explorer_server("one")
        for name in ("link", "prior", "likelihood", "posterior"):
            output(id=name, suspend_when_hidden=False)(render.text(reader(getattr(one, name))))

    def after(page, **edits):
        seen.clear()
        page.send(**edits)
        return set(seen)

    def play(page):
        assert seen == []
        assert after(page) == {START, explorer.Beta(2, 3), explorer.Beta(4, 3), explorer.Beta(5, 5)}
        assert after(page, alpha="7") == {page.link, explorer.Beta(7, 3), explorer.Beta(10, 5)}
        assert after(page, do="clear_data") == {page.link, None, explorer.Beta(7, 3)}

    hosting(server, play)


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("alpa=2", "Did you mean alpha"),
        *((link, "full app") for link in ("lesson=strong", "room=ABCDEF", "view=class")),
    ],
)
def test_a_link_that_it_cannot_open_is_refused_when_the_page_is_built(link, message):
    with pytest.raises(explorer.InputError, match=message):
        explorer_ui("one", link)


@pytest.mark.slow
def test_importing_and_building_change_nothing_in_the_process():
    script = """
import sys
from shiny.session import _session
def state():
    return sys.getswitchinterval(), _session.reactive_on_flushed, _session.AppSession._send_message
before = state()
from explorer.web import explorer_ui
from explorer.web.app import create_app
explorer_ui("one"), create_app()
assert state() == before
import app
assert state() != before
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_fault_in_a_curve_gives_a_message_and_the_next_edit_a_picture(monkeypatch):
    def play(page):
        page.send()
        with monkeypatch.context() as patch:
            patch.setattr(curves, "summarise", lambda *_: 1 / 0)
            assert "Something went wrong" in page.send(alpha="7")["fragments"]["alerts"]
        assert "Beta(8, 3)" in page.send(alpha="8")["fragments"]["chart"]

    hosting(lambda input, output, session: explorer_server("one") and None, play)
