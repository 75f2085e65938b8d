import hashlib
import inspect
from concurrent.futures import ThreadPoolExecutor

from shiny import App, reactive, render, ui
from shiny.session._session import AppSession, OutBoundMessageQueues
from shiny.testserver import test_server as in_memory

from explorer.web import quiet_flush


def test_the_internals_that_are_relied_on_have_not_changed():
    """If this fails, read what changed in Shiny, bring quiet_flush.py into line, and update the digest."""
    source = "".join(map(inspect.getsource, (AppSession._run_impl, AppSession._flush, OutBoundMessageQueues)))
    assert hashlib.sha256(source.encode()).hexdigest()[:16] == "288b89dd9af718b0"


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
