"""Fitting a prior to judgements. Each fit is exact, or least squares on the CDF, or says why there is none."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np
import scipy

from explorer.base.errors import InputError
from explorer.base.formatting import number, percent
from explorer.stats.distributions.lognormal import LogNormal
from explorer.stats.distributions.parametric import Elicitable
from explorer.stats.numerics.search import peak, root

K = TypeVar("K", bound=Elicitable)
Range = tuple[float, float]
Point = tuple[float, float]  # a probability, and the value with that much below it

_UNREACHABLE = "No {} distribution within the limits fits these judgements: they are too narrow or too wide."


def fit_quantiles(kind: type[K], points: Iterable[Sequence[float]]) -> K:
    """Exact for two points; for more, least squares on the CDF."""
    inner = checked_points(kind.support, points)
    if len(inner) == 2:
        return _verified(_through_two(kind, *inner), inner)
    return _least_squares(kind, inner)


def fit_mode(kind: type[K], mode: float, bound: float, below: float) -> K:
    """The widest distribution with this mode and probability `below` under `bound`."""
    check_inside(kind.support, mode, ends=True)
    check_inside(kind.support, bound)
    logs = np.log(np.geomspace(min(1e-6, kind.strengths[0]), kind.strengths[1], 400))
    reached = kind.from_mode(mode, np.exp(logs)).cdf(bound)
    crossings = np.flatnonzero(np.diff(np.sign(reached - below)))
    if not len(crossings):
        side, sure, reach = ("below", below, reached) if mode < bound else ("above", 1 - below, 1 - reached)
        limit = f"more than {percent(reach.min())}" if sure <= reach.min() else f"less than {percent(reach.max())}"
        raise InputError(
            f"These judgements contradict each other: if {number(mode)} is the most likely value, a "
            f"{kind.name.lower()} distribution is {limit} sure of being {side} {number(bound)}, "
            f"not {percent(sure)}."
        )
    low, high = logs[crossings[0] : crossings[0] + 2]
    log_strength = root(lambda s: kind.from_mode(mode, math.exp(s)).cdf(bound) - below, low, high)
    return _verified(kind.from_mode(mode, math.exp(log_strength)), [(below, bound)])


def fit_interval(kind: type[K], low: float, high: float, mass: float) -> K:
    """The distribution of greatest entropy with `mass` between `low` and `high`."""
    if low >= high:
        raise InputError(f"The interval must run upwards, not from {number(low)} to {number(high)}.")
    for end in (low, high):
        check_inside(kind.support, end, ends=True)
    floor, ceiling = kind.support
    if (low, high) == (floor, ceiling):
        raise InputError(f"Every possible value lies from {number(low)} to {number(high)}: narrow the interval.")

    if kind is LogNormal and low == floor:
        raise InputError("On a log axis, an interval must start above 0.")

    def candidate(position: float) -> K:
        if low == floor or high == ceiling:
            point = (mass, high) if low == floor else (1 - mass, low)
            return kind.through(*point, math.exp(position))
        below = (1 - mass) / (1 + math.exp(-position))
        return _through_two(kind, (below, low), (below + mass, high))

    def entropy(position: float) -> float:
        fit = candidate(position)
        return fit.entropy if _usable(fit) and abs(fit.between(low, high) - mass) < 1e-7 else -1e9

    positions = np.linspace(-5, 16, 15).tolist() if low == floor or high == ceiling else [-18, -9, -4, 0, 4, 9, 18]
    with np.errstate(all="ignore"):
        best = int(np.argmax([entropy(position) for position in positions]))
        position = peak(entropy, positions[max(best - 1, 0)], positions[min(best + 1, len(positions) - 1)])
        if entropy(position) == -1e9:
            raise InputError(_UNREACHABLE.format(kind.name.lower()))
    if floor == low and ceiling == math.inf and best == 0:
        raise InputError("With that much left above the interval, no distribution is the widest: start it above 0.")
    return candidate(position)


def fit_mean_and_interval(kind: type[K], mean: float, low: float, high: float, mass: float) -> K:
    """The narrowest distribution with this mean and `mass` between `low` and `high`, which lie either side of it."""
    check_inside(kind.support, mean)
    floor, ceiling = kind.support
    # No distribution on a bounded range has a larger SD; elsewhere, this is far beyond what any interval implies.
    most = 0.999 * math.sqrt((mean - floor) * (ceiling - mean)) if math.isfinite(ceiling) else 1e3 * (high - low)

    def excess(log_sd: float) -> float:
        return kind.from_moments(mean, math.exp(log_sd)).between(low, high) - mass

    least = min(mean - low, high - mean, most) / 100
    for narrower, wider in pairwise(np.log(np.geomspace(least, most, 60)).tolist()):
        if excess(wider) < 0:
            return kind.from_moments(mean, math.exp(root(excess, narrower, wider)))
    raise InputError(
        f"These judgements contradict each other: with a mean of {number(mean)}, every {kind.name.lower()} "
        f"distribution has more than {percent(mass)} from {number(low)} to {number(high)}."
    )


def chip_points(edges: Sequence[float], chips: Sequence[float]) -> list[Point]:
    """The share of the chips below each bin edge."""
    shares = np.append(0, np.cumsum(chips)) / sum(chips)
    return list(zip(shares.tolist(), edges, strict=True))


def fit_chips(kind: type[K], edges: Sequence[float], chips: Sequence[float]) -> K:
    """Least squares through the cumulative shares, so the bins' widths play no part. It takes three bins in use."""
    used = np.flatnonzero(chips)
    return _least_squares(kind, chip_points(edges, chips)[used[0] + 1 : used[-1] + 1])


