"""How far the data favour a range, or a single value. Everything is in logarithms, so nothing overflows."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.reweighted import marks_across
from explorer.stats.distributions.truncated import truncated_with_share
from explorer.stats.model import AnyModel, Data
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.quadrature import Quadrature
from explorer.stats.numerics.whole_line import WholeLine
from explorer.stats.updating import log_evidence_at


@dataclass(frozen=True)
class Odds:
    """Of a hypothesis, before and after the data. NaN is undefined."""

    log_before: float
    log_factor: float
    log_after: float

    @property
    def before(self) -> float:
        return float(special.expit(self.log_before))

    @property
    def after(self) -> float:
        return float(special.expit(self.log_after))

    @property
    def bayes_factor(self) -> float:
        with np.errstate(over="ignore"):
            return float(np.exp(self.log_factor))


def range_odds(prior: Distribution, posterior: Distribution, low: float, high: float) -> Odds:
    """Inside against outside. A prior that is already certain either way has no Bayes factor."""
    before = _log_odds(prior, low, high)
    after = before if posterior is prior else _log_odds(posterior, low, high)
    return Odds(before, after - before if math.isfinite(before) else math.nan, after)


def _log_odds(belief: Distribution, low: float, high: float) -> float:
    if not belief.proper:
        return math.nan
    below, above = (math.nextafter(low, -math.inf), math.nextafter(high, math.inf)) if belief.has_atoms else (low, high)
    outside = [ends for ends in ((-math.inf, below), (above, math.inf)) if ends[0] < ends[1]]
    logs = [truncated_with_share(belief, *ends)[1] for ends in ((low, high), *outside)]
    return logs[0] - float(np.logaddexp.reduce([-math.inf, *logs[1:]]))


def point_odds(log_factor: float, weight: float) -> Odds:
    """A single value with this prior probability, against the prior."""
    before = float(special.logit(weight))
    return Odds(before, log_factor, before + log_factor)


def log_factors_by_width(
    prior: Distribution, model: AnyModel, data: Data, value: float, limits: tuple[float, float], widths: Array
) -> Array:
    """For the value against the prior made so many times as wide, within hard `limits`.

    A conjugate prior keeps its mean, and its sample size falls with the square of the width.
    """
    if model.is_conjugate(prior):
        sizes = model.sample_size(prior, data.known_sd) / widths**2
        wider = model.with_sample_size(model.centre(prior), sizes, data.known_sd, like=prior)
        evidence = model.log_evidence(wider, data)
        return log_evidence_at(value, wider, model, data) - evidence
    stretch = _Stretch.of(prior, value, limits, widths)
    values, probabilities = prior.atoms
    with np.errstate(all="ignore"):
        logs = np.log(probabilities)[:, None] + model.log_likelihood(stretch.moved(values[:, None]), data)
        if smooth := prior.continuous:
            pulled = stretch.moved(marks_across(model.scaled_likelihood(data))[::2, None], back=True)
            inside = Quadrature(
                lambda x: smooth.logpdf(x) + model.log_likelihood(stretch.moved(x), data),
                smooth.support,
                np.concatenate((smooth.landmarks, smooth.breaks, pulled.ravel())),
                many=True,
            )
            logs = np.vstack((logs, np.log1p(-probabilities.sum()) + inside.log_area))
        return model.log_likelihood(value, data) - np.logaddexp.reduce(np.fmax(logs, -math.inf), 0)


@dataclass(frozen=True)
class _Stretch:
    """On the line that the limits open out to: about the median, or away from a tested value where the prior ends."""

    line: WholeLine
    centre: float
    widths: Array

    @classmethod
    @np.errstate(divide="ignore")
    def of(cls, prior: Distribution, value: float, limits: tuple[float, float], widths: Array) -> "_Stretch":
        line = WholeLine(*limits, straight=True)
        if value in prior.support:
            return cls(line, float(line.z(value)), widths)
        return cls(line, float(np.nan_to_num(line.z(prior.quantile(0.5)), posinf=0, neginf=0)), widths)

    def moved(self, x: Floats, *, back: bool = False) -> Array:
        z, widths = self.line.z(x), 1 / self.widths if back else self.widths
        if math.isinf(self.centre):
            return self.line.x(z - math.copysign(1, self.centre) * np.log(widths))
        return self.line.x(self.centre + widths * (z - self.centre))
