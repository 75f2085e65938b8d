"""Everyone's prior on one chart, which no one person can squash."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.base.formatting import counted
from explorer.base.sharing import shared
from explorer.charts.axis import Axis
from explorer.charts.chart import Bundle, Chart
from explorer.charts.density import HEADROOM, Curve, bundle, density_lines, value_axis
from explorer.charts.steady import Steady
from explorer.classroom.room import Question
from explorer.classroom.scores import Outcome, published_outcome
from explorer.scenario import link_keys as k
from explorer.scenario.ranges import natural_range
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.numerics.arrays import Array
from explorer.stats.scales import Scale
from explorer.stats.updating import HOPELESS
from explorer.views import wording

CURVES_ON_A_PHONE = 25
_LONGEST_TITLE = 45


class ClassChart(NamedTuple):
    whole: Chart
    for_phones: Chart  # with fewer faint curves, so that it is light enough to send to the whole hall at once


def class_chart(question: Question, before: Question | None, found: Outcome | None, steady: Steady) -> ClassChart:
    scenario, scale = question.scenario, question.scenario.subject.scale
    pool = _seen(question, question.pool)
    posterior = _seen(question, found.posterior) if found else None
    curves = [Curve(pool, "prior", "solid", "Pool")]
    if before and before.entries:
        curves.insert(0, Curve(scale.view(before.pool), "ink", "thin", f"Round {before.round}"))
    likelihood = scale.view(scenario.group.analysis.with_data(found.data).likelihood(scale)) if found else None
    if posterior and likelihood:
        curves.insert(0, Curve(likelihood, "likelihood", "broad", "Likelihood"))
        curves.append(Curve(posterior, "posterior", "dashed", "Pool's posterior"))
    is_titled = scenario[k.NAME] or len(question.text) > _LONGEST_TITLE or not scenario.subject.scale.is_natural
    x = value_axis(
        wording.axis_title(scenario, scale) if is_titled else question.text,
        [likelihood] if likelihood and likelihood.proper else [],
        scenario.model.support,
        steady,
        zoomed=natural_range(scenario.group) is not None,
        also=[*_in_sight(question), *(_in_sight(before) if before and before.entries else ())],
        log=scenario.model.is_ratio,
    )

    faint = max(0.6 - len(question.entries) / 400, 0.3)
    crowd = [bundle(pool.stack, x, "prior", 0.7 * faint if found else faint)]
    crowd += [bundle(posterior.stack, x, "posterior", faint)] if posterior else []
    # One very sure person must not flatten everyone else, by their own curve or by their spike in the pool.
    peaks = crowd[-1].y[:, 1:-1].max(1)
    usual = min(float(np.quantile(peaks, 0.75, method="lower")), 1e100)
    lines, y = density_lines(curves, x, steady if pool.has_atoms else Steady(), min(peaks.max(), 2 * usual))
    if not pool.has_atoms:
        most = HEADROOM * max(4 * usual, curves[0].shape(x).top if found else 0)
        y = replace(y, high=steady.limits(y.label, 0, min(y.high, most or y.high))[1])

    def with_curves_of(people: slice) -> Chart:
        discrete = [prior.atoms for _, prior in pool.components[people] if prior.has_atoms]
        stems = [Bundle(np.outer(at, (1, 1)), np.outer(chances, (0, 1)), "prior", faint) for at, chances in discrete]
        hairs = [replace(each, x=each.x[people], y=y.per * each.y[people]) for each in crowd]
        description = f"Density chart: {counted(len(question.entries), 'priors')} and their pool"
        return Chart(description, x, y, [*stems, *hairs, *lines])

    every = math.ceil(len(question.entries) / CURVES_ON_A_PHONE)
    return ClassChart(with_curves_of(slice(None)), with_curves_of(slice(None, None, every)))


def students_chart(question: Question, before: Question | None, own: int | None) -> Chart:
    chart, found = published_chart(question, before).for_phones, published_outcome(question)
    if own is None:
        return chart
    scale = question.scenario.subject.scale
    curves = [Curve(scale.view(question.pool.components[own][1]), "ink", "solid", "Your prior")]
    if found and found.log_marginals[own] > HOPELESS:
        curves.append(Curve(scale.view(found.posterior.components[own][1]), "three", "dashed", "Your posterior"))
    lines, _ = density_lines(curves, chart.x, Steady(), on=chart.y)
    own_tops = (
        line.stems.y.max(initial=0) if line.stems else chart.y.per * curve.shape(chart.x).top
        for curve, line in zip(curves, lines, strict=True)
    )
    top = min(max(chart.y.high, *(HEADROOM * each for each in own_tops)), 3 * chart.y.high)
    return replace(chart, y=replace(chart.y, high=top), marks=[*chart.marks, *lines])


def off_the_chart(question: Question, x: Axis) -> int:
    lows, highs = _ends(question.pool, question.scenario.subject.scale)
    return int(((highs < x.low) | (lows > x.high)).sum())


@shared(most=8)
def published_chart(question: Question, before: Question | None) -> ClassChart:
    return class_chart(question, before, published_outcome(question), Steady())


@shared(most=32)
def _ends(pool: Mixture, scale: Scale) -> Array:
    """On a scale that turns the order round, the upper tail is heavy, so more of it is left out."""
    tails = np.array([[0.995], [0.03]] if scale.falling else [[0.005], [0.995]])
    return scale.points(pool.stack.quantile(tails)).clip(-1e100, 1e100)


def _seen(question: Question, mixture: Mixture) -> Mixture:
    """Return everyone's distributions on the scale that the question was asked on."""
    seen = question.scenario.subject.scale.view(mixture)
    assert isinstance(seen, Mixture)
    return seen


def _in_sight(question: Question) -> list[float]:
    """The question's range, most people's priors, and whatever else is near those."""
    group = question.scenario.group
    lows, highs = ends = _ends(question.pool, group.subject.scale)
    core = sorted(map(group.subject.scale.point, natural_range(group) or ()))
    margin = 0.5 if core else 2
    if len(lows) > 2:
        core += [float(np.quantile(lows, 0.25, method="higher")), float(np.quantile(highs, 0.75, method="lower"))]
    low, high = (min(core), max(core)) if core else (lows.min(), highs.max())
    near = (ends >= low - margin * (high - low)) & (ends <= high + margin * (high - low))
    spare = ((high - low) or abs(low) or 1) / 20 * question.pool.has_atoms
    return [low - spare, high + spare, *ends[near].tolist()]
