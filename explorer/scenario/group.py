"""A prior with its data, and what follows from the two."""

import math
from dataclasses import dataclass, replace

from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.stats import updating
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import AnyModel, Data
from explorer.stats.predictive import Predictive
from explorer.stats.scales import Scale


@dataclass(frozen=True, eq=False)
class Group:
    model: AnyModel
    prior: Distribution
    data: Data

    def with_prior(self, prior: Distribution) -> "Group":
        return replace(self, prior=prior)

    def with_data(self, data: Data) -> "Group":
        return replace(self, data=data)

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

    @property
    def log_marginal(self) -> float | None:
        """None under an improper prior, whose constant is arbitrary."""
        if not self.prior.proper:
            return None
        return float(updating.log_evidence(self.prior, self.model, self.data)) if self.observed else 0.0

    def sample_size(self, of: Distribution) -> float:
        """How large a study the conjugate distribution with its mean and SD is worth."""
        try:
            return float(self.model.sample_size(self.model.nearest_conjugate(of), self.data.known))
        except InputError:  # with all its weight at the two ends, or no finite SD, it is like a limit worth nothing
            return 0.0

    @property
    def data_share(self) -> float | None:
        """The estimate's weight in the posterior mean; None where that is not an average of it and a prior mean."""
        if not self.model.is_conjugate(self.prior) or self.estimate is None:
            return None
        of_prior, of_data = self.model.weights(self.prior, self.data)
        if not of_prior and not math.isclose(self.posterior.mean, self.estimate, rel_tol=1e-12):
            return None  # a prior with no weight can still add to the events
        return of_data / (of_prior + of_data)

    @property
    def conflict_tails(self) -> tuple[float, float]:
        """The prior-predictive probabilities of at least, and of at most, the result."""
        predictive = Predictive(self.model, self.prior, self.data.size, self.data.known)
        return float(predictive.at_least(self.data.result)), float(predictive.at_most(self.data.result))
