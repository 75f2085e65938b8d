"""What a belief about the parameter says about the result of a study."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.stats.distributions.mixture import Belief, parts_of
from explorer.stats.model import Data, Model
from explorer.stats.numerics.search import Real, first_whole, invert

MOST_RESULT = 2**53  # beyond it, doubles skip whole numbers


@dataclass(frozen=True)
class Predictive:
    """The exact distribution of the result of a study of `size`, under a proper belief."""

    model: Model[Any]
    belief: Belief
    size: float
    known: float = 0.0

    def at_least(self, result: Real) -> Real:
        return self.model.tail(self.belief, Data(result, self.size, self.known), upper=True)

    def at_most(self, result: Real) -> Real:
        return self.model.tail(self.belief, Data(result, self.size, self.known), upper=False)

    def quantile(self, p: Real) -> Real:
        """The least result with at least probability `p` at or below it."""
        parts = [part for weight, part in parts_of(self.belief) if weight]
        ends = np.array([self.model.predictive_bracket(part, p, self.size, self.known) for part in parts])
        low, high = ends[:, 0].min(0), ends[:, 1].max(0)
        if not self.model.discrete:
            low, high = np.clip((low, high), -1e200, 1e200)
            return low if len(parts) == 1 else invert(self.at_most, p, low, high)
        high = np.minimum(high, MOST_RESULT)
        return first_whole(lambda k: self.at_most(k.astype(float)) >= p - 1e-13, low, high).astype(float)

    def chances(self, edges: Real) -> Real:
        """The probability from each edge up to, but without, the next."""
        below, above = self.at_most(edges - self.model.discrete), self.at_least(edges)
        return np.maximum(np.where(below[1:] < 0.5, np.diff(below), -np.diff(above)), 0)
