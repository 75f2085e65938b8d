"""Start-up, the command and the Python API, each beside its plainest counterpart: python -m benchmarks.calls"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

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


if __name__ == "__main__":
    main()
