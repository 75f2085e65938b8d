"""What the pairs with a gamma prior share: a likelihood x^a e^(-b x) adds a to the shape and b to the rate."""

import math
from abc import abstractmethod

import numpy as np

from explorer.base.formatting import rounded
from explorer.base.keys import Number
from explorer.families.data_keys import amount_key
from explorer.families.form import Form, moments_form, natural_form, shape_key
from explorer.families.priors import ScaledPreset
from explorer.stats.distributions.beta import BetaPrime
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.model import Data, Model, Size, Studies
from explorer.stats.numerics.arrays import Array, Floats

FLAT = Gamma(shape=1, rate=0)
WEAK = ScaledPreset(lambda centre, _: Gamma(shape=1.5, rate=rounded(1.5 / centre, 2)))


def shape_and_rate(shape: float, rate: float) -> tuple[Number, Number]:
    return shape_key("shape", "Prior shape", shape, follows_limit=1), amount_key("rate", "Prior rate", rate)


def gamma_forms(parameters: tuple[Number, Number], of_what: str = "") -> tuple[Form, Form]:
    return (
        natural_form("shapes", "Shape + rate", Gamma, parameters),
        moments_form(
            Gamma.from_moments,
            Number("mean", f"Prior mean{of_what}", 2, 1e-15, 1e15, slider=(0.1, 10, 0.1)),
            Number("sd", f"Prior SD{of_what}", 1, 1e-15, 1e15, slider=(0.05, 5, 0.05)),
        ),
    )


def gamma_formulas(symbol: str, constant: str) -> dict[str, str]:
    """The steps that differ only in the parameter's symbol and the likelihood's constant factor."""
    front = constant + r"\frac{$rate^{$shape}}{\Gamma($shape)}\,"
    kernel = rf"{symbol}^{{$new_shape-1}}e^{{-$new_rate\,{symbol}}}"
    return {
        "prior": rf"\frac{{$rate^{{$shape}}}}{{\Gamma($shape)}}\,{symbol}^{{$shape-1}}e^{{-$rate\,{symbol}}}",
        "product": front + kernel,
        "marginal": front + r"\frac{\Gamma($new_shape)}{$new_rate^{$new_shape}}",
        "posterior": r"\frac{$new_rate^{$new_shape}}{\Gamma($new_shape)}\," + kernel,
    }


class GammaPrior(Model[Gamma]):
    kind = Gamma
    flat = FLAT

    @abstractmethod
    def gains(self, data: Studies) -> tuple[Floats, Floats]:
        """What the data add to the shape and to the rate."""

    def update(self, prior: Gamma, data: Studies) -> Gamma:
        to_shape, to_rate = self.gains(data)
        return Gamma(shape=prior.shape + to_shape, rate=prior.rate + to_rate)

    def estimate(self, data: Data) -> float | None:
        to_shape, to_rate = self.gains(data)
        return float(to_shape / to_rate) if to_rate else None

    def result_range(self, size: Size) -> tuple[float, float | Size]:
        return 0.0, math.inf

    def weights(self, prior: Gamma, data: Data) -> tuple[float, float]:
        return float(prior.rate), float(self.gains(data)[1])


class GammaTotal(GammaPrior):
    """The result is a sum of gamma terms, so a larger one points to a smaller parameter."""

    discrete = False
    rising = False
    shape_per_observation: float

    def gains(self, data: Studies) -> tuple[Floats, Floats]:
        return self.shape_per_observation * data.size, self.shape_per_observation * data.result

    def result_at(self, value: Floats, size: Floats) -> Floats:
        return size / value

    def sample_size(self, prior: Gamma, sigma: float) -> Floats:
        return prior.shape / self.shape_per_observation

    def information(self, value: Array, sigma: float) -> Floats:
        return self.shape_per_observation / value**2

    def local_size(self, prior: Gamma, sigma: float) -> float:
        return float(prior.shape - 1) / self.shape_per_observation

    def with_sample_size(self, mean: Floats, size: Floats, sigma: float, like: Distribution | None = None) -> Gamma:
        shape = self.shape_per_observation * size
        return Gamma(shape=shape, rate=shape / mean)

    def pivot(self, data: Studies, *, upper: bool) -> tuple[Gamma, Floats]:
        shape, total = self.gains(data)
        return Gamma(shape=shape, rate=np.where(total > 0, total, 1.0)), np.where(total > 0, np.nan, upper)

    def result_sd(self, value: Floats, size: Floats, sigma: float) -> Floats:
        return self.result_at(value, size) / np.sqrt(self.shape_per_observation * size)

    def predictive_tail(self, prior: Gamma, data: Studies, *, upper: bool) -> Array:
        shape, total = self.gains(data)
        predictive = BetaPrime(alpha=shape, beta=prior.shape)
        return predictive.sf(total / prior.rate) if upper else predictive.cdf(total / prior.rate)

    def predictive_quantile(self, prior: Gamma, p: Array, size: float, sigma: float) -> Array:
        ratio = BetaPrime(alpha=self.shape_per_observation * size, beta=prior.shape).quantile(p)
        return np.minimum(ratio, 1e200) * prior.rate / self.shape_per_observation
