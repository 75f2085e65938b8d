"""Gibbs: the sampler's path over the joint posterior, its traces, and its marginals against the exact ones."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import counted, number
from explorer.base.keys import Key, Number
from explorer.charts.axis import Axis
from explorer.charts.chart import Bars, Chart, Dot, Line, Mark
from explorer.charts.steady import Steady
from explorer.families.data_keys import SAMPLE_SD
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import scenario_action
from explorer.scenario.family_keys import PRIOR, TOTALS
from explorer.scenario.given import names
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.gibbs import IndependentPriors, JointPrior, UnknownBoth
from explorer.stats.numerics.arrays import Array
from explorer.stats.updating import has_closed_form
from explorer.views import panels
from explorer.views.contours import contours, name_tag
from explorer.views.controls import Controls, section
from explorer.views.prior_panel import prior_section
from explorer.views.sheet import Block, Notes, Row, Sheet, Table
from explorer.views.view import View
from explorer.views.widgets import Button, Hint, Widget, row

_PATH_SHOWN = 60
_TRACE_SHOWN = 500
_MOST_COMPONENTS = 6
_LEAST_SD = 1e-9
_QUANTILES = np.array([0.025, 0.5, 0.975])


def problem(scenario: Scenario) -> UnknownBoth:
    group = scenario.group
    if group.entered.size < 2:
        raise InputError(
            "With both the mean and the SD unknown, the data need at least 2 observations (n). Set them under Data."
        )
    if scenario[SAMPLE_SD] < _LEAST_SD:
        raise InputError(f"The measurements must differ, with a sample SD of at least {number(_LEAST_SD)}.")
    data, precision_model = group.entered, scenario.family.precision_model
    sample = data.size, data.result, scenario[SAMPLE_SD]
    if not precision_model:
        if group.prior.active.is_mixture:
            raise InputError("The sampler takes a single normal-gamma prior. Reduce the mixture to one distribution.")
        return JointPrior(*sample, Joint(group.posterior).parts[0][1])
    if not has_closed_form(group.prior, scenario.model):
        raise InputError(
            "Gibbs sampling draws from conjugate updates, so it needs a normal prior or a mixture of them."
        )
    if len(group.prior.components) > _MOST_COMPONENTS:
        raise InputError(f"The sampler takes a mixture of up to {_MOST_COMPONENTS}. Reduce it to one distribution.")
    # Any other prior would presume the user's units, so an empty box is the reference prior's 0.
    shape, rate = (0 if scenario.lacks(key) else scenario[key] for key in k.PRECISION_PRIOR)
    prior = Gamma(shape=shape, rate=rate)
    return IndependentPriors(*sample, scenario.model, precision_model, group.prior, prior)


def show(scenario: Scenario, steady: Steady) -> Sheet:
    model, draws = problem(scenario), int(scenario[k.DRAWS])
    path = model.sample(draws, int(scenario[k.SEED]))
    means, sds = path[:, 0], path[:, 1] ** -0.5
    left, right = model.mean_marginal.quantile(np.array([0.003, 0.997]))
    bottom, top = model.sd_quantile(np.array([0.0005, 0.993]))
    x, y = steady.axis("Mean, μ", left, right), steady.axis("SD, σ", bottom, top, (0, np.inf))
    across, up = np.linspace(x.low, x.high, 70), np.linspace(max(y.low, y.high * 1e-6), y.high, 70)
    rings = contours(across, up, model.joint_density(across, up), "posterior", "thin-dashed")
    marks: list[Mark] = [
        *rings,
        *name_tag(rings, x, y, "Exact posterior"),
        Line(np.clip(means[-_PATH_SHOWN:], *_around(x)), sds[-_PATH_SHOWN:], "prior", "thin"),
        Dot(means[-1], sds[-1], "prior", "The sampler"),
    ]
    kept = {"mean": means[2::2], "sd": sds[2::2]}
    exact = {"mean": model.mean_marginal.quantile(_QUANTILES), "sd": model.sd_quantile(_QUANTILES)}
    charts = [
        Chart("Density chart: the sampler's path over contours of the joint posterior", x, y, marks),
        _trace(x, kept["mean"]),
        _marginal(x, kept["mean"], across, model.mean_marginal.pdf(across)),
        _trace(y, kept["sd"]),
        _marginal(y, kept["sd"], up, model.sd_density(up)),
    ]
    rows = []
    for name, axis in (("mean", x), ("sd", y)):
        sampled = _figures(np.quantile(kept[name], _QUANTILES)) if draws >= 2 else ["No sweep yet"]
        rows.append(Row([axis.label, *_figures(exact[name]), *sampled]))
    headings = ["Parameter", "Exact median", "Exact 95% interval", "Sampled median", "Sampled 95% interval"]
    blocks: list[Block] = [Table("Sampled against exact", headings, rows), _NOTES]
    numbers = {name: column.tolist() for name, column in kept.items()}
    answers = {
        f"exact_{name}_{figure}": value
        for name, values in exact.items()
        for figure, value in zip(("low", "median", "high"), values.tolist(), strict=True)
    }
    return Sheet(charts, _sentence(model, path), blocks, numbers, answers)


def _around(axis: Axis) -> tuple[float, float]:
    return 2 * axis.low - axis.high, 2 * axis.high - axis.low


def _figures(quantiles: Array) -> list[str]:
    low, median, high = (number(value, spread=quantiles[2] - quantiles[0]) for value in quantiles)
    return [median, f"{low} to {high}"]


def _sentence(model: UnknownBoth, path: Array) -> str:
    draws, (mean, precision) = len(path) - 1, path[-1]
    if not draws:
        return "The sampler starts from a guess. Step to draw a mean, as if the guessed SD were known."
    if draws % 2:
        drawn = f"holds σ at {number(precision**-0.5)} and takes μ = {number(mean)} from {model.mean_given(precision)}"
    else:
        drawn = f"holds μ at {number(mean)} and takes 1/σ² = {number(precision)} from {model.precision_given(mean)}"
    return f"Draw {draws:,} {drawn}. That makes {counted(draws // 2, 'full sweeps')}."


def _trace(axis: Axis, values: Array) -> Chart:
    sweeps = np.arange(1.0, len(values) + 1)[-_TRACE_SHOWN:]
    x = Axis("Sweep", max(len(values) - _TRACE_SHOWN, 0), max(len(values), 10), whole=True)
    return Chart(f"Trace of the {axis.label}", x, axis, [Line(sweeps, values[-_TRACE_SHOWN:], "prior", "thin")])


def _marginal(axis: Axis, values: Array, points: Array, exact: Array) -> Chart:
    edges = np.linspace(axis.low, axis.high, 13 if len(values) < 200 else 31)
    heights = np.histogram(values, edges)[0] / max(len(values), 1) / (edges[1] - edges[0])
    marks: list[Mark] = [
        Bars(edges, heights, "prior", "Draws" * bool(len(values))),
        Line(points, exact, "posterior", "dashed", "Exact"),
    ]
    y = Steady().axis("Density", 0, 1.1 * max(exact.max(), heights.max()))
    return Chart(f"Histogram of the draws of the {axis.label}, against its exact density", axis, y, marks)


_NOTES = Notes(
    "Notes",
    (
        "Each draw is one of the conjugate updates: Normal with the SD held fixed, then Precision with the mean held.",
        "The contours hold about 50%, 80% and 95% of the joint posterior. Exact means without sampling.",
    ),
)


@scenario_action("draw", reads=PRIOR | TOTALS | names(*k.SAMPLER, k.SEED), changes=names(k.DRAWS))
def _draw(scenario: Scenario, count: str) -> Scenario:
    """That many more; with no count, none at all."""
    if k.DRAWS.name not in scenario.keys:
        raise InputError("This app has no sampler.")
    return scenario.changed({k.DRAWS: scenario[k.DRAWS] + k.DRAWS.read(count) if count else 0})


def _totals(scenario: Scenario) -> Sequence[Number]:
    return scenario.family.data.size, scenario.family.data.result, SAMPLE_SD


def _prior_on_own_scale(scenario: Scenario, _: bool) -> Sequence[Key[Any]]:
    """With a free SD, a prior that is far from the data would not only pull the mean but also inflate the SD."""
    group = scenario.group
    has_no_prior = group.has_opening_prior and group.lacks_prior
    is_wanted = scenario.family.precision_model and has_no_prior and scenario.family.data.result in group
    return group.form.keys if is_wanted else ()


def _controls(controls: Controls) -> list[Widget | None]:
    of_precision = map(controls.slider, k.PRECISION_PRIOR)
    return [
        section(
            "sampler",
            "Sampler",
            row(
                Button("Step", _draw.order(1), "primary", repeats=True),
                panels.play_button(controls, _draw.order(1)),
                Button("Run 2,000", _draw.order(2000)),
            ),
            row(Button("Start again", _draw.order()), controls.box(k.SEED)),
        ),
        prior_section(controls),
        section(
            "precision",
            "Prior on the precision",
            *of_precision,
            Hint("With both left empty, the precision has the reference prior, which suits any units."),
        )
        if controls.scenario.family.precision_model
        else None,
        section("sample", "Data", *map(controls.slider, _totals(controls.scenario))),
    ]


GIBBS = View(
    tab="gibbs", controls=_controls, sheet=show, needs=_totals, may_use=_prior_on_own_scale, rests_on_data=False
)
