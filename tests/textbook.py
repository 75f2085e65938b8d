"""A link's posterior from SciPy's densities and quadrature, with no conjugate shortcut and nothing from the app."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import parse_qsl

import numpy as np
from scipy import integrate, optimize, stats


@dataclass(frozen=True)
class Kind:
    """A kind of prior. Each function but `from_moments` takes its two parameters."""

    parameters: tuple[str, str]
    support: tuple[float, float]
    distribution: Callable
    improper_density: Callable
    from_moments: Callable


BETA = Kind(
    ("alpha", "beta"),
    (0, 1),
    stats.beta,
    lambda x, alpha, beta: x ** (alpha - 1) * (1 - x) ** (beta - 1),
    lambda mean, variance: np.array([mean, 1 - mean]) * (mean * (1 - mean) / variance - 1),
)
GAMMA = Kind(
    ("shape", "rate"),
    (0, np.inf),
    lambda shape, rate: stats.gamma(shape, scale=1 / rate),
    lambda x, shape, rate: x ** (shape - 1) * np.exp(-rate * x),
    lambda mean, variance: (mean**2 / variance, mean / variance),
)
NORMAL = Kind(
    ("mean", "sd"),
    (-np.inf, np.inf),
    stats.norm,
    lambda x, mean, sd: np.ones_like(x),
    lambda mean, variance: (mean, variance**0.5),
)


@dataclass(frozen=True)
class Pair:
    """Each function takes a value of the parameter, and the link's data by name."""

    kind: Kind
    result: str
    log_likelihood: Callable
    sampling: Callable  # the distribution of the result
    vague: Callable  # the parameters of a robust prior's extra component, given the prior's mean


PAIRS = {
    "beta": Pair(
        BETA,
        "successes",
        lambda x, successes, trials: stats.binom.logpmf(successes, trials, x),
        lambda x, trials, **_: stats.binom(int(trials), x),
        lambda mean, **_: (1, 1),
    ),
    "gamma": Pair(
        GAMMA,
        "count",
        lambda x, count, units: stats.poisson.logpmf(count, x * units),
        lambda x, units, **_: stats.poisson(x * units),
        lambda mean, **_: (mean, 1),
    ),
    "normal": Pair(
        NORMAL,
        "sample_mean",
        lambda x, sample_mean, n, sigma: stats.norm.logpdf(sample_mean, x, sigma / n**0.5),
        lambda x, n, sigma, **_: stats.norm(x, sigma / n**0.5),
        lambda mean, sigma, **_: (mean, sigma),
    ),
    "precision": Pair(
        GAMMA,
        "sum_squares",
        lambda x, sum_squares, n: n * stats.norm.logpdf((sum_squares / n) ** 0.5, 0, x**-0.5),
        lambda x, n, **_: stats.chi2(n, scale=1 / x),
        lambda mean, **_: (0.5, 0.5 / mean),
    ),
    "exponential": Pair(
        GAMMA,
        "time",
        lambda x, events, time: events * np.log(x) + stats.expon.logsf(time, scale=1 / x),
        lambda x, events, **_: stats.gamma(events, scale=1 / x),
        lambda mean, **_: (1, 1 / mean),
    ),
}
_NOT_DATA = {"app", "mixture", "robust", "flat", "scale", "interval", "mass"}


class Textbook:
    """For a link that states its prior by parameters or as a mixture, and gives all of its data or none."""

    def __init__(self, query):
        self.keys = dict(parse_qsl(query))
        self.pair = PAIRS[self.keys["app"]]
        self.kind = self.pair.kind
        names = self.keys.keys() - _NOT_DATA - set(self.kind.parameters)
        self.data = {name: float(self.keys[name]) for name in names}
        self.components = self._components()
        self.proper_prior = "flat" not in self.keys and (self.kind is NORMAL or 0 not in self.components[0])

    def _components(self):
        """Each is a weight and two parameters."""
        if "flat" in self.keys:
            return [(1, 0, np.inf)]
        if "mixture" in self.keys:
            return [tuple(map(float, part.split(":"))) for part in self.keys["mixture"].split(",")]
        parameters = [float(self.keys[name]) for name in self.kind.parameters]
        if share := float(self.keys.get("robust", 0)):
            vague = self.pair.vague(self.kind.distribution(*parameters).mean(), **self.data)
            return [(1 - share, *parameters), (share, *vague)]
        return [(1, *parameters)]

    @cached_property
    def _weighted_distributions(self):
        return [(weight, self.kind.distribution(*parameters)) for weight, *parameters in self.components]

    def prior(self, x):
        if not self.proper_prior:
            return self.kind.improper_density(x, *self.components[0][1:])
        return sum(weight * distribution.pdf(x) for weight, distribution in self._weighted_distributions)

    def likelihood(self, x):
        return np.exp(self.pair.log_likelihood(x, **self.data)) if self.data else 1

    def _integral(self, function, end=None):
        """Of `function` times the prior times the likelihood."""
        low, high = self.kind.support
        low = low or 1e-100  # SciPy's densities overflow nearer to 0
        result = integrate.tanhsinh(
            lambda x: function(x) * self.prior(x) * self.likelihood(x),
            low,
            high if end is None else end,
            minlevel=6,
            rtol=1e-9,
        )
        assert result.success
        return float(result.integral)

    @cached_property
    def marginal(self):
        return self._integral(np.ones_like)

    def posterior(self, x):
        return self.prior(x) * self.likelihood(x) / self.marginal

    @cached_property
    def mean(self):
        return self._integral(lambda x: x) / self.marginal

    @cached_property
    def variance(self):
        return self._integral(lambda x: (x - self.mean) ** 2) / self.marginal

    def cdf(self, x):
        return self._integral(np.ones_like, x) / self.marginal if x > self.kind.support[0] else 0

    def quantile(self, p):
        ends = np.clip(self.mean + np.array([-10, 10]) * self.variance**0.5, *self.kind.support)
        return optimize.brentq(lambda x: self.cdf(x) - p, *ends, xtol=1e-6)

    def expected_curvature(self, x):
        """Of the log likelihood at x, over the results that x would give."""
        step = 1e-3 * x

        def curvature(result):
            data = self.data | {self.pair.result: result}
            before, at, after = (self.pair.log_likelihood(x + side * step, **data) for side in (-1, 0, 1))
            return (before - 2 * at + after) / step**2

        return self.pair.sampling(x, **self.data).expect(curvature)
