import asyncio
import hashlib
import inspect
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest.mock import AsyncMock

from shiny import App, reactive, render, ui
from shiny.otel._span_wrappers import shiny_otel_span
from shiny.session._session import AppSession, OutBoundMessageQueues, Outputs
from shiny.testserver import test_server as in_memory

from explorer.web.hosting import quiet_flush


def test_the_internals_that_are_relied_on_have_not_changed():
    """If this fails, read what changed in Shiny, bring quiet_flush.py into line, and update the digest."""
    # These are read from the files, because another test may have replaced the methods themselves.
    source = "".join(map(inspect.getsource, (AppSession, OutBoundMessageQueues, Outputs, shiny_otel_span)))
    assert hashlib.sha256(source.encode()).hexdigest()[:16] == "038d5534fc1d38c4"


def test_outputs_and_flush_callbacks_still_work():
    quiet_flush.install()
    flushed = []

    def server(input, output, session):
        @render.text
        def doubled():
            return str(2 * input.n())

        @reactive.effect
        def _():
            input.n()
            session.on_flushed(lambda: flushed.append(True))

    def run():
        with in_memory(App(ui.div(), server)) as session:
            session.set_inputs(n=4)
            return session.get_output("doubled").value

    with ThreadPoolExecutor(1) as thread:  # away from the event loop that Playwright leaves running
        assert thread.submit(run).result() == "8"
    assert flushed


def test_in_a_rush_another_pages_output_is_still_sent_and_idle_pages_get_nothing(monkeypatch):
    class Session:
        def __init__(self):
            self._outbound_message_queues, self._flush = OutBoundMessageQueues(), AsyncMock()
            self._flush_callbacks = self._flushed_callbacks = SimpleNamespace(_callbacks={})

    idle, waiting = Session(), Session()
    monkeypatch.setattr(quiet_flush, "_sessions", dict.fromkeys((idle, waiting)))
    monkeypatch.setattr(quiet_flush, "_next_sweep", None)

    async def rush():
        await quiet_flush._flush()
        waiting._outbound_message_queues.values["text"] = "new"
        await quiet_flush._flush()
        await asyncio.gather(*filter(None, [quiet_flush._next_sweep]))

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, rush()).result()
    assert waiting._flush.called and not idle._flush.called
