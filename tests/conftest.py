import gc
import os
import sys
import uuid

import pytest
from hypothesis import HealthCheck, settings

from tests.servers import serving

# The workers already fill the cores, so NumPy's threads would only spin. It reads this when it is first imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

NOT_QUICK = {"browser", "random", "hypothesis", "slow"}

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the browser, random and slow tests")


def pytest_xdist_auto_num_workers(config):
    """A browser test spends much of its time waiting, so two cores have room for a third worker."""
    return 2 if config.getoption("quick") else 3


@pytest.hookimpl(trylast=True)  # Hypothesis marks its tests in this same hook.
def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if not is_quick(item)])
        items[:] = filter(is_quick, items)


def is_quick(item):
    return NOT_QUICK.isdisjoint(marker.name for marker in item.iter_markers())


def pytest_collection_finish():
    """The modules and tests last for the whole run, so the garbage collector need not keep walking through them."""
    gc.freeze()


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path_factory, monkeypatch):
    """The app makes it if it is needed. Giving every test a `tmp_path` would list all the earlier ones each time."""
    monkeypatch.setenv("PRIOR_EXPLORER_DATA", str(tmp_path_factory.getbasetemp() / f"data-{uuid.uuid4().hex}"))


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture
def run(monkeypatch, capsys):
    """The command, in this process: its exit code, output and messages."""
    from explorer import cli  # At the top of this file, it would import NumPy before its threads are limited.

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["prior-explorer", *map(str, arguments)])
        try:
            cli.main()
        except SystemExit as stop:
            return stop.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return run
