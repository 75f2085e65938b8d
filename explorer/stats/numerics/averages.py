"""The averages of figures over distributions that are known by their cumulative probabilities."""

from collections.abc import Callable, Sequence

import numpy as np

from explorer.base.errors import InputError
from explorer.stats.numerics.arrays import Array, Integers
from explorer.stats.numerics.quadrature import BEYOND_REACH

_PARTS = 4  # into which a panel is cut
_MOST_CUT = 500  # panels of one distribution in one round; only rounding noise asks for more
_MOST_ROUNDS = 12  # By then a panel is 1e-7 of its first width, so even a jump within it is of no account.
_ROUGH = 5e-4  # This tolerance leaves an error of under a pixel on a chart.
_FAR = 50  # tolerances; even many panels' errors together do not reach so far

Figures = Callable[[Array, Integers, Array], Array]


def tolerance_near(figures: Array, target: float | None, tolerance: float) -> Array:
    """Return the tolerance for each figure, which is looser for one that is far from a target."""
    distances = np.zeros(len(figures)) if target is None else abs(figures - target)
    return (distances / _FAR).clip(tolerance, _ROUGH)


def averages(
    figures: Figures,
    cdf: Callable[[Array, Integers], Array],
    edges: Sequence[Array],
    tolerances: Callable[[Array], Array],
    *,
    whole: bool,
) -> Array:
    """Return a row for each figure, with its average over each distribution.

    Each distribution has its own rising `edges`, beyond which it has next to no probability. `cdf` and `figures` are
    given points, and the distribution that each belongs to; `figures` also gets the probability near each point.

    Each panel between two edges is integrated by the trapezium rule, whole and in halves. Richardson's correction
    from the two gives a rule of the fourth order. A panel is cut up while the first figure's correction exceeds the
    tolerance, which `tolerances` gives from the averages so far. The error is at most three times that at a jump, and
    far less elsewhere. For `whole` numbers, a panel no wider than 2 is summed exactly.
    """
    count = len(edges)
    owners = np.repeat(np.arange(count), [len(each) - 1 for each in edges])
    lows, highs = np.concatenate([each[:-1] for each in edges]), np.concatenate([each[1:] for each in edges])
    totals = None
    for rounds_left in range(_MOST_ROUNDS, -1, -1):
        middles = np.floor((lows + highs) / 2) if whole else (lows + highs) / 2
        points = np.array((lows, middles, highs))
        below, values = _evaluated(figures, cdf, points, owners)
        if totals is None:
            firsts, lasts = owners.searchsorted(np.arange(count)), owners.searchsorted(np.arange(count), "right") - 1
            totals = values[:, 0, firsts] * below[0, firsts] + values[:, 2, lasts] * (1 - below[2, lasts])
        coarse, left, right = (_trapezium(points, below, values, ends, whole) for ends in ([0, 2], [0, 1], [1, 2]))
        # A sum over whole numbers errs in proportion to the squared width less 1, and not to the squared width.
        share = np.maximum(1 - 4 / np.maximum(highs - lows, 1) ** 2, 0) / 3 if whole else 1 / 3
        corrections = (left + right - coarse) * share
        found = left + right + corrections
        allowed = tolerances(totals[0] + np.bincount(owners, found[0], count))
        is_cut = (abs(corrections[0]) > allowed[owners]) & bool(rounds_left)
        totals += [np.bincount(owners, each * ~is_cut, count) for each in found]
        if not is_cut.any():
            break
        if is_cut.sum() > _MOST_CUT * count:
            raise InputError(BEYOND_REACH)
        cuts = np.linspace(lows[is_cut], highs[is_cut], _PARTS + 1, axis=1)
        cuts = np.round(cuts) if whole else cuts
        owners, lows, highs = np.repeat(owners[is_cut], _PARTS), cuts[:, :-1].ravel(), cuts[:, 1:].ravel()
    assert totals is not None
    return totals


def _evaluated(
    figures: Figures,
    cdf: Callable[[Array, Integers], Array],
    points: Array,
    owners: Integers,
) -> tuple[Array, Array]:
    """Evaluate both at the three points of each panel, but only once where neighbours share a point."""
    in_order, their_owners = points.T.ravel(), np.repeat(owners, 3)
    is_new = np.append(True, (np.diff(in_order) != 0) | (np.diff(their_owners) != 0))
    places = (is_new.cumsum() - 1).reshape(-1, 3).T
    below = cdf(in_order[is_new], their_owners[is_new])[places]
    near = np.bincount(places.ravel(), np.tile(abs(below[2] - below[0]) / 2, 3)).astype(float)
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    near[places[0, firsts]] += below[0, firsts]
    return below, figures(in_order[is_new], their_owners[is_new], near)[:, places]


def _trapezium(points: Array, below: Array, values: Array, ends: list[int], whole: bool) -> Array:
    """Of whole numbers a panel holds those above its low end, so its high end has a little more weight."""
    low, high = ends
    lean = 1 / np.maximum(points[high] - points[low], 1) if whole else 0
    return (below[high] - below[low]) * (values[:, low] * (1 - lean) + values[:, high] * (1 + lean)) / 2
