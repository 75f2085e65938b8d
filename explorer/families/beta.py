"""A probability: binomial data and a beta prior."""

import math

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.base.keys import Number
from explorer.families.data_keys import DataKeys, count_key
from explorer.families.earlier import PEOPLE, EarlierStudies
from explorer.families.family import Code, Family, Formulas, Words
from explorer.families.form import Form, moments_form, natural_form, shape_key
from explorer.families.priors import Preset, Priors
from explorer.stats import beta_binomial
from explorer.stats.contrast import contrasts
from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.meta_analysis import LOGIT_LINK
from explorer.stats.model import Data, Model, Size, Studies
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.scales import LOG_PROBABILITY, LOGIT, ODDS, natural
from explorer.stats.tally import Tally


def _mode_and_concentration(prior: Beta) -> tuple[float, ...] | None:
    if min(prior.alpha, prior.beta) < 1:
        return None
    return (*(prior.modes or (0.5,)), float(prior.alpha + prior.beta))


class Binomial(Model[Beta]):
    kind = Beta
    flat = Beta(alpha=1, beta=1)
    discrete = True
    rising = True

    def update(self, prior: Beta, data: Studies) -> Beta:
        """Successes add to alpha and failures to beta."""
        return Beta(alpha=prior.alpha + data.result, beta=prior.beta + (data.size - data.result))

    def log_likelihood(self, value: Floats, data: Studies) -> Array:
        return self.scaled_likelihood(data).logpdf(value) - np.log1p(data.size)

    def estimate(self, data: Data) -> float | None:
        return data.result / data.size if data.size else None

    def result_at(self, value: Floats, size: Floats) -> Floats:
        return value * size

    def result_range(self, size: Size) -> tuple[float, float | Size]:
        return 0, size

    def result_sd(self, value: Floats, size: Floats, sigma: float) -> Floats:
        return np.sqrt(value * size) + 1

    def weights(self, prior: Beta, data: Data) -> tuple[float, float]:
        return float(prior.alpha + prior.beta), data.size

    def sample_size(self, prior: Beta, sigma: float) -> Floats:
        return prior.alpha + prior.beta

    def information(self, value: Array, sigma: float) -> Floats:
        return 1 / (value * (1 - value))

    def local_size(self, prior: Beta, sigma: float) -> float:
        alpha, beta = float(prior.alpha), float(prior.beta)
        return beta * (alpha > 1) + alpha * (beta > 1) if min(alpha, beta) >= 1 else math.nan

    def with_sample_size(self, mean: Floats, size: Floats, sigma: float, like: Distribution | None = None) -> Beta:
        return Beta(alpha=mean * size, beta=(1 - mean) * size)

    def vague(self, mean: Floats, sigma: float) -> Beta:
        return self.flat

    def pivot(self, data: Studies, *, upper: bool) -> tuple[Beta, Floats]:
        """There are at least k successes when the k-th lowest of n uniforms is below the parameter."""
        least = data.result + (not upper)
        k = np.clip(least, 1, data.size)
        return Beta(k, data.size - k + 1), np.select([least <= 0, least > data.size], [upper, not upper], np.nan)

    def predictive_tail(self, prior: Beta, data: Studies, *, upper: bool) -> Array:
        if upper:
            return beta_binomial.at_least(prior, data.result, data.size)
        return beta_binomial.at_least(Beta(prior.beta, prior.alpha), data.size - data.result, data.size)

    def check(self, data: Data) -> None:
        if data.result > data.size:
            raise InputError(
                f"There cannot be more successes ({number(data.result)}) than trials ({number(data.size)}). "
                "Raise the trials.",
                "successes",
                "trials",
            )


_MODEL = Binomial()
_NATURAL = natural("Probability", _MODEL.flat)
_PARAMETERS = (shape_key("alpha", "Prior alpha", 0.8), shape_key("beta", "Prior beta", 0.8))
_TALLY = Tally(lambda value, _, rng: float(rng.random() < value))
_DATA = DataKeys("outcomes", _TALLY, count_key("successes", "Successes"), count_key("trials", "Trials"), nested=True)

