"""The priors that are given point by point."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from explorer.api.arguments import Pairs, pairs
from explorer.api.distributions import Moments
from explorer.base.formatting import rounded
from explorer.families.form import Form
from explorer.families.normal import NORMAL
from explorer.stats.distributions.distribution import Distribution as Belief


@dataclass(frozen=True)
class _Points(Moments):
    """With the limits that they have in a link to the app whose range is the widest."""

    points: tuple[tuple[float, float], ...]

    _form: ClassVar[Form]
    _second: ClassVar[str]

    def __init__(self, points: Pairs) -> None:
        [key] = self._form.keys
        rows = pairs("points", points, f"a value and its {self._second}")
        self._hold(self._form.build(key.read(key.write(rows))))


@dataclass(frozen=True, init=False)
class Drawn(_Points, tags=["drawn"]):
    """Heights at rising values, joined by straight lines and scaled to area 1. A repeated value makes a step."""

    _form, _second = NORMAL.priors.drawn_form, "height"

    @classmethod
    def _fields_of(cls, belief: Belief) -> Iterable[object]:
        return [tuple(zip(*belief.arguments, strict=True))]


@dataclass(frozen=True, init=False)
class Discrete(_Points, tags=["points", "logpoints"]):
    """From values and their weights. `points` are the values, rising, with their probabilities."""

    _form, _second = NORMAL.priors.discrete_form, "weight"

    @classmethod
    def _fields_of(cls, belief: Belief) -> Iterable[object]:
        values, probabilities = (each.tolist() for each in belief.atoms)
        return [tuple((value, rounded(share, 14)) for value, share in zip(values, probabilities, strict=True))]
