"""A worker's job and the command say in plain words why they failed."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest

from explorer import exports
from explorer.base.errors import InputError
from explorer.web.hosting import file_routes


@pytest.mark.parametrize(
    ("job", "argument", "seconds", "said"),
    [(os._exit, 1, 120, "was cut short"), (time.sleep, 600, 0, "limit of 0 seconds"), (int, "x", 120, "A fault in")],
)
def test_a_worker_that_fails_is_explained_and_replaced(monkeypatch, job, argument, seconds, said):
    async def attempt():
        with monkeypatch.context() as patch, pytest.raises(InputError, match=said):
            patch.setattr(file_routes, "_WORK_SECONDS", seconds)
            await file_routes._in_worker(job, argument)
        return await file_routes._in_worker(abs, -1)

    with ThreadPoolExecutor(1) as thread:  # away from the event loop that Playwright leaves running
        assert thread.submit(anyio.run, attempt).result() == 1


def failing(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize(
    ("where", "error", "said"),
    [
        ("pathlib.Path.write_bytes", PermissionError(13, "Permission denied"), "write out.csv: permission denied."),
        ("pathlib.Path.write_bytes", OSError(28, "No space left on device"), "write out.csv: no space left on device."),
        ("pathlib.Path.read_bytes", OSError(5, "Input/output error"), "read in.csv: input/output error."),
        (f"{exports.__name__}.export", MemoryError(), "make the csv export: there is not enough memory."),
        (
            f"{exports.__name__}.export",
            KeyError(1),
            "make the csv export, through a fault in Prior Explorer: KeyError(1).",
        ),
    ],
)
def test_the_command(run, monkeypatch, tmp_path, where, error, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("1\n0\n1\n")
    monkeypatch.setattr(where, failing(error))
    code, _, messages = run("export", "app=beta", "--format", "csv", "--data", "in.csv", "--output", "out.csv")
    assert (code, messages.splitlines()[-1]) == (2, f"prior-explorer: Cannot {said}")
