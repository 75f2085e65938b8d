"""Start-up, the command and the Python API, each beside its plainest counterpart: python -m benchmarks.calls"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

import numpy as np
from scipy import stats

import explorer
from benchmarks.common import app, baseline, heading, milliseconds, row


def python(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)


def start(server: Callable[[], AbstractContextManager[object]]) -> None:
    with server():
        pass


def scenario(size: int) -> str:
    data = f"successes={random.randrange(size)}&trials={size}&posterior=1"
    return f"alpha={random.uniform(2, 9)}&beta=6&{data}&threshold=0.3&suppose=0.5&future={size}&judged=0.5:0.3,0.9:0.5"


def by_scipy(size: int) -> object:
    frozen = stats.beta(random.uniform(2, 9) + size, 6 + size)
    return frozen.mean(), frozen.std(), frozen.median(), frozen.interval(0.95)


def by_draws(size: int) -> object:
    rng = np.random.default_rng()
    gaps = rng.beta(*shapes(size), 1_000_000) - rng.beta(*shapes(size), 1_000_000)
    return gaps.mean(), gaps.std(), np.quantile(gaps, [0.025, 0.5, 0.975]), (gaps > 0).mean()


def shapes(size: int) -> tuple[float, float]:
    return random.uniform(0.1, 0.5) * size, random.uniform(0.5, 0.9) * size


def contrasted(size: int, contrast: str) -> object:
    found = explorer.compare(explorer.Beta(*shapes(size)), explorer.Beta(*shapes(size)), contrast)
    return explorer.summarise(found), found.probability()


def planned(size: int) -> object:
    return explorer.plan(explorer.Beta(*shapes(6)), explorer.Beta(*shapes(30)), future=size, truth=0.4, b_truth=0.3)


def from_studies(size: int) -> object:
    trials = [random.randint(20, 150) for _ in range(size // 4)]
    return explorer.from_studies(successes=[round(n * random.uniform(0.15, 0.4)) for n in trials], trials=trials)


def two_groups() -> None:
    floor = milliseconds(partial(by_draws, 30), 9)
    heading(f"Two groups (against a million NumPy draws of each, {floor:.0f} ms)", "Size 30", "Size 300")
    calls: dict[str, Callable[[int], object]] = {
        f"Summary of the {name}": partial(contrasted, contrast=name) for name in ("difference", "ratio", "odds")
    }
    for name, call in {**calls, "`plan`": planned, "`from_studies`, of a quarter as many": from_studies}.items():
        times = (milliseconds(partial(call, size), 15) for size in (30, 300))
        row(name, *(f"{time:.1f} ms ({floor / time:.1f}× faster)" for time in times))


def main() -> None:
    ours, stock = milliseconds(partial(start, app)), milliseconds(partial(start, baseline))
    print(f"\nStart-up to the first page takes {ours / 1000:.1f} s; the baseline takes {stock / 1000:.1f} s.")

    floor = milliseconds(partial(python, "-c", "import scipy.stats, matplotlib.pyplot"))
    heading(f"Command (against importing scipy.stats and pyplot, {floor / 1000:.1f} s)", "Size 30", "Size 300")
    with tempfile.TemporaryDirectory() as folder:
        for format in ("json", "csv", "r", "png", "pdf", "html"):
            rest = ("--format", format, "--output", str(Path(folder) / "out"))
            times = [
                milliseconds(partial(python, "-m", "explorer", "export", scenario(size), *rest)) for size in (30, 300)
            ]
            row(f"`--format {format}`", *(f"{time / 1000:.1f} s ({time / floor:.2f}×)" for time in times))

    floor = milliseconds(partial(by_scipy, 30), 50)
    heading(f"Python (against summarising a frozen SciPy beta, {floor:.1f} ms)", "Size 30", "Size 300")
    calls: dict[str, Callable[[int], object]] = {
        "`update`": lambda n: explorer.update(explorer.Beta(random.uniform(2, 9), 6), successes=n // 3, trials=n),
        "`summarise`": lambda n: explorer.summarise(explorer.Beta(random.uniform(2, 9) + n, n)),
        "`summarise`, highest density": lambda n: explorer.summarise(
            explorer.Beta(random.uniform(2, 9) + n, n), interval="hdi"
        ),
        "`fit_quantiles`": lambda n: explorer.fit_quantiles(
            explorer.Beta, [(0.5, 0.3), (0.9, 0.3 + random.uniform(0.5, 1) / n**0.5)]
        ),
        "`results`, with a plan": lambda n: explorer.results(scenario(n)),
    }
    for name, call in calls.items():
        row(
            name,
            *(
                f"{time:.2f} ms ({time / floor:.2f}×)"
                for time in (milliseconds(partial(call, n), 50) for n in (30, 300))
            ),
        )
    two_groups()


if __name__ == "__main__":
    main()
