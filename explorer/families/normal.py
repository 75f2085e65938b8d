"""The mean of normal measurements with a known SD: a normal prior."""

import math

import numpy as np

from explorer.base.formatting import rounded
from explorer.base.keys import Flag, Number
from explorer.families.data_keys import SAMPLE_SD, DataKeys, count_key
from explorer.families.earlier import PEOPLE, EarlierStudies
from explorer.families.family import Code, Family, Formulas, Words
from explorer.families.form import Form, moments_form
from explorer.families.precision import PRECISION
from explorer.families.priors import Preset, Priors, ScaledPreset
from explorer.stats.contrast import contrasts
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.normal import Normal
from explorer.stats.meta_analysis import IDENTITY_LINK
from explorer.stats.model import Data, Model, Size, Studies
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.sample import Sample
from explorer.stats.scales import natural
from explorer.stats.tally import Tally

FLAT = Normal(mean=0, sd=math.inf)

_SAMPLING = r"\frac{\sqrt{$n}}{$sigma\sqrt{2\pi}}\exp\left(-\frac{$n($sample_mean-\mu)^2}{2\cdot$sigma^2}\right)"
_MARGINAL = (
    r"\frac{1}{\sqrt{2\pi($sd^2+$sigma^2/$n)}}\exp\left(-\frac{($sample_mean-$mean)^2}{2($sd^2+$sigma^2/$n)}\right)"
)
_POSTERIOR = r"\frac{1}{$new_sd\sqrt{2\pi}}\exp\left(-\frac{(\mu-$new_mean)^2}{2\cdot$new_sd^2}\right)"


def _sample(data: Data) -> Sample:
    return Sample(data.size, data.result, data.measured_sd)


class Measurements(Tally):
    def data_of(self, values: Array, sizes: Array, like: Data, sds: Floats = 0.0) -> Data:
        return self._summed_up(Sample.of(values, sizes, sds), like)

    def combine(self, first: Data, second: Data) -> Data:
        return self._summed_up(_sample(first) + _sample(second), first)

    def _summed_up(self, sample: Sample, like: Data) -> Data:
        return Data(sample.mean, float(sample.n), like.known_sd, measured_sd=sample.sd)


class NormalMean(Model[Normal]):
    kind = Normal
    flat = FLAT
    discrete = False
    rising = True

    def update(self, prior: Normal, data: Studies) -> Normal:
        """Precisions add, and weight the means."""
        of_prior, of_data = prior.sd**-2.0, data.size / data.known_sd**2
        precision = of_prior + of_data
        return Normal(mean=(of_prior * prior.mean + of_data * data.result) / precision, sd=precision**-0.5)

    def log_likelihood(self, value: Floats, data: Studies) -> Array:
        return Normal(mean=value, sd=data.known_sd / np.sqrt(data.size)).logpdf(data.result)

    def log_evidence(self, prior: Normal, data: Studies) -> Array:
        return self._predictive(prior, data).logpdf(data.result)

    def estimate(self, data: Data) -> float | None:
        return data.result if data.size else None

    def result_at(self, value: Floats, size: Floats) -> Floats:
        return value + 0 * size

    def result_range(self, size: Size) -> tuple[float, float | Size]:
        return -math.inf, math.inf

    def sample_size(self, prior: Normal, sigma: float) -> Floats:
        return (sigma / prior.sd) ** 2

    def weights(self, prior: Normal, data: Data) -> tuple[float, float]:
        return float(self.sample_size(prior, data.known_sd)), data.size

    def information(self, value: Array, sigma: float) -> Floats:
        return sigma**-2

    def local_size(self, prior: Normal, sigma: float) -> float:
        return float(self.sample_size(prior, sigma))

    def with_sample_size(self, mean: Floats, size: Floats, sigma: float, like: Distribution | None = None) -> Normal:
        return Normal(mean=mean, sd=sigma / np.sqrt(size))

    def _predictive(self, prior: Normal, data: Studies) -> Normal:
        return Normal(mean=prior.mean, sd=np.sqrt(prior.sd**2 + data.known_sd**2 / data.size))

    def pivot(self, data: Studies, *, upper: bool) -> tuple[Normal, Floats]:
        return self.scaled_likelihood(data), math.nan

    def result_sd(self, value: Floats, size: Floats, sigma: float) -> Floats:
        return sigma / np.sqrt(size)

    def predictive_tail(self, prior: Normal, data: Studies, *, upper: bool) -> Array:
        predictive = self._predictive(prior, data)
        return predictive.sf(data.result) if upper else predictive.cdf(data.result)

    def predictive_quantile(self, prior: Normal, p: Array, size: float, sigma: float) -> Array:
        return self._predictive(prior, Studies(0, size, sigma)).quantile(p)

    def pooled(self, first: Data, second: Data) -> Data:
        """Observations with different known SDs cannot be counted together, so they become one observation."""
        both = self.update(self.scaled_likelihood(first), second)
        if first.known_sd == second.known_sd:
            return Data(float(both.mean), first.size + second.size, first.known_sd)
        return Data(float(both.mean), 1.0, float(both.sd))


