"""A hazard, odds, risk or rate ratio from a published estimate. In logarithms it is the model of a difference."""

import math
from dataclasses import replace

import numpy as np

from explorer.base.keys import NOT_GIVEN, Flag, Number
from explorer.families.earlier import EarlierEstimates
from explorer.families.effect import EFFECT
from explorer.families.estimate_keys import EstimateKeys, interval_key
from explorer.families.family import Code, Family, Formulas
from explorer.families.form import Form
from explorer.families.named.normal import LOGNORMAL
from explorer.families.priors import Preset, Priors
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.lognormal import FLAT_IN_LOGS, LogNormal
from explorer.stats.distributions.normal import Normal
from explorer.stats.meta_analysis import IDENTITY_LINK
from explorer.stats.model import Data, Model, Size, Studies
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.scales import natural

_OF_LOGS = EFFECT.model
_VAGUE_LOG_SD = 2.0  # One event gives this much to a log hazard ratio, with equal groups.


def _in_logs(data: Studies) -> Studies:
    with np.errstate(divide="ignore"):
        return data.with_totals(np.log(data.result), data.size)


def _exponentiated(logs: Normal) -> LogNormal:
    return LogNormal(logs.mean, logs.sd)


class Ratio(Model[LogNormal]):
    """The likelihood is the density of the estimate's logarithm."""

    kind = LogNormal
    flat = FLAT_IN_LOGS
    discrete = False
    rising = True
    is_ratio = True

    def update(self, prior: LogNormal, data: Studies) -> LogNormal:
        return _exponentiated(_OF_LOGS.update(prior.log, _in_logs(data)))

    def log_likelihood(self, value: Floats, data: Studies) -> Array:
        with np.errstate(divide="ignore"):
            return _OF_LOGS.log_likelihood(np.log(value), _in_logs(data))

    def log_evidence(self, prior: LogNormal, data: Studies) -> Array:
        return _OF_LOGS.log_evidence(prior.log, _in_logs(data))

    def scaled_likelihood(self, data: Studies, flat: LogNormal | None = None) -> LogNormal:
        """No lognormal is flat in the ratio itself. Dividing out the density 1 / ratio adds the variance to mu."""
        found = self.update(self.flat, data)
        return found if flat else LogNormal(found.mu + found.sigma**2, found.sigma)

    def estimate(self, data: Data) -> float | None:
        return _OF_LOGS.estimate(data)

    def pooled(self, first: Data, second: Data) -> Data:
        both = _OF_LOGS.pooled(*(replace(each, result=math.log(each.result)) for each in (first, second)))
        return replace(both, result=math.exp(both.result))

    def sample_size(self, prior: LogNormal, sigma: float) -> Floats:
        return _OF_LOGS.sample_size(prior.log, sigma)

    def with_sample_size(self, mean: Floats, size: Floats, sigma: float, like: Distribution | None = None) -> LogNormal:
        return _exponentiated(_OF_LOGS.with_sample_size(np.log(mean), size, sigma))

    def weights(self, prior: LogNormal, data: Data) -> tuple[float, float]:
        return _OF_LOGS.weights(prior.log, data)

    def vague(self, mean: Floats, sigma: float) -> LogNormal:
        """A ratio has no unit, so the vague component need not rest on the SE that a plan assumes."""
        return super().vague(mean, _VAGUE_LOG_SD)

    def information(self, value: Array, sigma: float) -> Floats:
        return _OF_LOGS.information(value, sigma)

    def local_size(self, prior: LogNormal, sigma: float) -> float:
        return _OF_LOGS.local_size(prior.log, sigma)

    def result_at(self, value: Floats, size: Floats) -> Floats:
        return _OF_LOGS.result_at(value, size)

    def result_range(self, size: Size) -> tuple[float, float | Size]:
        return 0.0, math.inf

    def result_sd(self, value: Floats, size: Floats, sigma: float) -> Floats:
        return value * _OF_LOGS.result_sd(value, size, sigma)

    def pivot(self, data: Studies, *, upper: bool) -> tuple[LogNormal, Floats]:
        is_possible = np.greater(data.result, 0)
        possible = data.with_totals(np.where(is_possible, data.result, 1.0), data.size)
        return self.update(self.flat, possible), np.where(is_possible, np.nan, upper)

    def predictive_tail(self, prior: LogNormal, data: Studies, *, upper: bool) -> Array:
        return _OF_LOGS.predictive_tail(prior.log, _in_logs(data), upper=upper)

    def predictive_quantile(self, prior: LogNormal, p: Array, size: float, sigma: float) -> Array:
        return LogNormal(prior.mu, np.sqrt(prior.sigma**2 + sigma**2 / size)).quantile(p)


