"""The files of MARK, PRESENCE, Stan and CODA, which have rules of their own."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

import numpy as np

from explorer.datafiles.choices import Question, named_rows
from explorer.datafiles.grid import Grid, in_runs
from explorer.datafiles.numbers import numbers_of
from explorer.datafiles.table import Table

_MARK_COMMENT = re.compile(r"/\*.*?(\*/|\Z)", re.DOTALL)
_MARK_STATEMENT = r"\s*[01.]{2,}(\s+-?[0-9.]+)+\s*;"
_MARK_FILE = re.compile(rf"{_MARK_STATEMENT}({_MARK_STATEMENT}|[ \t]*(\n|$))")
_MOST_PRESENCE_SITES = 100_000
_MOST_CODA_RUNS = 50  # that are offered
_STAN_HEADER = re.compile(r"\nlp__(?=\n)")
_STAN_WARM_UP_END = re.compile(r"\n# adaptation terminated")
_STAN_VARIATIONAL = re.compile(r"\n# *(method *= *variational|stepsize adaptation complete)")


def read_mark(head: list[str], lines: Callable[[], Iterator[str]]) -> Grid | None:
    """Read statements of a history, its frequency in each group and any covariates. Each ends at a semicolon."""
    if not _MARK_FILE.match(_MARK_COMMENT.sub(" ", "".join(head))):
        return None
    text = _MARK_COMMENT.sub(" ", "".join(lines()))
    text = re.sub(r"(?<!\S)-(?=[0-9]+\b)", "", text)  # A negative frequency says that the animals were not released.
    grid = Grid(in_runs(map(str.split, text.split(";"))), " ")
    grid.names = ["history", "frequency"] if grid.width == 2 else ["history"]
    return grid


def read_presence(head: list[str], lines: Callable[[], Iterator[str]]) -> Grid | None:
    """Read the numbers of sites and surveys, then a row for each site with perhaps its frequency."""
    sizes = re.fullmatch(r"\s*([1-9][0-9]*)\s+([1-9][0-9]*)\s*", head[0])
    if not sizes or (sites := int(sizes[1])) > _MOST_PRESENCE_SITES:
        return None
    surveys = int(sizes[2])
    *rows, after = [line.split() for line in islice(chain(lines(), [""]), sites + 2)]
    widths = {len(row) for row in rows[1:]}
    if len(rows) <= sites or widths not in ({surveys}, {surveys + 1}) or len(after) > 1 or not (after or widths != {2}):
        return None
    names = [*(f"survey {place + 1}" for place in range(surveys)), "frequency"]
    histories = (["" if cell in ("-", ".") else cell for cell in row] for row in rows[1:])
    covariates = f"the covariates from row {sites + 2}" if after else ""
    return Grid(in_runs(chain([[""]], histories)), "\t", names, covariates)


def keep_only_draws(table: Table) -> None:
    """Leave out what a sampler's output holds beside its draws, and give a CODA file's values their role."""
    if any(column.name == "lp__" for column in table.columns):
        if not table.choices.draws:
            answers = {"Fit a prior to its draws": {"draws": True, "studies": False}}
            raise Question("This is Stan's output, which holds draws of parameters and not observations.", answers)
        _keep_stan_draws(table)
    elif table.choices.draws and table.header is None and len(table.filled) == 2 and table.filled[0].is_whole:
        _check_one_coda_run(table)
        table.filled[1].role = "" if table.choices.columns else "columns"


def _keep_stan_draws(table: Table) -> None:
    """Chains that were joined into one file each have a header, and each can have its warm-up."""
    grid = table.grid
    headers = np.array(list(grid.find(0, _STAN_HEADER, ["lp__"])), int)
    table.leave_out(headers, "header")
    for end in grid.find(0, _STAN_WARM_UP_END, ["# adaptation"]):
        table.leave_out(range(headers[headers < end].max(initial=0), end), "warm-up")
    if any(True for _ in grid.find(0, _STAN_VARIATIONAL, ["#"])):
        firsts = np.searchsorted(table.rows, headers)
        table.leave_out(table.rows[firsts[firsts < len(table.rows)]], "mean of the approximation")


def _check_one_coda_run(table: Table) -> None:
    """CODA lists one parameter after another. Within each, the iteration rises in equal steps."""
    steps = np.diff(numbers_of(table, table.filled[0]))
    # The jump to a new run differs from the steps on both sides of it.
    starts = (np.flatnonzero((steps[1:-1] != steps[:-2]) & (steps[1:-1] != steps[2:])) + 2).tolist()
    if starts and not table.choices.rows:
        runs = np.split(table.rows, starts[:_MOST_CODA_RUNS])[:_MOST_CODA_RUNS]
        answers = {f"Only {named_rows(run)}": {"rows": f"{run[0] + 1}-{run[-1] + 1}"} for run in runs}
        answers["All are draws of one parameter"] = {"rows": "1-"}
        message = f"The iterations start afresh at row {runs[1][0] + 1}, so the file may hold several parameters."
        raise Question(f"{message} CODA's index file says which rows each has.", answers)
