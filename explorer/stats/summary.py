"""The figures that describe one distribution."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.intervals import Interval, highest_density, median_and_equal_tailed


@dataclass(frozen=True)
class Summary:
    """None stands for what is undefined: everything if improper, a moment if the tail is too heavy."""

    proper: bool
    mean: float | None = None
    sd: float | None = None
    median: float | None = None
    modes: tuple[float, ...] | None = None
    interval: Interval | None = None
    # The figures that floating point has rounded onto an end of the range: "median", or an
    # interval end counted from 0.
    unresolved: frozenset[str | int] = frozenset()
    spread: float | None = None  # the finest difference that matters, for choosing digits
    plateaus: Mapping[float, tuple[float, float]] = field(default_factory=dict)  # the ends of each mode that is level


def summarise(belief: Distribution, mass: float = 0.95, interval: str = "equal") -> Summary:
    """Moments, median, modes and the equal-tailed (`"equal"`) or highest-density (`"hdi"`) interval."""
    if not belief.proper:
        return Summary(proper=False)
    mean, sd = (moment if math.isfinite(moment) else None for moment in map(float, (belief.mean, belief.sd)))
    median, pieces = median_and_equal_tailed(belief, mass)
    modes = belief.modes
    if belief.support[0] < 0 and not belief.has_atoms:  # a symmetric density's are 0, less rounding
        noise = 1e-11 * min(sd or math.inf, pieces[0][1] - pieces[0][0], 1e100) * (1 - mass)
        median, *rest = (0.0 if abs(value) < noise else value for value in (median, *modes))
        mean, modes = 0.0 if mean and abs(mean) < noise else mean, tuple(rest)
    if belief.support[0] < 1 < belief.support[1] and not belief.has_atoms:  # or 0.9999999 would be shown in full
        width = min(sd or math.inf, pieces[0][1] - pieces[0][0], 1)
        median, mean = _as_one(median, 1e-11 * width), mean and _as_one(mean, 1e-11 * width)
        modes = tuple(mode if mode in belief.plateaus else _as_one(mode, 1e-7 * width) for mode in modes)
    if interval == "hdi":
        pieces = highest_density(belief, mass)
    ends = [end for piece in pieces for end in piece]
    figures: dict[str | int, float] = {"median": median}
    figures.update(enumerate(ends))
    for place, edge in zip((0, len(ends) - 1), belief.support, strict=True):
        if interval == "hdi" and math.isfinite(edge) and ends[place] == edge and belief.logpdf(edge) > -math.inf:
            del figures[place]  # the region truly reaches this end
    low, high = belief.support
    unresolved = frozenset(
        name
        for name, value in figures.items()
        if not (low < value < high or value in belief.breaks or value in belief.atoms.values)
    )
    spread = min(sd or math.inf, ends[1] - ends[0])
    return Summary(True, mean, sd, median, modes, pieces, unresolved, spread if spread > 0 else sd, belief.plateaus)


def _as_one(value: float, noise: float) -> float:
    return 1.0 if abs(value - 1) < noise else value
