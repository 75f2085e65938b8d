"""The mean of normal measurements whose SD is unknown too: a normal-gamma prior."""

import math
from dataclasses import replace

import numpy as np
from scipy import special

from explorer.base.formatting import rounded
from explorer.base.keys import Flag, Number
from explorer.families.data_keys import SAMPLE_SD, DataKeys, amount_key
from explorer.families.family import Code, Family, Formulas
from explorer.families.form import Form, shape_key
from explorer.families.normal import NORMAL, Measurements, normal_like
from explorer.families.priors import Preset, Priors, ScaledPreset
from explorer.stats.conjugates import nearest_conjugate
from explorer.stats.contrast import contrasts
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.normal_gamma import REFERENCE, NormalGamma
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.model import Data, Model, Size, Studies
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.plans.unknown_sd import UnknownSdDesign
from explorer.stats.sample import Sample
from explorer.stats.scales import natural

_KNOWN_SD = NORMAL.model


class _WithOwnSd(Measurements):
    def _summed_up(self, sample: Sample, like: Data) -> Data:
        return replace(super()._summed_up(sample, like), sample_sd=float(np.nan_to_num(sample.sd)))


class UnknownSd(Model[NormalGamma]):
    kind = NormalGamma
    flat = REFERENCE
    discrete = False
    rising = True
    has_nuisance = True

    def update(self, prior: NormalGamma, data: Studies) -> NormalGamma:
        """The rate gains half the squares within the sample, and half those between its mean and the prior's."""
        mean_size = prior.mean_size + data.size
        within = np.maximum(data.size - 1, 0) * data.sample_sd**2
        between = prior.mean_size * data.size / mean_size * (data.result - prior.centre) ** 2
        centre = (prior.mean_size * prior.centre + data.size * data.result) / mean_size
        return NormalGamma(centre, mean_size, prior.shape + data.size / 2, prior.rate + (within + between) / 2)

    def log_evidence(self, prior: NormalGamma, data: Studies) -> Array:
        after = self.update(prior, data)
        gammas = special.gammaln(data.size / 2) - special.betaln(prior.shape, data.size / 2)
        rates = -prior.shape * np.log(after.rate / prior.rate) - data.size / 2 * np.log(2 * math.pi * after.rate)
        return gammas + rates + np.log(prior.mean_size / after.mean_size) / 2

    def log_likelihood(self, value: Floats, data: Studies) -> Array:
        """With the SD integrated out under the reference prior, and so up to a constant."""
        return self.scaled_likelihood(data).logpdf(value)

    def estimate(self, data: Data) -> float | None:
        return _KNOWN_SD.estimate(data)

    def result_at(self, value: Floats, size: Floats) -> Floats:
        return _KNOWN_SD.result_at(value, size)

    def result_range(self, size: Size) -> tuple[float, float | Size]:
        return _KNOWN_SD.result_range(size)

    def pivot(self, data: Studies, *, upper: bool) -> tuple[Parametric, Floats]:
        return _KNOWN_SD.pivot(data, upper=upper)

    def result_sd(self, value: Floats, size: Floats, sigma: float) -> Floats:
        return _KNOWN_SD.result_sd(value, size, sigma)

    def weights(self, prior: NormalGamma, data: Data) -> tuple[float, float]:
        return float(prior.mean_size), data.size

    def sample_size(self, prior: NormalGamma, sigma: float) -> Floats:
        return prior.mean_size

    def with_sample_size(
        self, mean: Floats, size: Floats, sigma: float, like: Distribution | None = None
    ) -> NormalGamma:
        """The precision's prior stays as it is. The reference prior's -1/2 stood for the flat mean."""
        sides = nearest_conjugate(self, like or REFERENCE)
        assert isinstance(sides, NormalGamma)
        return NormalGamma(mean, size, np.maximum(sides.shape, 0), sides.rate)

    def predictive_tail(self, prior: NormalGamma, data: Studies, *, upper: bool) -> Array:
        predictive = prior.of_sample_mean(data.size)
        return predictive.sf(data.result) if upper else predictive.cdf(data.result)

    def predictive_quantile(self, prior: NormalGamma, p: Array, size: float, sigma: float) -> Array:
        return prior.of_sample_mean(size).quantile(p)


def _counterpart(other: Distribution, known_sd: float) -> NormalGamma:
    """The SD that was known becomes a weak guess."""
    normal = normal_like(other)
    size = rounded(float(_KNOWN_SD.sample_size(normal, known_sd)), 2)
    return NormalGamma(normal.mean, size, 3, rounded(3 * known_sd**2, 2))


_MODEL = UnknownSd()
_NATURAL = natural("Mean", REFERENCE)
_PARAMETERS = (
    NORMAL.priors.parameters[0],
    Number("mean_size", "Observations it is worth", 1, 1e-12, 1e10, slider=(0.1, 10, 0.1), follows_limit=1),
    shape_key("shape", "Precision's shape", 3, follows_limit=1),
    replace(amount_key("rate", "Precision's rate", 3), high=1e40),
)
_DATA = DataKeys(
    "measurements",
    _WithOwnSd(NORMAL.data.tally.draw),
    NORMAL.data.result,
    NORMAL.data.size,
    sample_sd=SAMPLE_SD,
    measured=(SAMPLE_SD,),
)

