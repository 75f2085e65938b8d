"""A distribution from its density alone."""

import math
from abc import abstractmethod

import numpy as np
from propcache.api import cached_property

from explorer.stats.distributions.distribution import WithMoments
from explorer.stats.numerics.arrays import Array, Floats, clipped
from explorer.stats.numerics.quadrature import Quadrature
from explorer.stats.numerics.search import invert


class Integrated(WithMoments):
    """A subclass gives `support`, `log_shape` and `landmarks`, and overrides whatever it has in closed form."""

    @abstractmethod
    def log_shape(self, x: Array) -> Array:
        """The log density inside the support, up to a constant."""

    @property
    def is_stack(self) -> bool:
        return False

    @cached_property
    def quadrature(self) -> Quadrature:
        return Quadrature(self.log_shape, self.support, np.append(self.landmarks, self.breaks), many=self.is_stack)

    @cached_property
    def log_area(self) -> Floats:
        """Under `log_shape`."""
        return self.quadrature.log_area

    @cached_property
    def proper(self) -> bool:
        return bool(np.isfinite(self.log_area).all())

    @cached_property
    def moments(self) -> tuple[float, float]:
        return self.quadrature.moments()

    @property
    def mean(self) -> Floats:
        return self.quadrature.mean() if self.is_stack else self.moments[0]

    @property
    def heavy_tailed(self) -> bool:
        return self.sd == math.inf

    def grid_points(self) -> Array:
        return self.quadrature.points

    @np.errstate(all="ignore")
    def logpdf(self, x: Floats) -> Array:
        inside = clipped(x, *self.support)
        logs = self.log_shape(inside) - (self.log_area if self.proper else 0)
        return np.where(inside == x, np.fmax(logs, -math.inf), -math.inf)[()]

    def cdf(self, x: Floats) -> Array:
        return self.quadrature.tail(x, upper=False)

    def sf(self, x: Floats) -> Array:
        return self.quadrature.tail(x, upper=True)

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        return invert(self.sf if upper else self.cdf, p, *self.quadrature.bracket(p, upper=upper), rising=not upper)

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        if not self.is_stack:
            return self.quantile(p, upper=upper)
        return self.quadrature.interpolated(np.subtract(1, p) if upper else p)