_MODEL = Ratio()
_ESTIMATE = Number("estimate", "Estimate", NOT_GIVEN, 1e-15, 1e15, slider=(0.1, 3, 0.01))
_DATA = EstimateKeys(
    "estimates",
    None,
    _ESTIMATE,
    Number("se", "SE of its logarithm", NOT_GIVEN, 1e-6, 15, slider=(0.01, 1, 0.01)),
    known_sd=Number("unit_se", "SE of the log from one event", NOT_GIVEN, 1e-6, 100, slider=(0.1, 10, 0.1)),
    interval=interval_key(_ESTIMATE),
    is_ratio=True,
)
_MEDIAN = Number("median", "Prior median", 1, 1e-15, 1e15, slider=(0.1, 3, 0.01))
_LOG_SD = Number("log_sd", "Prior SD of the logarithm", 0.5, 1e-6, 15, slider=(0.01, 2, 0.01))

_SAMPLING = r"\frac{1}{$se\sqrt{2\pi}}\exp\left(-\frac{(\log\,$estimate-\log\,\rho)^2}{2\cdot$se^2}\right)"
_MARGINAL = r"\frac{1}{\sqrt{2\pi($sigma^2+$se^2)}}\exp\left(-\frac{(\log\,$estimate-$mu)^2}{2($sigma^2+$se^2)}\right)"
_PRIOR = r"\frac{1}{$sigma\,\rho\sqrt{2\pi}}\exp\left(-\frac{(\log\,\rho-$mu)^2}{2\cdot$sigma^2}\right)"
_POSTERIOR = _PRIOR.replace("$", "$new_")

RATIO = Family(
    name="ratio",
    title=EFFECT.title,
    model=_MODEL,
    priors=Priors(
        _MODEL,
        _DATA,
        LOGNORMAL.parameters,
        offered_forms=(
            Form(
                "median",
                "Median + log SD",
                (_MEDIAN, _LOG_SD),
                lambda median, log_sd: LogNormal(math.log(median), log_sd),
                lambda prior: (math.exp(prior.mu), prior.sigma) if prior.proper else None,
            ),
            Form(
                "flat",
                "Flat",
                (Flag("flat", "Flat", True),),
                lambda _: FLAT_IN_LOGS,
                lambda prior: None if prior.proper else (True,),
            ),
        ),
        presets={
            "jeffreys": Preset("Jeffreys", FLAT_IN_LOGS),
            "weak": Preset("Weakly informative", LogNormal(0, 1)),
        },
        example=LogNormal(-0.2, 0.35),
        earlier=EarlierEstimates(_DATA, replace(IDENTITY_LINK, name="log"), 0.5, (0, math.inf), compared="ratios"),
    ),
    data=_DATA,
    scales=(natural("Ratio", FLAT_IN_LOGS),),
    words=replace(
        EFFECT.words,
        parameter="ratio",
        symbol="ρ",
        sizes="events",
        sample_size="the square of (the SE from one event / the prior SD), both of the logarithm",
        likelihood="normal in the logarithm of the estimate, with its standard error taken as known",
        notes=(
            "The data are one published hazard, odds, risk or rate ratio, whose logarithm is taken as normal.",
            "On the log axis, halving and doubling look alike. The table's mean and mode are of the ratio itself.",
        ),
    ),
    formulas=Formulas(
        symbols={"mu": "m", "sigma": "s", "estimate": "y", "se": r"\text{SE}"},
        likelihood=_SAMPLING,
        prior=_PRIOR,
        product=_MARGINAL + r"\cdot" + _POSTERIOR,
        marginal=_MARGINAL,
        posterior=_POSTERIOR,
        updates=(
            r"\frac{$mu/$sigma^2+(\log\,$estimate)/$se^2}{1/$sigma^2+1/$se^2}",
            r"\frac{1}{\sqrt{1/$sigma^2+1/$se^2}}",
        ),
        meanings=("Best guess at the logarithm of the ratio", "Doubt about that guess"),
        derived=(("exp(m)", "Median of the ratio", lambda p: math.exp(p.mu)),),
        average=r"\frac{1/$sigma^2}{1/$sigma^2+1/$se^2}\cdot$mu"
        r"+\frac{1/$se^2}{1/$sigma^2+1/$se^2}\cdot\log\,$estimate",
        information=r"\frac{1}{$se^2\,\rho^2}",
        jeffreys=r"\rho^{-1}",
    ),
    code=Code(
        variable="ratio",
        update=(
            "(mu / sigma**2 + {log}(estimate) / se**2) / (1 / sigma**2 + 1 / se**2)",
            "(1 / sigma**2 + 1 / se**2) ** -0.5",
        ),
        distribution="Normal",
        observed="{log}({estimate})",
        arguments={"mu": "{log}({x})", "sigma": "{se}"},
    ),
    no_effect=1.0,
    siblings=EFFECT.siblings,
)
