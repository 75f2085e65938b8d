"""Follow smooth functions that are dear to evaluate, by evaluating some points and interpolating the rest."""

from collections.abc import Callable

import numpy as np

from explorer.stats.numerics.arrays import Array, Flags, Integers

_STENCIL = 6  # neighbours that a polynomial passes through
_FIRST = 17  # points of each curve that are evaluated before any is interpolated
_FEW = 28  # A curve with no more points is evaluated whole, which spares a round.
_PER_GAP = 4  # Each round has a fixed cost, so it takes several points from each gap that is still unsure.
_SPREAD = np.sin(np.linspace(0, np.pi / 2, _FIRST)) ** 2  # closer at the ends, where curves bend most


def followed(
    evaluate: Callable[[Integers, Array], Array],
    along: Array,
    curves: Integers,
    is_good: Callable[[Array, Array, Integers], Flags],
) -> Array:
    """Return a value for each point, either evaluated or interpolated well enough.

    `curves` says which curve each point is on, and must not fall. Within a curve `along` must rise. `evaluate` is
    given the places of some points and a guess at their values, which is NaN at first. `is_good` is given
    interpolated values, estimates of their errors and their places, and says which will do.
    """
    starts, stops = curves.searchsorted(curves), curves.searchsorted(curves, "right")
    values, is_evaluated = np.full(len(along), np.nan), np.zeros(len(along), bool)
    wanted, unsure = _first_points(starts, stops), np.arange(len(along))
    while len(wanted):
        values[wanted] = evaluate(wanted, values[wanted])
        is_evaluated[wanted] = True
        unsure, known = unsure[~is_evaluated[unsure]], np.flatnonzero(is_evaluated)
        if not len(unsure):
            break
        gaps = known.searchsorted(unsure)
        firsts = np.clip(
            gaps - _STENCIL // 2, known.searchsorted(starts[unsure]), known.searchsorted(stops[unsure]) - _STENCIL
        )
        values[unsure], errors = _interpolated(along[unsure], along[known], values[known], firsts)
        is_unsure = ~is_good(values[unsure], errors, unsure)
        unsure, gaps = unsure[is_unsure], gaps[is_unsure]
        wanted = unsure[_some_of_each(gaps)]
    return values


def _first_points(starts: Integers, stops: Integers) -> Integers:
    is_first = stops - starts <= _FEW
    heads = np.unique(starts[~is_first])
    for order, share in enumerate(_SPREAD):
        # Adding `order` keeps the points distinct.
        is_first[heads + order + np.round(share * (stops[heads] - heads - _FIRST)).astype(int)] = True
    return np.flatnonzero(is_first)


def _some_of_each(gaps: Integers) -> Flags:
    """Choose up to `_PER_GAP` evenly spaced members from each run of equal values."""
    starts = gaps.searchsorted(gaps)
    ranks, counts = np.arange(len(gaps)) - starts, gaps.searchsorted(gaps, "right") - starts
    stride = (_PER_GAP + 1) / (counts + 1)
    return (counts <= _PER_GAP) | (np.floor((ranks + 1.5) * stride) > np.floor((ranks + 0.5) * stride))


@np.errstate(all="ignore")
def _interpolated(at: Array, x: Array, y: Array, firsts: Integers) -> tuple[Array, Array]:
    """Evaluate Newton's polynomial through the known points from each of `firsts` on, and estimate its error.

    The last term is the error of a polynomial of one degree less. It can vanish by chance, so a share of the term
    before it is added.
    """
    differences, product = y, np.ones(len(at))
    terms = [y[firsts]]
    for degree in range(1, _STENCIL):
        differences = np.diff(differences) / (x[degree:] - x[:-degree])
        product = product * (at - x[firsts + degree - 1])
        terms.append(differences[firsts] * product)
    return np.sum(terms, 0), abs(terms[-1]) + abs(terms[-2]) / 16
