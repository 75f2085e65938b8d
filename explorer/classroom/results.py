"""A revealed room: everyone's prior, their pool, and who predicted the data best."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from explorer.base.formatting import counted, number, percent, rounded
from explorer.charts.chart import Bundle, Chart, Mark
from explorer.charts.density import Curve, bundle, density_lines, value_axis
from explorer.charts.steady import Steady
from explorer.classroom.room import Room
from explorer.exports.tables import csv_text
from explorer.families.notation import written
from explorer.scenario import link_keys as k
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.model import Data
from explorer.stats.numerics.arrays import Array, Integers
from explorer.stats.updating import HOPELESS, updated_mixture
from explorer.views import wording
from explorer.views.sheet import Notes, Row, Sheet, Table

_LISTED = 10
_LONGEST_TITLE = 45
_CURVES_ON_A_PHONE = 25
_NOBODY = Sheet(sentence="Nobody submitted a prior.")


@dataclass(frozen=True)
class Outcome:
    """In the pool's posterior, each weight is in proportion to how well that prior predicted the data."""

    posterior: Mixture
    log_marginals: Array
    ranks: Integers  # from 1; equal priors share one


@lru_cache(maxsize=16)
def outcome(room: Room, data: Data) -> Outcome | None:
    model = room.scenario.model
    if not model.observed(data):
        return None
    posterior, logs = updated_mixture(room.pool, model, data)
    return Outcome(posterior, logs, np.searchsorted(np.sort(-logs), -logs) + 1) if posterior.proper else None


@lru_cache(maxsize=32)
def _means(mixture: Mixture) -> Array:
    """The median stands in for one that does not exist."""
    means = mixture.means
    return means if np.isfinite(means).all() else np.where(np.isfinite(means), means, mixture.stack.quantile(0.5))


def for_lecturer(room: Room, steady: Steady) -> Sheet:
    if not room.entries:
        return _NOBODY
    data = room.scenario.data
    found, chart = outcome(room, data), _class_chart(room, data, steady, len(room.entries))
    return Sheet([chart], _sentence(room, data, found, None), [_table(room, found, None), _notes(room)])


def preview(room: Room, data: Data, steady: Steady) -> Sheet:
    """The curves for data that are not published. They may be half entered, so nobody is ranked."""
    if not room.entries or not (found := outcome(room, data)):
        return for_lecturer(room, steady)
    sentence = (
        f"Preview: after {room.scenario.describe(data)} the class's means would be "
        f"{_extent(_means(found.posterior))}. Publish the data to see who predicted them best."
    )
    return Sheet(
        [_class_chart(room, data, steady, len(room.entries))], sentence, [_table(room, None, None), _notes(room)]
    )


def for_student(room: Room, own: int | None) -> Sheet:
    if not room.entries:
        return _NOBODY
    data = room.scenario.data
    found = outcome(room, data)
    chart = _with_own(_students_chart(room), room, found, own)
    return Sheet([chart], _sentence(room, data, found, own), [_table(room, found, own), _notes(room)])


def as_csv(room: Room) -> str:
    scenario = room.scenario
    names, found = (scenario.model.kind.parameter_names, outcome(room, scenario.data) if room.entries else None)
    figures = list(dict.fromkeys((*names, "mean", "sd")))
    headings = ["nickname", *(f"prior_{name}" for name in figures)]
    columns: list[list[Any]] = [room.names, *_columns(room, room.pool, figures)] if room.entries else []
    if found:
        given = scenario.family.data.values(scenario.data)
        headings += [*given, *(f"posterior_{name}" for name in figures)]
        headings += ["log_marginal_likelihood", "rank"]
        columns += [
            *([value] * len(room.entries) for value in given.values()),
            *_columns(room, found.posterior, figures),
        ]
        for column in columns[-len(figures) :]:
            for place in np.flatnonzero(found.log_marginals <= HOPELESS):
                column[place] = ""
        columns += [found.log_marginals.tolist(), found.ranks.tolist()]
    headings, columns = (
        [*headings, "prior"],
        [*columns, [written(room.prior_at(place)) for place in range(len(room.entries))]],
    )
    rows = (
        [cell if isinstance(cell, str) else _tidy(cell) if math.isfinite(cell) else "" for cell in row]
        for row in zip(*columns, strict=True)
    )
    return csv_text([headings, *rows])


def _tidy(value: float) -> float:
    return int(value) if abs(value) < 1e15 and value == int(value) else rounded(value, 14)


def _columns(room: Room, mixture: Mixture, figures: list[str]) -> list[list[float | str]]:
    """A cell is empty where that person's distribution has no such figure."""
    own = room.scenario.model.is_conjugate
    rows = [
        {**(part.parameters if own(part) else {}), "mean": part.mean, "sd": part.sd} for _, part in mixture.components
    ]
    values = [[float(row.get(name, math.nan)) for row in rows] for name in figures]
    return [[value if math.isfinite(value) else "" for value in column] for column in values]


