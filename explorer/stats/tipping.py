"""How belief passes from the prior to the data as a study with a fixed estimate grows."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from propcache.api import cached_property

from explorer.stats.conjugates import nearest_conjugate
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import AnyModel, Data, Studies
from explorer.stats.numerics.arrays import Array, Flags
from explorer.stats.numerics.search import root
from explorer.stats.updating import has_closed_form, posterior

MOST_SIZE = 1e9
# Each size is tried up to 100, and then steps of 18%, since a posterior changes slowly with the size's logarithm.
_SIZES: Array = np.union1d(np.arange(1.0, 100), np.geomspace(100, MOST_SIZE, 100).round())
_PARTS = 16  # Each call has a fixed cost, so a step is cut into many parts at once.
_LARGEST_LOG = 1e11  # Doubles keep 16 digits, so a likelihood with this logarithm is still good to about 1e-5.
_NARROWEST = 1e-10  # A posterior of this width, as a share of its position, still spans half a million doubles.
_SAME_MEAN = 1e-7  # A prior mean that was found by quadrature cannot be told from an estimate any closer.
_LOG_SIZE_TOLERANCE = 1e-9  # A posterior mean by quadrature is no better, so further steps would chase its noise.


@dataclass(frozen=True)
class Tipping:
    """One group's data, whose estimate is exactly `value` at every size. Results may therefore be fractional."""

    model: AnyModel
    prior: Distribution
    value: float
    sigma: float = 0.0

    def studies(self, sizes: ArrayLike) -> Studies:
        sizes = np.asarray(sizes, float)
        return Studies(self.model.result_at(self.value, sizes), sizes, known_sd=self.sigma, sample_sd=self.sigma)

    def posterior(self, sizes: ArrayLike) -> Distribution:
        return posterior(self.prior, self.model, self.studies(sizes))

    @cached_property
    def least_size(self) -> int:
        """Below this size the posterior is improper, as with one measurement and an unknown SD."""
        return 0 if self.prior.proper or self.posterior([0.01]).proper else 2

    @cached_property
    def most_size(self) -> float:
        """The largest size that is searched. Only a posterior that has no formula can make it less than a billion."""
        return MOST_SIZE if has_closed_form(self.prior, self.model) else self.most_integrable

    @cached_property
    @np.errstate(all="ignore")
    def most_integrable(self) -> float:
        """The largest power of ten, up to a billion, at which the posterior can be integrated numerically.

        The posterior gathers at the value nearest to the estimate that the prior allows. As the study grows, it
        becomes too narrow there, or the likelihood's logarithm too large. A large rate gets to that point sooner.
        """
        sizes = 10.0 ** np.arange(math.log10(MOST_SIZE) + 1)
        likelihood = self.model.scaled_likelihood(self.studies(sizes))
        nearest = np.clip(self.value, *self.prior.support)
        log_height = abs(likelihood.log_kernel(nearest))
        is_too_high = np.isfinite(log_height) & (log_height > _LARGEST_LOG)
        # Pressed against a limit that is z SDs from the estimate, the posterior is z times narrower.
        width = likelihood.sd / np.maximum(abs(self.value - nearest) / likelihood.sd, 1)
        is_too_narrow = width < _NARROWEST * abs(nearest)
        return float(sizes[~(is_too_high | is_too_narrow)].max(initial=1))

    @property
    def moves_median(self) -> bool:
        """Whether the way from the prior to the data is measured by the median, and not by the mean."""
        if self.model.is_ratio:
            return True
        return not (self.model.is_conjugate(self.prior) or math.isfinite(self.prior.mean))

    @property
    def agrees_with_prior(self) -> bool:
        return self.prior.proper and math.isclose(self.model.centre(self.prior), self.value, rel_tol=_SAME_MEAN)

    def equal_weight(self) -> float | None:
        """Return the size at which the posterior mean is halfway from the prior mean to the estimate, if it ever is.

        A conjugate prior has a formula. Otherwise the first such size is bracketed on a grid, and then refined.
        Where the prior has no mean it is the median that moves halfway, as it is for a ratio, in logarithms.
        """
        model, prior = self.model, self.prior
        is_closed = has_closed_form(prior, model)
        if model.is_conjugate(prior) or (is_closed and self.agrees_with_prior):
            one = Data(float(model.result_at(self.value, 1.0)), 1.0, self.sigma)
            of_prior, of_one = model.weights(nearest_conjugate(model, prior), one)
            return of_prior / of_one
        if not prior.proper:
            return 0.0
        if self.agrees_with_prior or not math.isfinite(model.centre(prior)):
            return None

        def past_half(log_sizes: ArrayLike) -> Array:
            after, start = self.posterior(np.exp(log_sizes)), model.centre(prior)
            reached = after.quantile(np.full(np.shape(log_sizes), 0.5)) if self.moves_median else np.asarray(after.mean)
            if model.is_ratio:
                return np.log(reached / start) / math.log(self.value / start) - 0.5
            return (reached - start) / (self.value - start) - 0.5

        # A formula is cheap, so it is tried at the worth of any prior that a link can state.
        sizes = np.geomspace(1e-15, 1e30, 200) if is_closed else self.most_size * np.geomspace(1e-15, 1, 46)
        is_past = past_half(np.log(sizes)) >= 0
        if not is_past.any():
            return None
        after = max(int(is_past.argmax()), 1)
        low, high = np.log(sizes[[after - 1, after]])
        return math.exp(root(lambda log_size: past_half([log_size])[0], low, high, _LOG_SIZE_TOLERANCE))


def flips(holds: Callable[[Array], Flags], at_start: bool, most_size: float) -> list[tuple[int, bool]]:
    """Return each whole size up to `most_size` at which a conclusion starts (True) or stops (False) holding.

    It is tried at a ladder of sizes, and each step across which it changes is cut up until it is a step of 1.
    """
    sizes, states = np.zeros(1), np.array([at_start])
    new = np.append(_SIZES[most_size > _SIZES], most_size)
    while len(new):
        order = np.append(sizes, new).argsort()
        sizes, states = np.append(sizes, new)[order], np.append(states, holds(new))[order]
        steps = np.flatnonzero(np.diff(states))
        new = np.setdiff1d(np.linspace(sizes[steps], sizes[steps + 1], _PARTS + 1).round(), sizes)
    return [(int(sizes[step + 1]), bool(states[step + 1])) for step in steps]
