import sys

import pytest
from hypothesis import HealthCheck, settings

from explorer import cli
from tests.servers import serving

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PRIOR_EXPLORER_DATA", str(tmp_path / "data"))


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture
def run(monkeypatch, capsys):
    """The command, in this process: its exit code, output and messages."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["prior-explorer", *map(str, arguments)])
        try:
            cli.main()
        except SystemExit as stop:
            return stop.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return run