_SQUARES = r"($n-1)\cdot$sample_sd^2"
_CONSTANT = r"\frac{$rate^{$shape}\sqrt{$mean_size}}{\Gamma($shape)\sqrt{2\pi}}\,"
_NEW_CONSTANT = r"\frac{$new_rate^{$new_shape}\sqrt{$new_mean_size}}{\Gamma($new_shape)\sqrt{2\pi}}\,"
_KERNEL = r"\tau^{$shape-1/2}\exp\left(-\tau($rate+$mean_size(\mu-$mean)^2/2)\right)"
_NEW_KERNEL = _KERNEL.replace("$", "$new_")

NORMAL_GAMMA = Family(
    name="normal-gamma",
    title="Normal, unknown SD",
    model=_MODEL,
    priors=Priors(
        _MODEL,
        _DATA,
        _PARAMETERS,
        offered_forms=(
            Form(
                "shapes",
                "Normal-gamma",
                _PARAMETERS,
                NormalGamma,
                lambda prior: None if prior == REFERENCE else tuple(prior.parameters.values()),
            ),
            Form(
                "flat",
                "Reference",
                (Flag("flat", "Flat", True),),
                lambda _: REFERENCE,
                lambda prior: (True,) if prior == REFERENCE else None,
            ),
        ),
        presets={
            "jeffreys": Preset("Flat in the mean and log SD", REFERENCE),
            "weak": ScaledPreset(lambda centre, sd: NormalGamma(centre, 0.1, 1.5, rounded(1.5 * sd**2, 2))),
            "strong": Preset("Strong", NormalGamma(0, 25, 15, 15)),
        },
        example=NormalGamma(1, 0.5, 6, 6),
        counterpart=_counterpart,
    ),
    data=_DATA,
    scales=(_NATURAL,),
    contrasts=contrasts(_NATURAL),
    words=replace(
        NORMAL.words,
        sample_size="the number of observations that the guess at the mean is worth",
        likelihood="normal, with an unknown SD",
        notes=(
            "The precision, 1 / SD², is Gamma(shape, rate): as if 2 × shape observations had shown an SD of "
            "√(rate / shape).",
            "Not knowing the SD makes the mean's curves Student's t, with 2 × shape degrees of freedom. The grey one "
            "has the SD integrated out under the reference prior.",
        ),
    ),
    formulas=Formulas(
        symbols={
            "mean": "m",
            "mean_size": "k",
            "shape": "a",
            "rate": "b",
            "n": "n",
            "sample_mean": r"\overline{y}",
            "sample_sd": "s",
        },
        likelihood=rf"(2\pi)^{{-$n/2}}\,\tau^{{$n/2}}\exp\left(-\tau({_SQUARES}+$n($sample_mean-\mu)^2)/2\right)",
        prior=_CONSTANT + _KERNEL,
        product=r"(2\pi)^{-$n/2}\," + _CONSTANT + _NEW_KERNEL,
        marginal=r"(2\pi)^{-$n/2}\,\frac{$rate^{$shape}\,\Gamma($new_shape)\sqrt{$mean_size}}"
        r"{$new_rate^{$new_shape}\,\Gamma($shape)\sqrt{$new_mean_size}}",
        posterior=_NEW_CONSTANT + _NEW_KERNEL,
        updates=(
            r"\frac{$mean_size\cdot$mean+$n\cdot$sample_mean}{$mean_size+$n}",
            r"$mean_size+$n",
            r"$shape+$n/2",
            rf"$rate+\frac{{{_SQUARES}}}{{2}}+\frac{{$mean_size\cdot$n\,($sample_mean-$mean)^2}}{{2($mean_size+$n)}}",
        ),
        meanings=(
            "Best guess at the mean",
            "Observations that guess is worth",
            "Half the weight of observations about the SD",
            "Half the weight of squared deviations",
        ),
        average=r"\frac{$mean_size}{$mean_size+$n}\cdot$mean+\frac{$n}{$mean_size+$n}\cdot$sample_mean",
        information=r"$n\,\tau",
        jeffreys="1",
        nuisance="τ",
    ),
    code=Code(
        variable="mu",
        update=(
            "(mean_size * mean + n * sample_mean) / (mean_size + n)",
            "mean_size + n",
            "shape + n / 2",
            "rate + (n - 1) * sample_sd**2 / 2 + mean_size * n / (mean_size + n) * (sample_mean - mean)**2 / 2",
        ),
        distribution="NormalByPrecision",
        observed="{sample_mean}",
        arguments={"mu": "{x}", "tau": "{n} * {tau}"},
    ),
    design=UnknownSdDesign,
    twin=NORMAL.name,
)
