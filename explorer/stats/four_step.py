"""Standardising the answers to the four-step question, in which each expert says how sure they are of an interval."""

import math

import numpy as np

from explorer.stats.numerics.whole_line import WholeLine

STANDARD_MASS = 0.8
STANDARD_CHANCES = (0.1, 0.5, 0.9)  # below the interval's low end, the best guess, and its high end


def standardised_end(end: float, best: float, sure: float, support: tuple[float, float], is_ratio: bool) -> float:
    """Return the end of an 80% interval, by stretching one that holds `sure` about the best guess.

    The stretch is linear. For a ratio, and where it would leave the range, it is on the log or logit scale instead.
    """
    stretch, (floor, ceiling) = STANDARD_MASS / sure, support
    linear = best + (end - best) * stretch
    if floor < linear < ceiling and not is_ratio:
        return linear
    line = WholeLine(floor, ceiling)
    with np.errstate(divide="ignore"):
        centre, place = line.z(np.array([best, end])).tolist()
    return end if math.isinf(place) else float(line.x(centre + (place - centre) * stretch))
