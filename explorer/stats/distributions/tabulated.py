"""A large mixture from tables, so that a height or a tail costs the same however many components there are."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from propcache.api import cached_property

from explorer.base.pacing import checkpoint
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.integrated import Integrated
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.piecewise import Piecewise
from explorer.stats.numerics.quadrature import Quadrature
from explorer.stats.numerics.whole_line import WholeLine

_TOLERANCE = 1e-10  # of the log density
_MOST_ROUNDING, _MOST_MISSED = 1e-8, 1e-6  # in the log density, and of the area
_LEAST_TAIL = 1e-15  # added to each, so that no cells are spent on following it further
_OUTWARDS = 2.0 ** np.arange(11)
_AT_ONCE = 100_000  # points times components


@dataclass(frozen=True, eq=False)
class Tabulated(Integrated):
    """`exact` gives the log density where it is too low for the `table`."""

    exact: Callable[[Array], Array]
    table: Piecewise
    marks: Array

    @property
    def support(self) -> tuple[float, float]:
        return self.table.line.low, self.table.line.high

    @cached_property
    def landmarks(self) -> Array:
        return self.marks

    @cached_property
    def quadrature(self) -> Quadrature:
        return Quadrature(self.table, self.support, self.marks)

    def log_shape(self, x: Array) -> Array:
        return _filled(self.table, self.exact, x)

    def cdf(self, x: Floats) -> Array:
        return np.exp(self._log_tails[0](x))

    def sf(self, x: Floats) -> Array:
        return np.exp(self._log_tails[1](x))

    @cached_property
    def _log_tails(self) -> list[Callable[[Floats], Array]]:
        def table_of(upper: bool) -> Callable[[Floats], Array]:
            def integrated(x: Floats) -> Array:
                return np.log(self.quadrature.tail(x, upper=upper) + _LEAST_TAIL)

            table = Piecewise.fitted(integrated, self.table.line, self.table.edges, 10 * _TOLERANCE)
            return partial(_filled, table, integrated) if table else integrated

        return [table_of(False), table_of(True)]


def _filled(table: Piecewise, exact: Callable[[Array], Array], x: Floats) -> Array:
    logs = table(x)
    if (missing := np.isnan(logs)).any():
        logs[missing] = exact(np.asarray(x)[missing])
    return logs[()]


@lru_cache(maxsize=4)
@np.errstate(all="ignore")
def tabulated(prior: Distribution) -> Tabulated | None:
    """None unless it is a mixture of one kind, and the table is true to it."""
    if not (isinstance(prior, Mixture) and prior.proper and isinstance(stack := prior.active.stack, Parametric)):
        return None
    means = np.asarray(stack.mean)
    constants = np.log(prior.active.weights) + stack.logpdf(means) - stack.log_kernel(means)
    if not (rounding := 1e-15 * abs(constants).max()) < _MOST_ROUNDING:
        return None

    def exact(x: Array) -> Array:
        def summed(points: Array) -> Array:
            checkpoint()
            terms = stack.log_kernel(points[:, None]) + constants
            most = terms.max(1).clip(-1e300, 1e300)
            return most + np.log(np.exp(np.maximum(terms - most[:, None], -50)).sum(1))

        pieces = np.array_split(x.ravel(), 1 + x.size * len(constants) // _AT_ONCE)
        return np.concatenate([summed(piece) for piece in pieces]).reshape(x.shape)

    # On lattices of powers of 2, so that like components share them.
    low, high = prior.support
    step = np.exp2(np.ceil(np.log2(2 * stack.sd)))
    marks = (np.round(means / step) + np.array([[-1], [0], [1]])) * step
    marks = np.union1d(marks[(low < marks) & (marks < high)], [means.min(), means.max()])
    line = WholeLine(low, high, float(prior.mean), prior.sd)
    ends = line.z(np.clip([low + 1e-281, high - 1e-13], -1e141, 1e141))
    z = line.z(marks)
    edges = np.unique(np.concatenate((z, z[0] - _OUTWARDS, z[-1] + _OUTWARDS)).clip(*ends))
    if not (table := Piecewise.fitted(exact, line, edges, _TOLERANCE + rounding)):
        return None
    found = Tabulated(exact, table, marks)
    return found if found.quadrature.is_resolved and abs(float(found.log_area)) < _MOST_MISSED else None
