"""Loading a million rows, beside a plain csv.reader pass over the same cells: python -m benchmarks.files"""

import csv
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.common import heading, milliseconds, row
from explorer.datafiles.choices import Choices
from explorer.datafiles.load import Loading
from explorer.jobs.options import as_options
from explorer.scenario import link

# The answers to what two of the files ask.
PICKS: dict[str, dict[str, Any]] = {
    "exponential": {"columns": ("time",), "event": "status"},
    "beta": {"occupied": "unknown"},
}


def plain_pass(path: Path, separator: str, columns: list[int], convert: Callable[[str], float]) -> float:
    total = 0.0
    with path.open(newline="") as file:
        reader = csv.reader(file, delimiter=separator)
        next(reader)
        for cells in reader:
            for column in columns:
                if cells[column] != "NA":
                    total += convert(cells[column])
    return total


def load(path: Path, app: str) -> None:
    Loading(link.start(app), Choices(**PICKS.get(app, {}))).run(path.read_bytes())


def peak_megabytes(path: Path, app: str) -> float:
    command = [sys.executable, "-m", "explorer", "export", f"app={app}", "--format", "json", "--data", str(path)]
    command += shlex.split(as_options(PICKS.get(app, {})))
    most = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                most = max(most, process.memory_info().rss)
            time.sleep(0.002)
    assert process.returncode == 0
    return most / 1e6


def main() -> None:
    rng, count = np.random.default_rng(1), 1_000_000
    amounts = rng.gamma(3, 2, count).round(6).astype(str)
    gappy = np.where(rng.random(count) < 0.02, "NA", np.char.replace(amounts, ".", ","))
    visits = {f"v{n}": rng.choice(["0", "1", "NA"], count, p=[0.6, 0.35, 0.05]) for n in range(1, 6)}
    notes = np.char.add("seen near the old stone wall on plot ", rng.integers(0, 10**6, count).astype(str))
    cases: list[tuple[str, str, str, dict[str, np.ndarray], list[int], Callable[[str], float]]] = [
        ("Measurements", "normal", ",", {"mass": amounts}, [0], float),
        (
            "Decimal commas, 2% missing, with notes",
            "normal",
            ";",
            {"note": notes, "mass": gappy},
            [1],
            lambda cell: float(cell.replace(",", ".")),
        ),
        (
            "Counts with exposure",
            "gamma",
            "\t",
            {"count": rng.poisson(4, count).astype(str), "exposure": amounts},
            [0, 1],
            float,
        ),
        (
            "Waits with IDs and a covariate",
            "exponential",
            ",",
            {
                "id": np.char.add("P", np.arange(count).astype(str)),
                "time": amounts,
                "status": rng.integers(0, 2, count).astype(str),
                "age": rng.integers(18, 90, count).astype(str),
            },
            [1, 2],
            float,
        ),
        ("Histories of five visits", "beta", ",", visits, list(range(5)), int),
    ]
    heading("A million rows", "Size", "csv.reader", "Prior Explorer", "Ratio", "Peak memory")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data.csv"
        for name, app, separator, table, columns, convert in cases:
            lines = zip(*([title, *cells.tolist()] for title, cells in table.items()), strict=True)
            path.write_text("\n".join(map(separator.join, lines)))
            plain = milliseconds(partial(plain_pass, path, separator, columns, convert))
            ours = milliseconds(partial(load, path, app))
            size, memory = path.stat().st_size / 1e6, peak_megabytes(path, app)
            row(name, f"{size:.0f} MB", f"{plain:.0f} ms", f"{ours:.0f} ms", f"{ours / plain:.2f}×", f"{memory:.0f} MB")


if __name__ == "__main__":
    main()
