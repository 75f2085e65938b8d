"""A rate of events: exponential waiting times, some perhaps censored, and a gamma prior."""

from dataclasses import replace

import numpy as np
from scipy import special

from explorer.base.errors import InputError
from explorer.families.data_keys import DataKeys, amount_key, count_key
from explorer.families.family import Code, Family, Formulas, Words
from explorer.families.gamma_prior import FLAT, WEAK, GammaTotal, gamma_forms, gamma_formulas, shape_and_rate
from explorer.families.priors import Preset, Priors
from explorer.stats.contrast import contrasts
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.model import Data, Studies
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.special import exceeds
from explorer.stats.scales import LIFETIME, LOG, natural
from explorer.stats.tally import Tally


def _at_least_one(data: Studies) -> Studies:
    return replace(data, size=np.maximum(data.size, 1))


def _with_no_event(tail: Array, data: Studies, upper: bool) -> Array:
    """With no event yet, all that is known is that the first comes later."""
    return tail if upper else np.where(data.size > 0, tail, 1.0)


class WaitingTimes(GammaTotal):
    shape_per_observation = 1.0

    def observed(self, data: Studies) -> bool:
        return exceeds(data.result, 0)

    def log_likelihood(self, value: Floats, data: Studies) -> Array:
        return special.xlogy(data.size, value) - value * data.result

    def pivot(self, data: Studies, *, upper: bool) -> tuple[Gamma, Floats]:
        pivot, fixed = super().pivot(_at_least_one(data), upper=upper)
        return pivot, _with_no_event(np.asarray(fixed), data, upper)

    def predictive_tail(self, prior: Gamma, data: Studies, *, upper: bool) -> Array:
        return _with_no_event(super().predictive_tail(prior, _at_least_one(data), upper=upper), data, upper)

    def check(self, data: Data) -> None:
        if data.size and not data.result:
            raise InputError("Events take time to happen: set the total time above 0.", "events", "time")


_MODEL = WaitingTimes()
_NATURAL = natural("Rate", FLAT)
_PARAMETERS = shape_and_rate(3, 6)
_TALLY = Tally(lambda value, _, rng: rng.exponential(1 / value))
_DATA = DataKeys("waits", _TALLY, amount_key("time", "Total time", follows_limit=5), count_key("events", "Events"))

EXPONENTIAL = Family(
    name="exponential",
    title="Exponential",
    model=_MODEL,
    priors=Priors(
        _MODEL,
        _DATA,
        _PARAMETERS,
        offered_forms=gamma_forms(_PARAMETERS, " of the rate"),
        presets={
            "uniform": Preset("Uniform", FLAT),
            "jeffreys": Preset("Jeffreys", Gamma(shape=0, rate=0)),
            "weak": WEAK,
            "strong": Preset("Strong", Gamma(shape=50, rate=100)),
        },
        example=Gamma(shape=6, rate=12),
        other_scales=(LIFETIME,),
    ),
    data=_DATA,
    scales=(_NATURAL, LIFETIME, LOG),
    contrasts=contrasts(_NATURAL, LOG),
    words=Words(
        parameter="rate of events",
        symbol="λ",
        results="total time",
        sizes="events",
        observation="Waiting time",
        sample_size="the shape",
        likelihood="exponential, allowing for right-censoring",
        notes=(
            "The total time includes units that were still waiting when you stopped watching (censored).",
            "Events add to the shape, and time to the rate. The mean wait is 1 / λ.",
        ),
        conflict_caveat="That is for a study that ends at an event; for a fixed total time, use the Gamma app.",
        result_is_amount=True,
        size_first=True,
        within="for",
    ),
    formulas=Formulas(
        symbols={"shape": "a", "rate": "b", "events": "d", "time": "T"},
        likelihood=r"\lambda^{$events}e^{-$time\,\lambda}",
        updates=(r"$shape+$events", r"$rate+$time"),
        meanings=("Weight of events seen", "Weight of time waited"),
        average=r"\frac{$rate}{$rate+$time}\cdot\frac{$shape}{$rate}"
        r"+\frac{$time}{$rate+$time}\cdot\frac{$events}{$time}",
        information=r"\frac{$events}{\lambda^2}",
        jeffreys=r"\lambda^{-1}",
        derived=(),
        **gamma_formulas(r"\lambda", ""),
    ),
    # As a function of the rate, the waiting times' likelihood is a Poisson count's.
    code=Code(
        variable="lam",
        update=("shape + events", "rate + time"),
        distribution="Poisson",
        observed="{events}",
        arguments={"mu": "{x} * {time}"},
    ),
)
