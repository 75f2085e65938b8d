"""A prior with its data, and what follows from the two."""

import math
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.stats import updating
from explorer.stats.conjugates import nearest_conjugate
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.model import AnyModel, Data
from explorer.stats.predictive import Predictive
from explorer.stats.scales import Scale
from explorer.stats.updating import has_closed_form, log_evidence_at

STRONG_CONFLICT = 0.001  # a prior-predictive tail so thin that chance alone will hardly ever raise the alarm
# Any value beyond the estimate gives a result at least as extreme more than a quarter of the time. So a prior with this
# much on each side of the estimate is in no strong conflict, and its tails, which are slow, need not be worked out.
_WELL_INSIDE = 4 * STRONG_CONFLICT
_CLEARLY = 1.92  # in log likelihood: outside the usual 95% interval


@dataclass(frozen=True, eq=False)
class Analysis:
    model: AnyModel
    prior: Distribution
    data: Data

    def with_prior(self, prior: Distribution) -> "Analysis":
        return Analysis(self.model, prior, self.data)

    def with_data(self, data: Data) -> "Analysis":
        return Analysis(self.model, self.prior, data)

    @property
    def observed(self) -> bool:
        return self.model.observed(self.data)

    @property
    def estimate(self) -> float | None:
        return self.model.estimate(self.data)

    @cached_property
    def posterior(self) -> Distribution:
        return updating.posterior(self.prior, self.model, self.data)

    def likelihood(self, scale: Scale | None = None) -> Distribution:
        """Scaled so that `scale.view` of it has area 1. It needs data."""
        return self.model.scaled_likelihood(self.data, scale.flat if scale else None)

    @cached_property
    def log_marginal(self) -> float | None:
        """None under an improper prior, whose constant is arbitrary."""
        if not self.prior.proper:
            return None
        return float(updating.log_evidence(self.prior, self.model, self.data, self.posterior)) if self.observed else 0.0

    @property
    def component_evidence(self) -> list[float]:
        """The log marginal likelihood of each of a mixture's components."""
        return updating.component_evidence(self.prior, self.model, self.data, self.posterior).tolist()

    def sample_size(self, of: Distribution) -> float | None:
        """How large a study it is worth; for a mixture, the single distribution with its mean and SD.

        None for any other shape, which does not act like earlier data: its pull depends on where the new ones fall.
        """
        if not has_closed_form(of, self.model):
            return None
        try:
            return float(self.model.sample_size(nearest_conjugate(self.model, of), self.data.known_sd))
        except InputError:  # with all its weight at the two ends, it is like a limit worth nothing
            return 0.0

    @cached_property
    def ruled_out(self) -> bool:
        """Whether the data point to where the prior has no weight. Between discrete values, only if clearly so."""
        if not self.observed or (estimate := self.estimate) is None:
            return False
        nearest = np.clip(estimate, *self.prior.allowed.T)
        if (nearest == estimate).any():
            return False
        with np.errstate(all="ignore"):
            best, at_estimate = (np.max(self.model.log_likelihood(x, self.data)) for x in (nearest, estimate))
        return not self.prior.has_atoms or bool(at_estimate - best > _CLEARLY)

    def log_factor(self, value: float) -> float:
        """The log Bayes factor for a single value, against the prior; NaN if it is undefined."""
        if self.log_marginal is None or not self.observed:
            return math.nan if self.log_marginal is None else 0.0
        with np.errstate(all="ignore"):
            return float(log_evidence_at(value, self.prior, self.model, self.data)) - self.log_marginal

    @property
    def data_share(self) -> float | None:
        """The estimate's weight in the posterior mean; None where that is not an average of it and a prior mean."""
        if not self.model.is_conjugate(self.prior) or self.estimate is None:
            return None
        of_prior, of_data = self.model.weights(self.prior, self.data)
        if not math.isfinite(self.posterior.mean):
            return None
        if not of_prior and not math.isclose(self.posterior.mean, self.estimate, rel_tol=1e-12):
            return None  # a prior with no weight can still add to the events
        return of_data / (of_prior + of_data)

    @property
    def conflict_tails(self) -> tuple[float, float]:
        """The prior-predictive probabilities of at least, and of at most, the result."""
        predictive = Predictive(self.model, self.prior, self.data.size, self.data.known_sd)
        return float(predictive.at_least(self.data.result)), float(predictive.at_most(self.data.result))

    @property
    def surprise(self) -> str:
        """What in the data conflicts strongly with the prior, if anything does."""
        if not (self.observed and self.prior.proper):
            return ""
        tails = {}
        if self.estimate is None or not _WELL_INSIDE < self.prior.cdf(self.estimate) < 1 - _WELL_INSIDE:
            tails["a result this high"], tails["a result this low"] = self.conflict_tails
        if self.data.sample_sd:
            smaller = Joint(self.prior).sample_sd_below(self.data.sample_sd, self.data.size)
            tails["an SD this small"], tails["an SD this large"] = smaller, 1 - smaller
        return next((what for what, chance in tails.items() if chance < STRONG_CONFLICT), "")
