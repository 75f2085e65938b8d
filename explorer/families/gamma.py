"""A rate of events: Poisson counts and a gamma prior."""

import math

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.base.keys import Number
from explorer.families.data_keys import DataKeys, amount_key, count_key
from explorer.families.earlier import EarlierStudies
from explorer.families.family import Code, Family, Formulas, Words
from explorer.families.form import Form
from explorer.families.gamma_prior import FLAT, WEAK, GammaPrior, gamma_forms, gamma_formulas, shape_and_rate
from explorer.families.priors import Preset, Priors
from explorer.stats.contrast import contrasts
from explorer.stats.distributions.beta import BetaPrime
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.meta_analysis import LOG_LINK
from explorer.stats.model import Data, Studies
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.scales import LOG, natural
from explorer.stats.tally import Tally


def _mode_and_rate(prior: Gamma) -> tuple[float, ...] | None:
    if prior == FLAT:
        return 0, 0
    return (*prior.modes, float(prior.rate)) if prior.proper and prior.shape >= 1 else None


class Poisson(GammaPrior):
    discrete = True
    rising = True

    def gains(self, data: Studies) -> tuple[Floats, Floats]:
        return data.result, data.size

    def log_likelihood(self, value: Floats, data: Studies) -> Array:
        return self.scaled_likelihood(data).logpdf(value) - np.log(data.size)

    def result_at(self, value: Floats, size: Floats) -> Floats:
        return value * size

    def result_sd(self, value: Floats, size: Floats, sigma: float) -> Floats:
        return np.sqrt(value * size) + 1

    def sample_size(self, prior: Gamma, sigma: float) -> Floats:
        return prior.rate

    def information(self, value: Array, sigma: float) -> Floats:
        return 1 / value

    def local_size(self, prior: Gamma, sigma: float) -> float:
        return float(prior.rate * (prior.shape > 1)) if prior.shape >= 1 else math.nan

    def with_sample_size(self, mean: Floats, size: Floats, sigma: float, like: Distribution | None = None) -> Gamma:
        return Gamma(shape=mean * size, rate=size)

    def vague(self, mean: Floats, sigma: float) -> Gamma:
        """At least one event's worth. Any less is a spike at 0, which could never take over."""
        return Gamma(shape=np.maximum(mean, 1), rate=np.maximum(np.divide(1, mean), 1))

    def pivot(self, data: Studies, *, upper: bool) -> tuple[Gamma, Floats]:
        """There are at least k events when the k-th has come by the end."""
        least = data.result + (not upper)
        return Gamma(np.maximum(least, 1), data.size), np.where(least > 0, np.nan, upper)

    def predictive_tail(self, prior: Gamma, data: Studies, *, upper: bool) -> Array:
        """The negative binomial, through the same waiting time."""
        end = data.size / prior.rate
        if upper:
            return np.where(data.result > 0, BetaPrime(np.maximum(data.result, 1), prior.shape).cdf(end), 1.0)
        return np.where(data.result >= 0, BetaPrime(np.maximum(data.result + 1, 1), prior.shape).sf(end), 0.0)

    def check(self, data: Data) -> None:
        if data.result and not data.size:
            raise InputError(
                f"A count of {number(data.result)} needs somewhere to have happened: set units above 0 "
                "(the number of matches, rats or hours that you counted over).",
                "count",
                "units",
            )


_MODEL = Poisson()
_NATURAL = natural("Rate", FLAT)
_PARAMETERS = shape_and_rate(1, 1)
_TALLY = Tally(lambda value, _, rng: float(rng.poisson(value)))
_DATA = DataKeys("counts", _TALLY, count_key("count", "Total count", follows_limit=5), amount_key("units", "Units"))

GAMMA = Family(
    name="gamma",
    title="Gamma",
    model=_MODEL,
    priors=Priors(
        _MODEL,
        _DATA,
        _PARAMETERS,
        offered_forms=(
            Form(
                "mode",
                "Mode + rate",
                (Number("mode", "Prior mode", 2, 0, 1e15, slider=(0, 10, 0.1)), _PARAMETERS[1]),
                lambda mode, rate: Gamma(shape=mode * rate + 1, rate=rate),
                _mode_and_rate,
            ),
            *gamma_forms(_PARAMETERS),
        ),
        presets={
            "uniform": Preset("Uniform", FLAT),
            "jeffreys": Preset("Jeffreys", Gamma(shape=0.5, rate=0)),
            "haldane": Preset("Haldane-like, flat in log", Gamma(shape=0, rate=0)),
            "weak": WEAK,
            "strong": Preset("Strong", Gamma(shape=100, rate=20)),
        },
        example=Gamma(shape=6, rate=2),
        earlier=EarlierStudies(
            _DATA,
            LOG_LINK,
            0.5,
            (0, 10),
            ("counts?|events|y", "exposure|units|effort|(person|patient)[ _.-]?(years|time)"),
            "rates",
        ),
    ),
    data=_DATA,
    scales=(_NATURAL, LOG),
    contrasts=contrasts(_NATURAL, LOG),
    words=Words(
        parameter="mean count per unit",
        symbol="λ",
        results="events",
        sizes="units",
        observation="Count in one unit",
        sample_size="the rate",
        likelihood="Poisson",
        notes=(
            "Units are whatever you count over: matches, rats, hours or hectares. They may be fractional.",
            "The count adds to the shape, and the units to the rate. The scale parameter is 1 / rate.",
        ),
    ),
    formulas=Formulas(
        symbols={"shape": "a", "rate": "b", "count": "y", "units": "n"},
        likelihood=r"\frac{$units^{$count}}{$count!}\,\lambda^{$count}e^{-$units\,\lambda}",
        updates=(r"$shape+$count", r"$rate+$units"),
        meanings=("Weight of events counted", "Weight of units observed"),
        average=r"\frac{$rate}{$rate+$units}\cdot\frac{$shape}{$rate}"
        r"+\frac{$units}{$rate+$units}\cdot\frac{$count}{$units}",
        information=r"\frac{$units}{\lambda}",
        jeffreys=r"\lambda^{-1/2}",
        derived=(),
        **gamma_formulas(r"\lambda", r"\frac{$units^{$count}}{$count!}\,"),
    ),
    code=Code(
        variable="lam",
        update=("shape + count", "rate + units"),
        distribution="Poisson",
        observed="{count}",
        arguments={"mu": "{x} * {units}"},
    ),
)
