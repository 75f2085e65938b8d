"""A distribution on a few values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import counted, number
from explorer.stats.distributions.distribution import Argument, Atoms, Distribution
from explorer.stats.numerics.arrays import Array, Floats

TIE = 1e-12  # sums of probabilities that differ by less are the same but for rounding


@dataclass(frozen=True, eq=False)
class Discrete(Distribution):
    """The values rise. Log probabilities keep a value possible however far the data are from it.

    A stack has a row of them for each member. Where the data were impossible, all are -inf.
    """

    values: Array
    logs: Array

    continuous = None

    @classmethod
    def of(cls, values: Sequence[float], weights: Sequence[float]) -> Self:
        with np.errstate(divide="ignore"):
            return cls.from_logs(values, np.log(np.array(weights, float)).tolist())

    @classmethod
    def from_logs(cls, values: Sequence[float], logs: Sequence[float]) -> Self:
        rising, first, uses = np.unique(np.array(values, float), return_index=True, return_counts=True)
        if (uses > 1).any():
            raise InputError(f"The value {number(rising[uses.argmax()], 6)} is given twice. Give it one weight.")
        if max(logs, default=-math.inf) == -math.inf:
            raise InputError("These points have no weight. Give at least one a weight above 0.")
        return cls.scaled(rising, np.array(logs)[first])

    @classmethod
    @np.errstate(invalid="ignore")
    def scaled(cls, values: Array, logs: Array) -> Self:
        logs = logs - logs.max(-1, keepdims=True)
        return cls(values, np.fmax(logs - np.log(np.exp(logs).sum(-1, keepdims=True)), -math.inf))

    def __str__(self) -> str:
        return f"Discrete ({counted(len(self.values), 'values')})"

    @cached_property
    def probabilities(self) -> Array:
        return np.exp(self.logs)

    @cached_property
    def _possible(self) -> Array:
        return self.values[np.isfinite(self.logs).reshape(-1, len(self.values)).any(0)]

    @property
    def underflows(self) -> bool:
        return bool(((self.logs < -690) & (self.logs > -math.inf)).any())

    @property
    def tag(self) -> str:  # type: ignore[override]
        return "logpoints" if self.underflows else "points"

    @property
    def arguments(self) -> Sequence[Argument]:
        weights = self.logs if self.underflows else self.probabilities
        return tuple(self.values.tolist()), tuple(float(f"{weight:.14g}") for weight in weights)

    @property
    def atoms(self) -> Atoms:
        return Atoms(self.values, self.probabilities)

    @property
    def log_atoms(self) -> Array:
        return self.logs

    @property
    def proper(self) -> bool:
        return bool(self.probabilities.any(-1).all())

    @cached_property
    def support(self) -> tuple[float, float]:
        low, high = (self._possible if len(self._possible) else self.values)[[0, -1]].tolist()
        return low, high

    @property
    def allowed(self) -> Array:
        return np.column_stack((self._possible, self._possible))

    @property
    @np.errstate(invalid="ignore")
    def mean(self) -> Floats:
        mean = np.where(self.logs > -math.inf, self.probabilities * self.values, 0).sum(-1)
        return np.where(np.isfinite(mean), np.clip(mean, *self.support), math.inf)[()]

    @property
    def sd(self) -> float:
        if not math.isfinite(self.mean):
            return math.inf
        held = self.probabilities > 0
        return math.sqrt(self.probabilities[held] @ np.square(self.values[held] - self.mean))

    @property
    def modes(self) -> tuple[float, ...]:
        """The most probable values; none if several are all alike."""
        best = self.logs >= self.logs.max() - TIE
        return () if best.all() and len(best) > 1 else tuple(self.values[best].tolist())

    def logpdf(self, x: Floats) -> Array:
        return np.full(np.shape(x), -math.inf)[()]

    def cdf(self, x: Floats) -> Array:
        return self._total(self.values <= np.asarray(x)[..., None])

    def below(self, x: Floats) -> Array:
        return self._total(self.values < np.asarray(x)[..., None])

    def sf(self, x: Floats) -> Array:
        return self._total(self.values > np.asarray(x)[..., None])

    def _total(self, chosen: np.ndarray) -> Array:
        return np.minimum((self.probabilities * chosen).sum(-1), 1)

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        """The first value, counting from that end, by which the probability reaches `p`."""
        way = slice(None, None, -1 if upper else 1)
        wanted = np.maximum(np.asarray(p)[..., None] * (1 - TIE), 5e-324)
        return self.values[way][(self.probabilities[..., way].cumsum(-1) >= wanted).argmax(-1)]
