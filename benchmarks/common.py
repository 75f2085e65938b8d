"""What the benchmarks share."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil

from tests.servers import Server, serving

FULL_BETA = "app=beta&mode=0.2&concentration=8&successes=3&trials=5&posterior=1"


@contextmanager
def app() -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as server:
        yield server


@contextmanager
def baseline() -> Iterator[Server]:
    command = ("shiny", "run", "benchmarks/baseline_app.py", "--log-level", "critical")
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder), *command) as server:
        yield server


def megabytes(server: Server) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


def milliseconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
