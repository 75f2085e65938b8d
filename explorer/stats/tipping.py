"""How belief passes from the prior to the data as a study with a fixed estimate grows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.mixture import Belief, Mixture
from explorer.stats.model import Data, Model
from explorer.stats.numerics.search import Real, first_real, first_whole

MOST_SIZE = 1e9
_SIZES = np.unique(np.append(np.arange(1, 100), np.geomspace(100, MOST_SIZE, 100).round()))


@dataclass(frozen=True)
class Tipping:
    """The data's estimate is exactly `value` at every size, so results may be fractional."""

    model: Model[Any]
    prior: Belief
    value: float
    known: float = 0.0

    def posterior(self, sizes: Real) -> Belief:
        sizes = np.asarray(sizes, float)
        return self.model.posterior(self.prior, Data(self.model.result_at(self.value, sizes), sizes, self.known))

    def equal_weight(self) -> float:
        """The size at which the posterior mean is halfway from the prior mean to the estimate."""
        if not isinstance(self.prior, Mixture) or np.isclose(self.prior.mean, self.value, rtol=1e-9, atol=0):
            one = Data(self.model.result_at(self.value, 1.0), 1.0, self.known)
            of_prior, of_one = self.model.weights(self.model.reduced(self.prior), one)
            return of_prior / of_one
        start = self.prior.mean

        def past_half(sizes: Real) -> Real:
            return (self.posterior(sizes).mean - start) / (self.value - start) >= 0.5

        sizes = np.geomspace(1e-15, 1e30, 200)
        first = max(int(past_half(sizes).argmax()), 1)
        return float(first_real(past_half, sizes[first - 1 : first], sizes[first : first + 1])[0])

    def changes(self, conclusion: Conclusion) -> list[tuple[int, bool]]:
        """Each whole size at which the conclusion starts (True) or stops (False) holding."""

        def holds(sizes: Real) -> Real:
            return conclusion.holds(self.posterior(sizes))

        at_start = self.prior.proper and bool(conclusion.holds(self.prior))
        return _flips(holds, at_start)


def _flips(holds: Callable[[Real], Real], at_start: bool) -> list[tuple[int, bool]]:
    states, sizes = np.append(at_start, holds(_SIZES)), np.append(0, _SIZES)
    before = np.flatnonzero(states[1:] != states[:-1])
    after = states[before + 1]
    found = first_whole(lambda size: holds(size) == after, sizes[before] + 1, sizes[before + 1])
    return list(zip(found.tolist(), after.tolist(), strict=True))
