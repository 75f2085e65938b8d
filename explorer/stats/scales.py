"""Other scales on which to see a parameter."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from explorer.stats.distributions.beta import Beta, BetaPrime, LogitBeta
from explorer.stats.distributions.distribution import Elicitable, Parametric
from explorer.stats.distributions.gamma import Gamma, InverseGamma, LogGamma, RootInverseGamma
from explorer.stats.distributions.mixture import Belief, Mixture
from explorer.stats.numerics.search import Real


@dataclass(frozen=True)
class Scale:
    """`kind` is the transformed density, Jacobian included, with the original's parameters.

    `flat` is the prior that is flat on this scale. A likelihood takes no Jacobian, so updating
    `flat` gives the likelihood scaled to area 1 here.
    """

    name: str
    label: str
    axis: str  # a pattern for the parameter's symbol
    kind: type[Parametric]
    flat: Parametric
    transform: Callable[[Real], Real]
    inverse: Callable[[Real], Real]

    @property
    def is_natural(self) -> bool:
        return self.name == "natural"

    @property
    def can_be_judged(self) -> bool:
        """People think in an SD or a variance, but not in a logit."""
        return issubclass(self.kind, Elicitable)

    @property
    def falling(self) -> bool:
        return self.point(0.5) < self.point(0.25)

    def view(self, belief: Belief) -> Belief:
        if isinstance(belief, Mixture):
            return Mixture(belief.weights, self.kind.of(*belief.stack.parameters.values()))
        return belief if type(belief) is self.kind else self.kind.of(*belief.parameters.values())

    def point(self, value: float) -> float:
        with np.errstate(divide="ignore"):
            return float(self.transform(np.float64(value)))

    def points(self, values: Real) -> Real:
        with np.errstate(divide="ignore", over="ignore"):
            return np.minimum(self.transform(values), 1e150)


def natural(label: str, flat: Parametric) -> Scale:
    return Scale("natural", label, "{}", type(flat), flat, lambda x: x, lambda y: y)


LOGIT = Scale("logit", "Logit", "logit({})", LogitBeta, Beta(alpha=0, beta=0), special.logit, special.expit)
ODDS = Scale(
    "odds",
    "Odds",
    "Odds, {0}/(1 − {0})",
    BetaPrime,
    Beta(alpha=1, beta=-1),
    lambda x: x / (1 - x),
    lambda y: y / (1 + y),
)
LOG = Scale("log", "Log", "log({})", LogGamma, Gamma(shape=0, rate=0), np.log, np.exp)
VARIANCE = Scale(
    "variance", "Variance", "Variance, 1/{}", InverseGamma, Gamma(shape=-1, rate=0), np.reciprocal, lambda y: 1 / y
)
SD = Scale("sd", "SD", "SD, 1/√{}", RootInverseGamma, Gamma(shape=-0.5, rate=0), lambda x: x**-0.5, lambda y: y**-2)