def fit_draws(kind: type[K], draws: np.ndarray) -> K:
    """The distribution with the draws' mean and SD."""
    if len(draws) < 2 or draws.min() == draws.max():
        raise InputError("A prior needs at least two different values to be fitted to.")
    for extreme in (draws.min(), draws.max()):
        check_inside(kind.support, float(extreme), ends=True)
    return kind.from_moments(float(draws.mean()), float(draws.std(ddof=1)))


def checked_points(support: Range, points: Iterable[Sequence[float]]) -> list[Point]:
    """In order, without the points at probability 0 or 1, which only mark extremes."""
    ordered = sorted({(p, x) for p, x in points})
    for (p, x), (next_p, next_x) in pairwise(ordered):
        if p == next_p or x >= next_x:
            raise InputError(
                f"These judgements contradict each other: {percent(p)} below {number(x)} and {percent(next_p)} "
                f"below {number(next_x)}. A larger probability needs a larger value."
            )
    for p, x in ordered:
        if not 0 <= p <= 1:
            raise InputError(f"A probability must be from 0 to 1, not {number(p)}.")
        check_inside(support, x, ends=p in (0, 1))
    inner = [(p, x) for p, x in ordered if 0 < p < 1]
    if len(inner) < 2:
        raise InputError("A fit needs at least two quantiles with probabilities strictly between 0 and 1.")
    return inner


def check_inside(support: Range, value: float, *, ends: bool = False) -> None:
    low, high = support
    if not (low <= value <= high if ends else low < value < high):
        allowed = f"above {number(low)}" if high == math.inf else f"between {number(low)} and {number(high)}"
        raise InputError(f"The value {number(value)} is impossible here: it must be {allowed}.")


def _through_two(kind: type[K], first: Point, second: Point) -> K:
    """Hold the first point, and narrow the distribution until it meets the second."""

    def excess(log_strength: float) -> float:
        fit = kind.through(*first, math.exp(log_strength))
        return float(fit.cdf(second[1])) - second[0] if _usable(fit) else -1.0

    with np.errstate(all="ignore"):
        low, high = map(math.log, kind.strengths)
        near = (-1.0, 5.0)  # where most judgements fall, which saves half the steps
        if excess(near[0]) < 0 < excess(near[1]):
            low, high = near
        return kind.through(*first, math.exp(root(excess, low, high, 1e-12)))


def _least_squares(kind: type[K], points: list[Point]) -> K:
    probabilities, values = np.array(points).T
    pairs = {(0, len(points) - 1), (0, len(points) // 2), (len(points) // 2, len(points) - 1)}
    middle = int(np.clip(np.searchsorted(probabilities, 0.5), 1, len(points) - 1))
    fits = []
    with np.errstate(all="ignore"):
        for first, second in sorted({*pairs, (middle - 1, middle)}):
            if probabilities[first] < probabilities[second]:
                fits.append(_polished(_through_two(kind, points[first], points[second]), probabilities, values))
    fits = [fit for fit in fits if _usable(fit)]
    if not fits:
        raise InputError(_UNREACHABLE.format(kind.name.lower()))
    return min(fits, key=lambda fit: np.square(fit.cdf(values) - probabilities).sum())


def _polished(start: K, probabilities: np.ndarray, values: np.ndarray) -> K:
    """Search over the CDF at an anchor and the log strength, which stay well scaled for rare events."""
    if not _usable(start):
        return start
    anchor = float(values[np.argmin(abs(start.cdf(values) - 0.5))])
    at_anchor = float(np.clip(start.cdf(anchor), 1e-9, 1 - 1e-9))
    low, high = np.log(start.strengths)

    def build(position: np.ndarray) -> K:
        return start.through(scipy.special.expit(position[0]), anchor, np.exp(np.clip(position[1], low, high)))

    first = [scipy.special.logit(at_anchor), math.log(start.strength_at(anchor))]
    found = scipy.optimize.least_squares(
        lambda position: np.nan_to_num(build(position).cdf(values)) - probabilities,
        first,
        method="lm",
        xtol=1e-12,
        ftol=1e-14,
        max_nfev=200,
    )
    return build(found.x)


def _usable(fit: Elicitable) -> bool:
    return fit.proper and all(abs(float(value)) < 1e100 for value in fit.parameters.values())


def _verified(fit: K, points: list[Point]) -> K:
    if not _usable(fit) or any(not abs(fit.cdf(x) - p) <= 1e-6 * min(p, 1 - p) for p, x in points):
        raise InputError(_UNREACHABLE.format(fit.name.lower()))
    return fit
