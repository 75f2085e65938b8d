"""Follow smooth functions that are dear to evaluate, by evaluating some points and interpolating the rest."""

from collections.abc import Callable

import numpy as np

from explorer.stats.numerics.arrays import Array, Flags, Integers

_STENCIL = 6  # neighbours that a polynomial passes through
_FEW = 40  # A curve with no more points is evaluated whole, which costs less than a second round.
_FIRST = 21  # points of a longer curve that are evaluated before any is interpolated
_PER_GAP = 4  # Each round has a fixed cost, so it takes several points from each gap that is still unsure.
_SPREAD = np.sin(np.linspace(0, np.pi / 2, _FIRST)) ** 2  # They are closer at the ends, where curves bend most.


def followed(
    evaluate: Callable[[Integers, Array], Array],
    along: Array,
    curves: Integers,
    is_good: Callable[[Array, Array, Integers], Flags],
    *,
    monotone: bool = False,
) -> Array:
    """Return a value for each point, either evaluated or interpolated well enough.

    `curves` says which curve each point is on, and must not fall. Within a curve `along` must rise. `evaluate` is
    given the places of some points and a guess at their values, which is NaN at first. `is_good` is given
    interpolated values, estimates of their errors and their places, and says which will do.

    Each round judges all the interpolated points of a curve afresh, since a new value can reveal a bend nearby.
    """
    counts = np.bincount(curves)
    starts = counts.cumsum() - counts
    values, is_evaluated = np.full(len(along), np.nan), np.zeros(len(along), bool)
    wanted = _first_points(starts, counts)
    while len(wanted):
        values[wanted] = evaluate(wanted, values[wanted])
        is_evaluated[wanted] = True
        has_changed = np.bincount(curves[wanted], minlength=len(counts)) > 0
        known, others = np.flatnonzero(is_evaluated), np.flatnonzero(~is_evaluated & has_changed[curves])
        if not len(others):
            break
        gaps = is_evaluated.cumsum()[others]
        lowest, highest = known.searchsorted(starts), known.searchsorted(starts + counts) - _STENCIL
        stencils = (gaps - _STENCIL // 2).clip(lowest[curves[others]], highest[curves[others]])
        values[others], errors = _interpolated(along[others], along[known], values[known], stencils)
        if monotone:  # A point then lies between its neighbours, however the curve jumps nearby.
            neighbours = np.sort(values[known[[gaps - 1, gaps]]], axis=0)
            values[others] = values[others].clip(*neighbours)
            errors = np.fmin(errors, neighbours[1] - neighbours[0])
        is_unsure = ~is_good(values[others], errors, others)
        wanted = others[is_unsure][_some_of_each(gaps[is_unsure])]
    return values


def _first_points(starts: Integers, counts: Integers) -> Integers:
    is_first = np.repeat(counts <= _FEW, counts)
    is_long = counts > _FEW
    spare = np.outer(counts[is_long] - _FIRST, _SPREAD).round().astype(int)
    is_first[starts[is_long, None] + np.arange(_FIRST) + spare] = True
    return np.flatnonzero(is_first)


def _some_of_each(gaps: Integers) -> Flags:
    """Choose up to `_PER_GAP` evenly spaced members from each run of equal values."""
    starts = gaps.searchsorted(gaps)
    ranks, counts = np.arange(len(gaps)) - starts, gaps.searchsorted(gaps, "right") - starts
    stride = (_PER_GAP + 1) / (counts + 1)
    return (counts <= _PER_GAP) | (np.floor((ranks + 1.5) * stride) > np.floor((ranks + 0.5) * stride))


@np.errstate(all="ignore")
def _interpolated(at: Array, x: Array, y: Array, stencils: Integers) -> tuple[Array, Array]:
    """Evaluate Newton's polynomial through the known points from each of `stencils` on, and estimate its error.

    The last term is the error of a polynomial of one degree less. It can vanish by chance, so the term before it is
    added.
    """
    differences, product = y, np.ones(len(at))
    terms = [y[stencils]]
    for degree in range(1, _STENCIL):
        differences = np.diff(differences) / (x[degree:] - x[:-degree])
        product = product * (at - x[stencils + degree - 1])
        terms.append(differences[stencils] * product)
    return np.sum(terms, 0), abs(terms[-1]) + abs(terms[-2])
