"""Other scales on which to see a parameter."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from propcache.api import cached_property
from scipy import special

from explorer.stats.distributions.beta import Beta, BetaPrime, LogBeta, LogitBeta
from explorer.stats.distributions.discrete import Discrete
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.gamma import Gamma, InverseGamma, LogGamma, RootInverseGamma
from explorer.stats.distributions.logit_normal import FromLogit
from explorer.stats.distributions.lognormal import LogNormal
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.parametric import Elicitable, Parametric
from explorer.stats.distributions.stack import Looped
from explorer.stats.distributions.transformed import Transformed
from explorer.stats.numerics.arrays import Array, Floats


@dataclass(frozen=True, eq=False)
class Scale:
    """`flat` is the conjugate prior that is flat on this scale, and `kind` what its kind becomes here."""

    name: str
    label: str
    formula: str  # {0} is the parameter
    kind: type[Parametric]
    flat: Parametric
    transform: Callable[[Array], Array]
    inverse: Callable[[Array], Array]
    log_slope: Callable[[Array], Array]  # of the inverse: the Jacobian
    formula_is_title: bool = False

    @property
    def is_natural(self) -> bool:
        return self.kind is type(self.flat)

    @property
    def can_be_judged(self) -> bool:
        """People think in an SD or a variance, but not in a logit."""
        return self.is_natural or issubclass(self.kind, Elicitable)

    @cached_property
    def falling(self) -> bool:
        return self.point(0.5) < self.point(0.25)

    def view(self, distribution: Distribution) -> Distribution:
        if self.is_natural:
            return distribution
        if type(distribution) is type(self.flat):
            return self.kind.of(*distribution.parameters.values())
        if isinstance(distribution, Mixture):
            is_own = type(distribution.stack) is type(self.flat) or isinstance(distribution.stack, Looped)
            parts = distribution.stack if is_own else Looped([part for _, part in distribution.components])
            return Mixture(distribution.weights, self.view(parts))
        if isinstance(distribution, Discrete):
            way = slice(None, None, -1 if self.falling else 1)
            return Discrete(np.array([*map(self.point, distribution.values)])[way], distribution.logs[..., way])
        if isinstance(distribution, FromLogit) and self is LOGIT:
            return distribution.logit
        if isinstance(distribution, LogNormal) and self is LOG:
            return distribution.log
        if isinstance(distribution, Looped):
            return Looped([self.view(member) for member in distribution.members])
        return Transformed(distribution, self)

    def point(self, value: float) -> float:
        with np.errstate(divide="ignore"):
            return float(self.transform(np.asarray(value, float)))

    def points(self, values: Floats) -> Array:
        with np.errstate(divide="ignore", over="ignore"):
            return np.minimum(self.transform(np.asarray(values)), 1e150)

    def natural_point(self, value: float) -> float:
        with np.errstate(all="ignore"):
            return float(self.inverse(np.asarray(value, float)))


def natural(label: str, flat: Parametric) -> Scale:
    return Scale("natural", label, "{0}", type(flat), flat, np.asarray, np.asarray, np.zeros_like)


LOGIT = Scale(
    "logit",
    "Logit",
    "logit({0})",
    LogitBeta,
    Beta(alpha=0, beta=0),
    special.logit,
    special.expit,
    lambda y: special.log_expit(y) + special.log_expit(-y),
    formula_is_title=True,
)
ODDS = Scale(
    "odds",
    "Odds",
    "{0}/(1 − {0})",
    BetaPrime,
    Beta(alpha=1, beta=-1),
    lambda x: x / (1 - x),
    lambda y: y / (1 + y),
    lambda y: -2 * np.log1p(y),
)
LOG = Scale(
    "log", "Log", "log({0})", LogGamma, Gamma(shape=0, rate=0), np.log, np.exp, np.asarray, formula_is_title=True
)
LOG_PROBABILITY = replace(LOG, kind=LogBeta, flat=Beta(alpha=0, beta=1))
VARIANCE = Scale(
    "variance",
    "Variance",
    "1/{0}",
    InverseGamma,
    Gamma(shape=-1, rate=0),
    np.reciprocal,
    np.reciprocal,
    lambda y: -2 * np.log(y),
)
LIFETIME = replace(VARIANCE, name="lifetime", label="Mean lifetime")
SD = Scale(
    "sd",
    "SD",
    "1/√{0}",
    RootInverseGamma,
    Gamma(shape=-0.5, rate=0),
    lambda x: x**-0.5,
    lambda y: y**-2,
    lambda y: np.log(2) - 3 * np.log(y),
)
