"""Priors and likelihoods written afresh in mpmath, and their product integrated there."""

from functools import cached_property
from itertools import pairwise

import mpmath as mp

mp.mp.dps = 40


def student(location, scale, df):
    constant = mp.gamma(mp.mpf(df + 1) / 2) / (mp.gamma(mp.mpf(df) / 2) * mp.sqrt(df * mp.pi) * scale)
    return lambda x: constant * (1 + ((x - location) / scale) ** 2 / df) ** (-mp.mpf(df + 1) / 2)


def lognormal(mu, sigma):
    return lambda x: mp.npdf(mp.log(x), mu, sigma) / x


def logit_normal(mu, sigma):
    return lambda x: mp.npdf(mp.log(x / (1 - x)), mu, sigma) / (x * (1 - x)) if 0 < x < 1 else 0


def drawn(*points):
    def height(x):
        pieces = ((a, b) for a, b in pairwise(points) if a[0] <= x < b[0])
        return next((a[1] + (b[1] - a[1]) * (x - a[0]) / (mp.mpf(b[0]) - a[0]) for a, b in pieces), 0)

    return height


def binomial(successes, trials):
    constant = mp.binomial(trials, successes)
    return lambda x: constant * x**successes * (1 - x) ** (trials - successes)


def poisson(count, units):
    constant = 1 / mp.factorial(count)
    return lambda x: constant * (x * units) ** count * mp.exp(-x * units)


def sample_mean(mean, n, sigma):
    return lambda x: mp.npdf(mean, x, sigma / mp.sqrt(n))


class Exact:
    """`edges` run over the prior's support, and mark wherever it or the product changes quickly."""

    def __init__(self, prior, likelihood, edges):
        self.prior, self.likelihood, self.edges = prior, likelihood, [mp.mpf(edge) for edge in edges]
        # mpmath's tolerance is absolute, so the product is scaled to about 1.
        inner = [(a + b) / 2 for a, b in pairwise(self.edges) if mp.isfinite(a + b)]
        self.top = max(map(self.product, inner))

    def product(self, x):
        return self.prior(x) * self.likelihood(x)

    def integral(self, of=lambda x: 1, low=-mp.inf, high=mp.inf):
        low, high = max(low, self.edges[0]), min(high, self.edges[-1])
        edges = [low, *(edge for edge in self.edges if low < edge < high), high]
        with mp.workdps(20):
            return mp.quad(lambda x: of(x) * self.product(x) / self.top, edges)

    @cached_property
    def area(self):
        return self.integral()

    @cached_property
    def log_marginal(self):
        with mp.workdps(20):
            return float(mp.log(self.area * self.top / mp.quad(self.prior, self.edges)))

    @cached_property
    def mean(self):
        return self.integral(lambda x: x) / self.area

    @cached_property
    def sd(self):
        return mp.sqrt(self.integral(lambda x: (x - self.mean) ** 2) / self.area)

    def between(self, low, high):
        return float(self.integral(low=low, high=high) / self.area)
