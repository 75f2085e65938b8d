"""Other scales on which to see a parameter."""

from dataclasses import dataclass, replace

import numpy as np
from propcache.api import cached_property
from scipy import special

from explorer.stats.distributions.beta import Beta, BetaPrime, LogBeta, LogitBeta
from explorer.stats.distributions.discrete import Discrete
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.gamma import Gamma, InverseGamma, LogGamma, RootInverseGamma
from explorer.stats.distributions.logit_normal import FromLogit
from explorer.stats.distributions.lognormal import FLAT_IN_LOGS, LogNormal
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.normal import Normal
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.distributions.stack import Looped
from explorer.stats.distributions.transformed import ChangeOfVariable, Rescaled, Transformed


@dataclass(frozen=True, eq=False)
class Scale(ChangeOfVariable):
    """A change of variable that the user can choose, which knows the distributions that have a formula under it.

    `flat` is the conjugate prior that is flat on this scale, and `kind` is what its kind becomes here.
    """

    formula: str  # {0} is the parameter
    kind: type[Parametric]
    flat: Parametric
    formula_is_title: bool = False

    @cached_property
    def is_natural(self) -> bool:
        return self.kind is type(self.flat)

    def view(self, distribution: Distribution) -> Distribution:
        if self.is_natural:
            return distribution
        if isinstance(distribution, Rescaled) and distribution.stated_for is self:
            return distribution.source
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


def natural(label: str, flat: Parametric) -> Scale:
    return Scale(
        name="natural",
        label=label,
        formula="{0}",
        kind=type(flat),
        flat=flat,
        transform=np.asarray,
        inverse=np.asarray,
        log_slope=np.zeros_like,
    )


LOGIT = Scale(
    name="logit",
    label="Logit",
    formula="logit({0})",
    kind=LogitBeta,
    flat=Beta(alpha=0, beta=0),
    transform=special.logit,
    inverse=special.expit,
    log_slope=lambda y: special.log_expit(y) + special.log_expit(-y),
    formula_is_title=True,
)
ODDS = Scale(
    name="odds",
    label="Odds",
    formula="{0}/(1 − {0})",
    kind=BetaPrime,
    flat=Beta(alpha=1, beta=-1),
    transform=lambda x: x / (1 - x),
    inverse=lambda y: y / (1 + y),
    log_slope=lambda y: -2 * np.log1p(y),
)
LOG = Scale(
    name="log",
    label="Log",
    formula="log({0})",
    kind=LogGamma,
    flat=Gamma(shape=0, rate=0),
    transform=np.log,
    inverse=np.exp,
    log_slope=np.asarray,
    formula_is_title=True,
)
LOG_RATIO = replace(LOG, kind=Normal, flat=FLAT_IN_LOGS)
LOG_PROBABILITY = replace(LOG, kind=LogBeta, flat=Beta(alpha=0, beta=1))
VARIANCE = Scale(
    name="variance",
    label="Variance",
    formula="1/{0}",
    kind=InverseGamma,
    flat=Gamma(shape=-1, rate=0),
    transform=np.reciprocal,
    inverse=np.reciprocal,
    log_slope=lambda y: -2 * np.log(y),
)
LIFETIME = replace(VARIANCE, name="lifetime", label="Mean lifetime")
SD = Scale(
    name="sd",
    label="SD",
    formula="1/√{0}",
    kind=RootInverseGamma,
    flat=Gamma(shape=-0.5, rate=0),
    transform=lambda x: x**-0.5,
    inverse=lambda y: y**-2,
    log_slope=lambda y: np.log(2) - 3 * np.log(y),
)
