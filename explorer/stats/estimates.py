"""A published estimate's standard error and its 95% confidence interval. A ratio's are worked out in logarithms."""

import math

from scipy import special

Interval = tuple[float, float]
_Z = float(special.ndtri(0.975))
# Of the interval's width. Rounding three figures to two digits seldom moves the estimate so far from the middle.
_FARTHEST_FROM_MIDDLE = 0.1


def se_of(interval: Interval, is_ratio: bool) -> float:
    low, high = interval
    width = math.log(high / low) if is_ratio else high - low
    return width / (2 * _Z)


def middle_of(interval: Interval, is_ratio: bool) -> float:
    low, high = interval
    return math.sqrt(low * high) if is_ratio else (low + high) / 2


def interval_around(estimate: float, se: float, is_ratio: bool) -> Interval:
    if is_ratio:
        return estimate * math.exp(-_Z * se), estimate * math.exp(_Z * se)
    return estimate - _Z * se, estimate + _Z * se


def is_off_centre(estimate: float, interval: Interval, is_ratio: bool) -> bool:
    middle = middle_of(interval, is_ratio)
    distance = math.log(estimate / middle) if is_ratio else estimate - middle
    return abs(distance) > _FARTHEST_FROM_MIDDLE * 2 * _Z * se_of(interval, is_ratio)
