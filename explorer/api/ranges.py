"""A prior fitted into a range other than its own. No link asks for that, so the statistics do not provide for it."""

from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.discrete import Discrete
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.truncated import Truncated


class _Fenced(Truncated):
    """Cut at its own ends, beyond which the whole's formula for the density does not hold."""

    def __str__(self) -> str:
        return str(self.whole)


def usable_over(belief: Distribution, span: tuple[float, float]) -> Distribution:
    """The same distribution, safe to evaluate anywhere in a `span` that holds it."""
    if isinstance(belief, Mixture):
        parts = [(weight, usable_over(part, span)) for weight, part in belief.components]
        return belief if parts == belief.components else Mixture.nested(parts)
    if isinstance(belief, Beta | Gamma) and (span[0] < belief.support[0] or belief.support[1] < span[1]):
        return _Fenced(belief, *belief.support)
    if isinstance(belief, Discrete):
        kept = (span[0] <= belief.values) & (belief.values <= span[1])  # the others have no weight
        return belief if kept.all() else Discrete(belief.values[kept], belief.logs[kept])
    return belief