def _class_chart(room: Room, data: Data, steady: Steady, most_curves: int) -> Chart:
    pool, found = room.pool, outcome(room, data)
    curves = [Curve(pool, "prior", "solid", "Pool")]
    if found:
        curves.insert(0, Curve(room.scenario.group.with_data(data).likelihood(), "likelihood", "broad", "Likelihood"))
        curves.append(Curve(found.posterior, "posterior", "dashed", "Pool's posterior"))
    titled = room.scenario[k.NAME] or len(room.question) > _LONGEST_TITLE
    x = value_axis(
        wording.axis_title(room.scenario) if titled else room.question,
        (c.distribution for c in curves if c.distribution.proper),
        room.scenario.model.support,
        steady,
    )

    faint = max(0.6 - len(room.entries) / 400, 0.3)
    crowd = [bundle(pool.stack, x, "prior", 0.7 * faint if found else faint)]
    crowd += [bundle(found.posterior.stack, x, "posterior", faint)] if found else []
    # One very sure person must not flatten everyone else.
    peaks = crowd[-1].y[:, 1:-1].max(1)
    lines, y = density_lines(curves, x, steady, min(peaks.max(), 2 * np.quantile(peaks, 0.75), 1e100))
    every = math.ceil(len(room.entries) / most_curves)
    marks: list[Mark] = [*(replace(each, x=each.x[::every], y=y.per * each.y[::every]) for each in crowd), *lines]
    discrete = [prior.atoms for _, prior in pool.components[::every] if prior.has_atoms]
    marks[:0] = [Bundle(np.outer(at, (1, 1)), np.outer(chances, (0, 1)), "prior", faint) for at, chances in discrete]
    return Chart(f"Density chart: {counted(len(room.entries), 'priors')} and their pool", x, y, marks)


@lru_cache(maxsize=16)
def _students_chart(room: Room) -> Chart:
    """The same for everyone, and light enough to send to every phone in the hall at once."""
    return _class_chart(room, room.scenario.data, Steady(), _CURVES_ON_A_PHONE)


def _with_own(chart: Chart, room: Room, found: Outcome | None, own: int | None) -> Chart:
    if own is None:
        return chart
    curves = [Curve(room.pool.components[own][1], "ink", "solid", "Your prior")]
    if found and found.log_marginals[own] > HOPELESS:
        curves.append(Curve(found.posterior.components[own][1], "three", "dashed", "Your posterior"))
    lines, y = density_lines(curves, chart.x, Steady(), on=chart.y if room.pool.has_atoms else None)
    own_tops = (
        line.stems.y.max(initial=0) if line.stems else chart.y.per * curve.shape(chart.x).top
        for curve, line in zip(curves, lines, strict=True)
    )
    top = max(y.high, chart.y.high, *(1.1 * each for each in own_tops))
    return replace(chart, y=replace(chart.y, high=top), marks=[*chart.marks, *lines])


def _sentence(room: Room, data: Data, found: Outcome | None, own: int | None) -> str:
    means = _means(room.pool)
    if not found:
        text = (
            f"The pool of {counted(len(means), 'priors')} has mean {number(room.scenario.model.centre(room.pool), 3)}; "
        )
        text += f"their own means are {_extent(means)}."
        text += " None of them gave the data any chance." * room.scenario.model.observed(data)
        return text + (f" Yours is {number(means[own], 3)}." if own is not None else "")
    after, best = _means(found.posterior), np.flatnonzero(found.ranks == 1)
    winners = room.names[best[0]]
    if len(best) > 1:
        winners += f" and {counted(len(best) - 1, 'others')}"
    text = (
        f"The class's means were {_extent(means)}. After {room.scenario.describe(data)} they are "
        f"{_extent(after)}. {winners} predicted the data best."
    )
    return text + (f" You are number {found.ranks[own]} of {len(means)}." if own is not None else "")


def _extent(means: Array) -> str:
    low, high = (number(end, 3, spread=np.ptp(means) * 10) for end in (means.min(), means.max()))
    return f"all {low}" if low == high else f"{low} to {high}"


def _table(room: Room, found: Outcome | None, own: int | None) -> Table:
    order = np.argsort(found.ranks, kind="stable") if found else np.arange(len(room.entries))
    rows = []
    for place in dict.fromkeys([*order[:_LISTED].tolist(), *([] if own is None else [own])]):
        prior = room.pool.components[place][1]
        cells = [
            f"{room.names[place]} (you)" if place == own else room.names[place],
            str(prior),
            number(_means(room.pool)[place]),
        ]
        if found:
            share = found.posterior.weights[place]
            cells[0] = f"{found.ranks[place]}. {cells[0]}"
            is_out = found.log_marginals[place] <= HOPELESS
            cells += (
                ["ruled out", "0%"] if is_out else [number(_means(found.posterior)[place]), percent(max(share, 1e-9))]
            )
        rows.append(Row(cells))
    mean = f"mean{wording.of_parameter(room.scenario)}"
    headings = ["Who", "Prior", f"Prior {mean}", *([f"Posterior {mean}", "Weight in the pool"] if found else [])]
    more = f": the first {_LISTED} of {len(order)}" if len(order) > _LISTED else ""
    return Table(("Best predictions" if found else "Priors") + more, headings, rows)


def _notes(room: Room) -> Notes:
    notes = (
        "Each faint curve is one person's; students see up to 25 of them. The pool is the average of all.",
        "A prior predicts well when it gave the data a high probability (its marginal likelihood). "
        "That takes being near the truth, and being bold.",
    )
    stems = (
        "Stems are the probabilities of single values. Beside them, a curve gives the probability of a short stretch."
    )
    return Notes("Notes", (*notes, stems) if room.pool.has_atoms else notes)
