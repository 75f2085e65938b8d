"""What it means to be convinced."""

from dataclasses import dataclass

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.numerics.arrays import Array, Flags


@dataclass(frozen=True)
class Conclusion:
    """Convinced: the probability beyond the threshold is at least the certainty."""

    threshold: float
    above: bool
    certainty: float

    def probability(self, belief: Distribution) -> Array:
        return belief.sf(self.threshold) if self.above else belief.below(self.threshold)

    def holds(self, belief: Distribution) -> Flags:
        return self.is_reached(self.probability(belief))

    def is_reached(self, probability: Array) -> Flags:
        # An exact tie, such as a symmetric posterior at certainty 0.5, counts whichever way it rounds.
        return probability >= self.certainty * (1 - 1e-14)