def normal_like(other: Distribution) -> Normal:
    """Return a normal prior in round numbers, with about the same middle and width."""
    low, middle, high = other.quantile(np.array([0.16, 0.5, 0.84])).tolist()
    return Normal(mean=rounded(middle, 3, spread=high - low), sd=rounded((high - low) / 2, 2))


_MODEL = NormalMean()
_NATURAL = natural("Mean", FLAT)
_PARAMETERS = (
    Number("mean", "Prior mean", 0, -1e15, 1e15, slider=(-10, 10, 0.1)),
    Number("sd", "Prior SD", 1, 1e-15, 1e15, slider=(0.1, 10, 0.1)),
)
_DATA = DataKeys(
    "measurements",
    Measurements(lambda value, like, rng: rng.normal(value, like.known_sd)),
    Number("sample_mean", "Sample mean", 0, -1e15, 1e15, slider=(-10, 10, 0.1)),
    count_key("n", "Observations"),
    known_sd=Number("sigma", "Known SD", 1, 1e-15, 1e15, slider=(0.1, 10, 0.1)),
    measured=(SAMPLE_SD,),
)

NORMAL = Family(
    name="normal",
    title="Normal",
    model=_MODEL,
    priors=Priors(
        _MODEL,
        _DATA,
        _PARAMETERS,
        offered_forms=(
            moments_form(Normal.from_moments, *_PARAMETERS),
            Form(
                "flat", "Flat", (Flag("flat", "Flat", True),), lambda _: FLAT, lambda p: None if p.proper else (True,)
            ),
        ),
        presets={
            "uniform": Preset("Uniform and Jeffreys", FLAT),
            "weak": ScaledPreset(lambda centre, sd: Normal(mean=centre, sd=rounded(5 * sd, 2))),
            "strong": Preset("Strong", Normal(mean=0, sd=0.2)),
        },
        example=Normal(mean=1, sd=1.5),
        counterpart=lambda other, _: normal_like(other),
        earlier=EarlierStudies(_DATA, IDENTITY_LINK, 0.5, (0, math.inf), ("(sample[ _.])?mean|average|y", PEOPLE)),
    ),
    data=_DATA,
    scales=(_NATURAL,),
    contrasts=contrasts(_NATURAL),
    words=Words(
        parameter="mean",
        symbol="μ",
        results="sample mean",
        sizes="observations",
        observation="Measurement",
        sample_size="sigma² / SD²",
        likelihood="normal, with a known SD of {known}",
        notes=(
            "The known SD, sigma, is that of one measurement; the prior SD is your doubt about their mean.",
            "Precisions (1 / variance) add, and the posterior mean is weighted by them.",
        ),
        result_is_amount=True,
    ),
    formulas=Formulas(
        symbols={"mean": "m", "sd": "s", "n": "n", "sample_mean": r"\overline{y}", "sigma": r"\sigma"},
        likelihood=_SAMPLING,
        prior=r"\frac{1}{$sd\sqrt{2\pi}}\exp\left(-\frac{(\mu-$mean)^2}{2\cdot$sd^2}\right)",
        product=_MARGINAL + r"\cdot" + _POSTERIOR,
        marginal=_MARGINAL,
        posterior=_POSTERIOR,
        updates=(
            r"\frac{$mean/$sd^2+$n\cdot$sample_mean/$sigma^2}{1/$sd^2+$n/$sigma^2}",
            r"\frac{1}{\sqrt{1/$sd^2+$n/$sigma^2}}",
        ),
        meanings=("Best guess at the mean", "Doubt about that guess"),
        derived=(("1 / s²", "Precision: the weight of the guess", lambda p: p.sd**-2),),
        average=r"\frac{1/$sd^2}{1/$sd^2+$n/$sigma^2}\cdot$mean"
        r"+\frac{$n/$sigma^2}{1/$sd^2+$n/$sigma^2}\cdot$sample_mean",
        information=r"\frac{$n}{$sigma^2}",
        jeffreys="1",
    ),
    code=Code(
        variable="mu",
        update=(
            "(mean / sd**2 + n * sample_mean / sigma**2) / (1 / sd**2 + n / sigma**2)",
            "(1 / sd**2 + n / sigma**2) ** -0.5",
        ),
        distribution="Normal",
        observed="{sample_mean}",
        arguments={"mu": "{x}", "sigma": "{sigma} / {n}**0.5"},
    ),
    precision_model=PRECISION.model,
    twin="normal-gamma",
)
