"""What it means to be convinced."""

from dataclasses import dataclass

from explorer.stats.distributions.mixture import Belief
from explorer.stats.numerics.search import Real


@dataclass(frozen=True)
class Conclusion:
    """Convinced: the probability beyond the threshold is at least the certainty."""

    threshold: float
    above: bool
    certainty: float

    def probability(self, belief: Belief) -> Real:
        return belief.sf(self.threshold) if self.above else belief.cdf(self.threshold)

    def holds(self, belief: Belief) -> Real:
        # An exact tie, such as a symmetric posterior at certainty 0.5, counts whichever way it rounds.
        return self.probability(belief) >= self.certainty * (1 - 1e-14)
