"""A normal with unknown mean and precision: the two conjugate updates in turn, and the exact answer."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.gamma import Gamma, LogGamma
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.normal import Normal
from explorer.stats.distributions.normal_gamma import NormalGamma
from explorer.stats.model import Data, Model, Studies
from explorer.stats.numerics.arrays import Array
from explorer.stats.sample import Sample
from explorer.stats.updating import posterior


@dataclass(frozen=True)
class UnknownBoth(ABC):
    """At least two measurements, summarised by `n`, `mean` and `sd`."""

    n: float
    mean: float
    sd: float

    @abstractmethod
    def mean_given(self, precision: float) -> Distribution: ...

    @abstractmethod
    def precision_given(self, mean: float) -> Gamma: ...

    @property
    @abstractmethod
    def mean_marginal(self) -> Distribution: ...

    @abstractmethod
    def sd_density(self, sd: Array) -> Array: ...

    @abstractmethod
    def sd_quantile(self, p: Array) -> Array: ...

    def sample(self, draws: int, seed: int) -> Array:
        """The (mean, precision) at the start and after each draw. A longer run extends a shorter one."""
        rng = np.random.default_rng(seed)
        mean, precision = self.mean + self.sd / self.n**0.5, self.sd**-2 / (1 + 2 / self.n**0.5)
        path = [(mean, precision)]
        for draw in range(draws):
            if draw % 2:
                gamma = self.precision_given(mean)
                precision = rng.gamma(float(gamma.shape)) / float(gamma.rate)
            else:
                normal = self.mean_given(precision)
                if normal.is_mixture:
                    weights, parts = zip(*normal.components, strict=True)
                    normal = parts[rng.choice(len(parts), p=weights)]
                mean = rng.normal(float(normal.mean), float(normal.sd))
            path.append((mean, precision))
        return np.array(path)

    def joint_density(self, means: Array, sds: Array) -> Array:
        """Rows are SDs and columns are means."""
        given = [self.mean_given(float(sd) ** -2).pdf(means) for sd in sds]
        return np.array(given) * self.sd_density(sds)[:, None]


@dataclass(frozen=True)
class JointPrior(UnknownBoth):
    """Under a normal-gamma prior the posterior is one too, so the sampler has an exact target."""

    posterior: NormalGamma

    def mean_given(self, precision: float) -> Distribution:
        return Normal(mean=self.posterior.centre, sd=(self.posterior.mean_size * precision) ** -0.5)

    def precision_given(self, mean: float) -> Gamma:
        after = self.posterior
        return Gamma(shape=after.shape + 0.5, rate=after.rate + after.mean_size * (mean - after.centre) ** 2 / 2)

    @property
    def mean_marginal(self) -> Distribution:
        return self.posterior

    def sd_density(self, sd: Array) -> Array:
        return self.posterior.of_sd.pdf(sd)

    def sd_quantile(self, p: Array) -> Array:
        return self.posterior.of_sd.quantile(p)


@dataclass(frozen=True)
class IndependentPriors(UnknownBoth):
    mean_model: Model[Normal]
    precision_model: Model[Gamma]
    mean_prior: Distribution
    precision_prior: Gamma

    def mean_given(self, precision: float) -> Distribution:
        return posterior(self.mean_prior, self.mean_model, Data(self.mean, self.n, precision**-0.5))

    def precision_given(self, mean: float) -> Gamma:
        return self.precision_model.update(self.precision_prior, self._squares_about(mean))

    def _squares_about(self, mean: float) -> Data:
        return Data(Sample(self.n, self.mean, self.sd).squares_about(mean), self.n)

    def _log_weights(self, log_precision: Array) -> Array:
        """Of each log precision (rows) and prior component (columns), with the mean integrated out."""
        spread = self.precision_model.update(self.precision_prior, Data((self.n - 1) * self.sd**2, self.n - 1))
        logs = LogGamma(spread.shape, spread.rate).logpdf(log_precision)[:, None]
        if not self.mean_prior.proper:
            return logs
        weights, stack = self._components
        return logs + np.log(weights) + self.mean_model.log_evidence(stack, self._at_each(log_precision))

    @cached_property
    def _components(self) -> tuple[Array, Normal]:
        prior = Mixture.of([(1, self.mean_prior)]).active
        return prior.weights, Normal(mean=prior.stack.mean, sd=prior.stack.sd)

    def _at_each(self, log_precision: Array) -> Studies:
        """A mean of n measurements with some SD is one of n × precision measurements with an SD of 1."""
        return Studies(self.mean, self.n * np.exp(log_precision)[:, None], 1.0)

    @cached_property
    def _nodes(self) -> tuple[Array, Array]:
        """An even grid over the log precision, narrowed onto the posterior, and its weights."""
        low, high = -200.0, 100.0
        for points in (3001, 401, 401, 241):
            grid = np.linspace(low, high, points)
            logs = self._log_weights(grid)
            kept = np.flatnonzero(logs.max(1) >= logs.max() - 25)
            low, high = grid[max(int(kept[0]) - 1, 0)], grid[min(int(kept[-1]) + 1, points - 1)]
        weights = np.exp(logs - logs.max())
        return grid, weights / weights.sum()

    @cached_property
    def mean_marginal(self) -> Mixture:
        grid, weights = self._nodes
        given = self.mean_model.update(self._components[1], self._at_each(grid))
        return Mixture(weights.ravel(), Normal(mean=np.ravel(given.mean), sd=np.ravel(given.sd)))

    def sd_density(self, sd: Array) -> Array:
        grid, _ = self._nodes
        log_total = np.logaddexp.reduce(self._log_weights(grid), axis=None) + np.log(grid[1] - grid[0])
        return np.exp(np.logaddexp.reduce(self._log_weights(-2 * np.log(sd)), axis=1) - log_total) * 2 / sd

    def sd_quantile(self, p: Array) -> Array:
        grid, _ = self._nodes
        fine = np.linspace(grid[-1], grid[0], 4001)
        logs = np.logaddexp.reduce(self._log_weights(fine), axis=1)
        weights = np.exp(logs - logs.max())
        return np.exp(-np.interp(p, (np.cumsum(weights) - weights / 2) / weights.sum(), fine) / 2)
