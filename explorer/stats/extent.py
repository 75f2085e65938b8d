"""How far a chart should reach to show a distribution."""

from functools import singledispatch

import numpy as np
from scipy import special

from explorer.stats.distributions.difference import Difference
from explorer.stats.distributions.discrete import Discrete
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.logit_normal import FromLogit
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.normal_gamma import NormalGamma
from explorer.stats.distributions.reweighted import Weighted
from explorer.stats.distributions.stack import Looped
from explorer.stats.distributions.student import StudentT
from explorer.stats.numerics.arrays import Array

_TAIL = 0.001
_HEAVY_TAIL = 0.03  # Any less of an endless heavy tail would squeeze everything else out of a chart.
_MIXTURE_TAIL = 0.005  # A vague component's far tail would dwarf the rest.
_MOST_SCALES = 4.5  # either side of a Student's t


def bulk(belief: Distribution) -> tuple[float, float]:
    """Return the range that a chart should cover."""
    low, high = bulks(belief).tolist()
    return low, high


def bulks(belief: Distribution) -> Array:
    """Return that range as an array, which for a column of distributions has a row for each."""
    kept = vars(belief)  # One frame asks several times, and a quantile may need an integral.
    if "_bulks" not in kept:
        kept["_bulks"] = _bulks(belief)
    found: Array = kept["_bulks"]
    return found


def without_tails(belief: Distribution, tail: float) -> Array:
    """Return the two values that each leave out this tail, or more of one that is endless and heavy."""
    below, above = (_HEAVY_TAIL if belief.heavy_tailed and np.isinf(end) else tail for end in belief.support)
    return belief.quantile(np.array([below, 1 - above]))


@singledispatch
def _bulks(belief: Distribution) -> Array:
    return without_tails(belief, _TAIL)


@_bulks.register
def _(belief: StudentT) -> Array:
    reach = np.minimum(special.stdtrit(belief.df, 1 - _TAIL), _MOST_SCALES)
    return belief.location + belief.scale * reach * np.array([-1, 1])


@_bulks.register
def _(belief: NormalGamma) -> Array:
    return bulks(belief.of_mean)


@_bulks.register
def _(belief: Discrete) -> Array:
    """Every value stays in sight, whatever its weight."""
    finite = belief.values[np.isfinite(belief.values)]
    return finite[[0, -1]] if len(finite) else np.array([-1.0, 1.0])


@_bulks.register
def _(belief: Mixture) -> Array:
    ends = [bulks(part) for weight, part in belief.components if weight and part.has_atoms] if belief.has_atoms else []
    if belief.continuous:
        ends.append(without_tails(belief.continuous, _MIXTURE_TAIL))
    return np.array([np.min(ends), np.max(ends)])


@_bulks.register
def _(belief: Difference) -> Array:
    probit = 2.0 if belief.heavy_tailed else 2.8
    return belief.about(np.array([-probit, probit]))


@singledispatch
def rough_ends(stack: Distribution, tail: float) -> Array:
    """Return a row of low ends and a row of high ends, which leave out about that tail of each member."""
    return stack.quantile(np.array([[tail], [1 - tail]]))


@rough_ends.register
def _(stack: Looped, tail: float) -> Array:
    return np.hstack([rough_ends(member, tail) for member in stack.members])


@rough_ends.register
def _(stack: Weighted, tail: float) -> Array:
    return stack.quadrature.interpolated(np.array([[tail], [1 - tail]]))


@rough_ends.register
def _(stack: FromLogit, tail: float) -> Array:
    return special.expit(rough_ends(stack.logit, tail))


@rough_ends.register
def _(stack: Mixture, tail: float) -> Array:
    """Take those of its outermost components, which spares a search."""
    lows, highs = rough_ends(stack.stack, tail)[:, stack.weights >= min(tail, stack.weights.max())]
    return np.array([[lows.min()], [highs.max()]])
