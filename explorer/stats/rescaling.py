"""A prior that is stated for an SD, a variance or a lifetime, as one for the precision or the rate, and back.

Each of those scales is a negative power of the parameter, so it turns the order of values round.
"""

import math

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import rounded
from explorer.stats.distributions.discrete import Discrete
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.gamma import Gamma, NegativePower
from explorer.stats.distributions.lognormal import LogNormal
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.transformed import Rescaled
from explorer.stats.distributions.truncated import Truncated, truncated
from explorer.stats.scales import Scale

Limits = tuple[float, float]
_NO_LIMITS = -math.inf, math.inf
_DIGITS = 12  # which drop the rounding error of going to the parameter's own scale and back


def as_natural(scale: Scale, stated: Distribution) -> Distribution:
    """Return the parameter's distribution, given that on the scale. It keeps a formula wherever it has one."""
    if scale.is_natural:
        return stated
    if stated.support[0] < 0 or 0 in stated.atoms.values:
        raise InputError(f"{stated} gives weight to values that the {scale.noun} cannot take. It must be above 0.")
    if type(stated) is scale.kind:
        return Gamma(*stated.parameters.values())
    if isinstance(stated, LogNormal):
        return LogNormal(-stated.mu / _power(scale) + 0.0, stated.sigma / _power(scale))
    if isinstance(stated, Mixture):
        return Mixture.nested((weight, as_natural(scale, part)) for weight, part in stated.active.components)
    if isinstance(stated, Discrete):
        kept = stated.values > 0  # Truncation leaves the others with no weight.
        return Discrete(scale.inverse(stated.values[kept])[::-1], stated.logs[kept][::-1])
    if isinstance(stated, Truncated) and type(stated.whole) in (scale.kind, LogNormal):
        return truncated(as_natural(scale, stated.whole), *natural_limits(scale, (stated.low, stated.high)))
    return Rescaled.of(stated, scale)


def stated_on(scale: Scale, belief: Distribution) -> Distribution | None:
    """Return the distribution on the scale as one that a link can write, or None if there is no such."""
    if scale.is_natural:
        return belief
    if isinstance(belief, Rescaled):
        return belief.source if belief.stated_for is scale else None
    if type(belief) is Gamma and belief.proper:
        return scale.view(belief)
    if isinstance(belief, LogNormal):
        return LogNormal(-belief.mu * _power(scale) + 0.0, belief.sigma * _power(scale))
    if isinstance(belief, Mixture):
        parts = [(weight, part) for weight, each in belief.components if (part := stated_on(scale, each))]
        return Mixture.nested(parts) if len(parts) == len(belief.components) else None
    if isinstance(belief, Discrete) and belief.values.all():
        values = [rounded(scale.point(value), _DIGITS) for value in belief.values[::-1].tolist()]
        return Discrete(np.array(values), belief.logs[::-1])
    if isinstance(belief, Truncated) and (whole := stated_on(scale, belief.whole)):
        return truncated(whole, *limits_on(scale, (belief.low, belief.high)))
    return None


def natural_limits(scale: Scale, limits: Limits) -> Limits:
    """Return hard limits that were given on the scale as limits of the parameter. An infinite one is no limit."""
    return limits if scale.is_natural else _turned(limits, -1 / _power(scale))


def limits_on(scale: Scale, limits: Limits) -> Limits:
    return limits if scale.is_natural else _turned(limits, -_power(scale))


def _turned(limits: Limits, power: float) -> Limits:
    low, high = (
        rounded(end**power, _DIGITS) if 0 < end < math.inf else no_limit
        for end, no_limit in zip(limits[::-1], _NO_LIMITS, strict=True)
    )
    return low, high


def _power(scale: Scale) -> float:
    assert issubclass(scale.kind, NegativePower)
    return scale.kind.power
