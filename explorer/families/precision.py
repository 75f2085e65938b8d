"""The precision (1 / variance) of normal measurements with a known mean: a gamma prior."""

import math
from dataclasses import replace

import numpy as np
from scipy import special

from explorer.base.errors import InputError
from explorer.base.formatting import rounded
from explorer.base.keys import NOT_GIVEN, Number
from explorer.families.data_keys import DataKeys, amount_key, count_key
from explorer.families.family import Code, Family, Formulas, Words
from explorer.families.gamma_prior import FLAT, WEAK, GammaTotal, gamma_forms, gamma_formulas, shape_and_rate
from explorer.families.priors import Preset, Priors
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.model import Data, Studies
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.sample import Sample
from explorer.stats.scales import LOG, SD, VARIANCE, natural
from explorer.stats.tally import Tally


def _keeping(data: Data, sample: Sample) -> Data:
    return replace(data, measured_mean=sample.mean, measured_sd=sample.sd)


def _sample(data: Data) -> Sample:
    """The measurements behind the totals. Totals that have been typed over no longer have any."""
    sample = Sample(data.size, data.measured_mean, data.measured_sd)
    rounding = 1e-12 * abs(sample.mean) * data.size**0.5
    if math.isclose(sample.squares_about(data.known_mean) ** 0.5, data.result**0.5, rel_tol=1e-9, abs_tol=rounding):
        return sample
    return Sample(data.size, math.nan, math.nan)


class _Squares(Tally):
    def data_of(self, values: Array, sizes: Array, like: Data, sds: Floats = 0.0) -> Data:
        within = np.where(sizes > 1, (sizes - 1) * np.square(sds), 0)
        squares = within + sizes * np.square(values - like.known_mean)
        return _keeping(super().data_of(squares, sizes, like), Sample.of(values, sizes, sds))

    def combine(self, first: Data, second: Data) -> Data:
        return _keeping(super().combine(first, second), _sample(first) + _sample(second))

    def restated(self, data: Data, like: Data) -> Data | None:
        squares = _sample(data).squares_about(like.known_mean)
        return None if math.isnan(squares) else replace(data, result=rounded(squares, 11), known_mean=like.known_mean)


class NormalPrecision(GammaTotal):
    shape_per_observation = 0.5

    def log_likelihood(self, value: Floats, data: Studies) -> Array:
        return special.xlogy(data.size / 2, value / (2 * math.pi)) - value * data.result / 2

    def check(self, data: Data) -> None:
        if data.result and not data.size:
            raise InputError("A sum of squares needs observations: set n above 0.", "sum_squares", "n")


_MODEL = NormalPrecision()
_PARAMETERS = shape_and_rate(3, 3)
_DATA = DataKeys(
    "measurements",
    _Squares(lambda value, like, rng: rng.normal(like.known_mean, value**-0.5)),
    amount_key("sum_squares", "Sum of squares", follows_limit=5),
    count_key("n", "Observations"),
    known_mean=Number("known_mean", "Known mean", 0, -1e15, 1e15, slider=(-10, 10, 0.1)),
    measured=(
        Number("measured_mean", "Mean of the measurements", NOT_GIVEN, -1e15, 1e15),
        Number("measured_sd", "SD of the measurements", NOT_GIVEN, 0, 1e16),
    ),
)

PRECISION = Family(
    name="precision",
    title="Precision",
    model=_MODEL,
    priors=Priors(
        _MODEL,
        _DATA,
        _PARAMETERS,
        offered_forms=gamma_forms(_PARAMETERS, " of the precision"),
        presets={
            "uniform": Preset("Uniform", FLAT),
            "jeffreys": Preset("Jeffreys", Gamma(shape=0, rate=0)),
            "weak": WEAK,
            "strong": Preset("Strong", Gamma(shape=30, rate=30)),
        },
        example=Gamma(shape=6, rate=6),
        other_scales=(VARIANCE, SD),
    ),
    data=_DATA,
    scales=(natural("Precision", FLAT), VARIANCE, SD, LOG),
    words=Words(
        parameter="precision",
        symbol="τ",
        results="sum of squares",
        sizes="observations",
        observation="Measurement",
        sample_size="twice the shape",
        likelihood="normal, with a known mean",
        notes=(
            "The precision is 1 / variance. Its prior is gamma, which makes the variance inverse-gamma.",
            "The sum of squares is about the known mean, which is asked for when you add or load measurements.",
        ),
        result_is_amount=True,
    ),
    formulas=Formulas(
        symbols={"shape": "a", "rate": "b", "n": "n", "sum_squares": "S"},
        likelihood=r"(2\pi)^{-$n/2}\,\tau^{$n/2}e^{-$sum_squares\,\tau/2}",
        updates=(r"$shape+$n/2", r"$rate+$sum_squares/2"),
        meanings=("Half the weight of observations", "Half the weight of squared deviations"),
        average=r"\frac{$rate}{$rate+$sum_squares/2}\cdot\frac{$shape}{$rate}"
        r"+\frac{$sum_squares/2}{$rate+$sum_squares/2}\cdot\frac{$n}{$sum_squares}",
        information=r"\frac{$n}{2\tau^2}",
        jeffreys=r"\tau^{-1}",
        derived=(),
        **gamma_formulas(r"\tau", r"(2\pi)^{-$n/2}\,"),
    ),
    code=Code(
        variable="tau",
        update=("shape + n / 2", "rate + sum_squares / 2"),
        distribution="SumOfSquares",
        observed="{sum_squares}",
        arguments={"df": "{n}", "tau": "{x}"},
    ),
)
