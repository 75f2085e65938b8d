"""How belief passes from the prior to the data as a study with a fixed estimate grows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from explorer.base.errors import InputError
from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import AnyModel, Data, Studies
from explorer.stats.numerics.arrays import Array, Flags
from explorer.stats.numerics.search import first_real, first_whole
from explorer.stats.updating import has_closed_form, posterior

MOST_SIZE = 1e9
_SIZES: Array = np.unique(np.append(np.arange(1.0, 100), np.geomspace(100, MOST_SIZE, 100).round()))


@dataclass(frozen=True)
class Tipping:
    """The data's estimate is exactly `value` at every size, so results may be fractional."""

    model: AnyModel
    prior: Distribution
    value: float
    known: float = 0.0

    def posterior(self, sizes: ArrayLike) -> Distribution:
        sizes = np.asarray(sizes, float)
        return posterior(self.prior, self.model, Studies(self.model.result_at(self.value, sizes), sizes, self.known))

    def equal_weight(self) -> float:
        """The size at which the posterior mean is halfway from the prior mean to the estimate."""
        if self.prior.proper and not np.isfinite(self.prior.mean):
            raise InputError(f"{self.prior} has no mean, so the data have no halfway point to reach.")
        if self.model.is_conjugate(self.prior) or np.isclose(self.prior.mean, self.value, rtol=1e-9, atol=0):
            one = Data(float(self.model.result_at(self.value, 1.0)), 1.0, self.known)
            of_prior, of_one = self.model.weights(self.model.nearest_conjugate(self.prior), one)
            return of_prior / of_one
        start = float(self.prior.mean)

        def past_half(sizes: Array) -> Flags:
            return (np.asarray(self.posterior(sizes).mean) - start) / (self.value - start) >= 0.5

        sizes = np.geomspace(1e-15, 1e30 if has_closed_form(self.prior, self.model) else MOST_SIZE, 200)
        first = max(int(past_half(sizes).argmax()), 1)
        return float(first_real(past_half, sizes[first - 1 : first], sizes[first : first + 1])[0])

    def changes(self, conclusion: Conclusion) -> list[tuple[int, bool]]:
        """Each whole size at which the conclusion starts (True) or stops (False) holding."""

        def holds(sizes: Array) -> Flags:
            return conclusion.holds(self.posterior(sizes))

        at_start = self.prior.proper and bool(conclusion.holds(self.prior))
        return _flips(holds, at_start)


def _flips(holds: Callable[[Array], Flags], at_start: bool) -> list[tuple[int, bool]]:
    states, sizes = np.append(at_start, holds(_SIZES)), np.append(0, _SIZES)
    before = np.flatnonzero(states[1:] != states[:-1])
    after = states[before + 1]
    found = first_whole(lambda size: holds(size.astype(float)) == after, sizes[before] + 1, sizes[before + 1])
    return list(zip(found.tolist(), after.tolist(), strict=True))
