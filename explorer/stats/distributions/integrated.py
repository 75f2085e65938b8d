"""A distribution from its density alone."""

import math
from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from propcache.api import cached_property

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.quadrature import Quadrature
from explorer.stats.numerics.search import invert


class Integrated(Distribution):
    """A subclass gives `support`, `log_shape` and `landmarks`, and overrides whatever it has in closed form."""

    @abstractmethod
    def log_shape(self, x: Array) -> Array:
        """The log density inside the support, up to a constant."""

    @property
    @abstractmethod
    def landmarks(self) -> Array:
        """A few points across each peak."""

    @property
    def breaks(self) -> Sequence[float]:
        return [end for end in self.support if math.isfinite(end)]

    @cached_property
    def quadrature(self) -> Quadrature:
        return Quadrature(self.log_shape, self.support, np.append(self.landmarks, self.breaks))

    @cached_property
    def _moments(self) -> tuple[float, float]:
        return self.quadrature.moments()

    @property
    def mean(self) -> float:
        return self._moments[0]

    @property
    def sd(self) -> float:
        return self._moments[1]

    @property
    def heavy_tailed(self) -> bool:
        return self.sd == math.inf

    def logpdf(self, x: Floats) -> Array:
        inside = np.clip(x, *self.support)
        with np.errstate(all="ignore"):
            return np.where(inside == x, self.log_shape(np.asarray(inside)) - self.quadrature.log_area, -math.inf)[()]

    def cdf(self, x: Floats) -> Array:
        return self.quadrature.tail(x, upper=False)

    def sf(self, x: Floats) -> Array:
        return self.quadrature.tail(x, upper=True)

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        return invert(self.sf if upper else self.cdf, p, *self.quadrature.bracket(p, upper=upper), rising=not upper)