BETA = Family(
    name="beta",
    title="Beta",
    model=_MODEL,
    priors=Priors(
        _MODEL,
        _DATA,
        _PARAMETERS,
        offered_forms=(
            Form(
                "mode",
                "Mode + concentration",
                (
                    Number("mode", "Prior mode", 0.2, 0, 1),
                    Number("concentration", "Prior concentration", 5, 2, 1e10, slider=(2, 10, 0.1), follows_limit=1),
                ),
                lambda mode, concentration: Beta.from_mode(mode, concentration - 2),
                _mode_and_concentration,
            ),
            natural_form("shapes", "Shapes", Beta, _PARAMETERS),
            moments_form(
                Beta.from_moments,
                Number("mean", "Prior mean", 0.3, 0, 1, exclusive=True, slider=(0.01, 0.99, 0.01)),
                Number("sd", "Prior SD", 0.15, 1e-15, 1e15, slider=(0.005, 0.5, 0.005)),
            ),
        ),
        presets={
            "uniform": Preset("Uniform", _MODEL.flat),
            "jeffreys": Preset("Jeffreys", Beta(alpha=0.5, beta=0.5)),
            "haldane": Preset("Haldane", Beta(alpha=0, beta=0)),
            "weak": Preset("Weakly informative", Beta(alpha=2, beta=2)),
            "strong": Preset("Strong", Beta(alpha=15, beta=45)),
        },
        example=Beta(alpha=4, beta=8),
        earlier=EarlierStudies(
            _DATA, LOGIT_LINK, 1, (0, 2), ("success(es)?|events|responders|responses|r|x|y", f"trials|{PEOPLE}"), "odds"
        ),
    ),
    data=_DATA,
    scales=(_NATURAL, LOGIT, ODDS),
    contrasts=contrasts(_NATURAL, LOG_PROBABILITY, LOGIT),
    words=Words(
        parameter="probability of success",
        symbol="θ",
        results="successes",
        sizes="trials",
        observation="Outcome",
        sample_size="alpha + beta",
        likelihood="binomial",
        notes=(
            "The concentration is alpha + beta. A mode and a concentration cannot make a U; Shapes can.",
            "Successes add to alpha, and failures to beta.",
        ),
    ),
    formulas=Formulas(
        symbols={"alpha": "α", "beta": "β", "successes": "y", "trials": "n"},
        likelihood=r"\binom{$trials}{$successes}\,\theta^{$successes}(1-\theta)^{$trials-$successes}",
        prior=r"\frac{\theta^{$alpha-1}(1-\theta)^{$beta-1}}{\text{B}($alpha,$beta)}",
        product=r"\binom{$trials}{$successes}\frac{1}{\text{B}($alpha,$beta)}\,"
        r"\theta^{$new_alpha-1}(1-\theta)^{$new_beta-1}",
        marginal=r"\binom{$trials}{$successes}\frac{1}{\text{B}($alpha,$beta)}\,\text{B}($new_alpha,$new_beta)",
        posterior=r"\frac{\theta^{$new_alpha-1}(1-\theta)^{$new_beta-1}}{\text{B}($new_alpha,$new_beta)}",
        updates=(r"$alpha+$successes", r"$beta+$trials-$successes"),
        meanings=("Weight of successes", "Weight of failures"),
        derived=(("α + β", "Total weight, in trials", lambda p: p.alpha + p.beta),),
        average=r"\frac{$alpha+$beta}{$alpha+$beta+$trials}\cdot\frac{$alpha}{$alpha+$beta}"
        r"+\frac{$trials}{$alpha+$beta+$trials}\cdot\frac{$successes}{$trials}",
        information=r"\frac{$trials}{\theta(1-\theta)}",
        jeffreys=r"\theta^{-1/2}(1-\theta)^{-1/2}",
    ),
    code=Code(
        variable="theta",
        update=("alpha + successes", "beta + trials - successes"),
        distribution="Binomial",
        observed="{successes}",
        arguments={"n": "{trials}", "p": "{x}"},
    ),
)
