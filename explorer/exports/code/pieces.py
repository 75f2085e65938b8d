"""Any prior taken apart into what other tools can write: single values, and densities with limits and earlier data."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self, cast

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import rounded
from explorer.exports.code.spelling import QUANTITIES, SPELLINGS, Quantity, log_density
from explorer.exports.code.text import literal, literals, plus
from explorer.families.named.kind import Spelling
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.drawn import Drawn, Uniform
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.reweighted import Updated
from explorer.stats.distributions.transformed import ChangeOfVariable, Rescaled
from explorer.stats.distributions.truncated import Truncated, truncated
from explorer.stats.model import AnyModel, Data
from explorer.stats.numerics.arrays import Array
from explorer.stats.rescaling import stated_on
from explorer.stats.scales import Scale

_DIGITS = 10  # A limit that was moved to the parameter's scale kept 12 digits, and moving it back spoils the last.
_BOTH = {"r": "{} & {}", "stan": "{} && {}"}  # Python needs brackets.
_DRAWN = {
    "scipy": "np.log(np.interp({x}, [{0}], [{1}], left=0, right=0))",
    "r": 'log(approx(c({0}), c({1}), {x}, yleft = 0, yright = 0, ties = "ordered")$y)',
    "pymc": "drawn_logp({x}, [{0}], [{1}])",
    "stan": "drawn_lpdf({x} | [{0}], [{1}])",
}


def flattened(prior: Distribution) -> list[tuple[float, Distribution]]:
    """The components that have weight, with those of any mixture among them."""
    if prior.tag != Mixture.tag:
        return [(1.0, prior)]
    return [(weight * share, part) for weight, each in prior.components if weight for share, part in flattened(each)]


def is_conjugate(prior: Distribution, model: AnyModel) -> bool:
    """Whether every component is."""
    return all(model.is_conjugate(part) for _, part in flattened(prior))


@dataclass(frozen=True, eq=False)
class Piece:
    """`whole` is in proportion to `base` × the likelihoods of the `earlier` data, within its own support.

    If the prior was `stated_for` another quantity, such as the SD, then `base` and `ends` are of that quantity.
    `whole` is still the parameter's distribution.
    """

    weight: float
    whole: Distribution
    base: Distribution
    ends: tuple[float, float]  # of the part of the base that is kept
    earlier: tuple[Data, ...]
    model: AnyModel
    stated_for: ChangeOfVariable | None = None

    @classmethod
    def of(cls, weight: float, whole: Distribution, model: AnyModel) -> Self:
        base, earlier = whole, list[Data]()
        ends, stated_for = whole.support, None
        while base.tag in (Truncated.tag, Updated.tag, *QUANTITIES):
            arguments: list[Any] = list(base.arguments)
            if base.tag == Updated.tag:
                earlier.insert(0, Data(*arguments[1:]))
            if base.tag in QUANTITIES:
                rescaled = cast(Rescaled, base)
                ends, stated_for = _ends_as_stated(rescaled, ends), rescaled.stated_for
            base = arguments[0]
        if base.tag == Drawn.tag:
            base = _cut(base, *ends)
        elif base.tag not in SPELLINGS:
            raise InputError(f"Code for other tools cannot express {base}. Export the table instead.")
        return cls(weight, whole, base, ends, tuple(earlier), model, stated_for)

    def restated(self, scale: Scale | None) -> Self:
        """Return the same density with a base that is of the quantity on this scale, if the tools have such a base.

        The app holds a lognormal SD as a lognormal precision, and an inverse-gamma variance as a gamma precision.
        """
        if scale is None or self.stated_for:
            return self
        base = stated_on(scale, self.base)
        if base is None or base.tag not in SPELLINGS:
            return self
        ends = _ends_as_stated(Rescaled.of(base, scale), self.ends)
        return replace(self, base=base, ends=ends, stated_for=scale)

    @property
    def quantity(self) -> Quantity | None:
        """This is what the prior was stated for, unless that is the parameter."""
        return QUANTITIES[self.stated_for.name] if self.stated_for else None

    @cached_property
    def as_stated(self) -> "Piece":
        """This is the distribution of the quantity that the prior was stated for, before any earlier data."""
        return Piece(self.weight, truncated(self.base, *self.ends), self.base, self.ends, (), self.model)

    @property
    def is_drawn(self) -> bool:
        return self.base.tag == Drawn.tag

    @property
    def spelling(self) -> Spelling:
        """A drawn base has none."""
        return SPELLINGS[self.base.tag]

    @property
    def limits(self) -> tuple[float | None, float | None]:
        """Those that cut the base."""
        (low, high), (first, last) = self.ends, self.base.support
        return low if low > first else None, high if high < last else None

    @property
    def is_cut(self) -> bool:
        return self.limits != (None, None)

    @property
    def can_be_truncated(self) -> bool:
        """By a tool that divides by a difference of two cdfs."""
        return self.base.proper and self.base.between(*self.ends) > 1e-9

    @cached_property
    def middle(self) -> float:
        return float(self.whole.quantile(0.5))

    @cached_property
    def points(self) -> tuple[Array, Array]:
        """A drawn base's values and heights."""
        values, heights = np.array(self.base.arguments, float)
        return values, heights

    @cached_property
    def _factors(self) -> list[Distribution]:
        return [self.model.scaled_likelihood(data) for data in self.earlier]

    @cached_property
    def _log_area(self) -> float:
        """Under the density as it is written."""
        found = 0.0
        if self.earlier or self.is_cut:
            # The median may fall where a drawn prior has no height.
            points = self.whole.quantile(np.array([0.31, 0.5, 0.73]))
            at = points[np.nan_to_num(self.whole.logpdf(points), posinf=-1e300).argmax()]
            logs = [self._log_base_at(at), *(each.logpdf(at) for each in self._factors)]
            found = float(sum(logs) - self.whole.logpdf(at))
        return found + (math.log(np.trapezoid(*self.points[::-1])) if self.is_drawn else 0)

    def _log_base_at(self, x: float) -> Array:
        """Return the base's log density as one of the parameter."""
        if not self.stated_for:
            return self.base.logpdf(x)
        value = self.stated_for.points(x)
        return self.base.logpdf(value) - self.stated_for.log_slope(value)

    @property
    def needs_constant(self) -> bool:
        return abs(self._log_area) > 1e-12

    def log_base(self, x: str, tool: str) -> str:
        """Return the parameter's log density without the limits, the earlier data or any constant that they need."""
        if quantity := self.quantity:
            return self.as_stated.log_base(quantity.value_at(x, tool), tool) + quantity.log_jacobian_at(x, tool)
        if self.is_drawn:
            return _DRAWN[tool].format(*(literals(each, tool) for each in self.points), x=x)
        return log_density(self.base, x, tool)

    def log_density(self, x: str, tool: str) -> str:
        """Within the limits, with area 1."""
        terms = " + ".join([self.log_base(x, tool), *(log_density(each, x, tool) for each in self._factors)])
        return terms + (plus(-round(self._log_area, 9), tool) if self.needs_constant else "")

    def condition(self, x: str, within: tuple[float, float], tool: str) -> str:
        """Return the test that keeps to its support a variable that ranges over `within`, if one is needed.

        Drawn and uniform densities keep their own.
        """
        if self.base.tag in (Drawn.tag, Uniform.tag) and not self.is_cut and not self.earlier and tool != "stan":
            return ""
        (low, high), found = self.whole.support, []
        if low > within[0]:
            found.append(f"{x} > {literal(low, tool)}")
        if high < within[1]:
            found.append(f"{x} < {literal(high, tool)}")
        if len(found) == 2:
            return _BOTH.get(tool, "({}) & ({})").format(*found)
        return "".join(found)


@dataclass(frozen=True, eq=False)
class Pieces:
    """The `values` have the log probabilities `logs`; the densities share the rest, by weights that sum to 1."""

    values: Array
    logs: Array
    densities: list[Piece]
    share: float  # of the densities

    @classmethod
    def of(cls, prior: Distribution, model: AnyModel) -> Self:
        parts = flattened(prior)
        logs: dict[float, float] = {}
        for weight, part in parts:
            for value, log in zip(part.atoms.values.tolist(), part.log_atoms.tolist(), strict=True):
                logs[value] = float(np.logaddexp(logs.get(value, -math.inf), math.log(weight) + log))
        smooth = [(weight, part) for weight, part in parts if not part.has_atoms]
        share = math.fsum(weight for weight, _ in smooth)
        values = sorted(logs)
        densities = [Piece.of(weight / share, part, model) for weight, part in smooth]
        return cls(np.array(values), np.array([logs[value] for value in values]), densities, share)

    @property
    def weights(self) -> list[float]:
        """Of the values, without the rounding error of their logarithms."""
        return [float(f"{weight:.12g}") for weight in np.exp(self.logs)]

    @property
    def notes(self) -> list[str]:
        """On the terms of a mixture."""
        notes = self.notes_on_scales
        if any(piece.earlier for piece in self.densities):
            notes.append("A second density in a term is the likelihood of earlier data.")
        if any(piece.needs_constant for piece in self.densities):
            notes.append("The constant that ends a term gives its density an area of 1.")
        return notes

    @property
    def notes_on_scales(self) -> list[str]:
        """These explain the densities that were stated for another quantity than the parameter."""
        nouns = dict.fromkeys(piece.stated_for.noun for piece in self.densities if piece.stated_for)
        return [f"A density that is stated for the {noun} is followed by the log of its Jacobian." for noun in nouns]

    @property
    def underflows(self) -> bool:
        return bool((self.logs < -690).any())

    @cached_property
    def stretches(self) -> list[tuple[float, float]]:
        """Where the densities have weight, rising, with a gap between each and the next."""
        found: list[tuple[float, float]] = []
        for low, high in sorted(row for piece in self.densities for row in piece.whole.allowed.tolist()):
            if found and low <= found[-1][1]:
                found[-1] = found[-1][0], max(high, found[-1][1])
            else:
                found.append((low, high))
        return found

    @property
    def span(self) -> tuple[float, float]:
        return self.stretches[0][0], self.stretches[-1][1]


def _ends_as_stated(rescaled: Rescaled, ends: tuple[float, float]) -> tuple[float, float]:
    """Return the ends of a part of the parameter's range as values of the quantity that the prior was stated for."""
    stated = rescaled.source.support
    if rescaled.stated_for.falling:
        stated = stated[::-1]
    # An end that cuts nothing stays exactly as it was given.
    given = dict(zip(rescaled.support, stated, strict=True))
    moved = {end: rounded(rescaled.stated_for.point(end), _DIGITS) for end in ends if end not in given}
    low, high = sorted((given | moved)[end] for end in ends)
    return low, high


def _cut(drawn: Distribution, low: float, high: float) -> Drawn:
    """The part between two values, at the heights that were given."""
    x, y = np.array(drawn.arguments, float)
    after, before = x.searchsorted(low, "right"), x.searchsorted(high)
    first = np.interp(low, x[after - 1 : after + 1], y[after - 1 : after + 1])
    last = np.interp(high, x[before - 1 : before + 1], y[before - 1 : before + 1])
    return Drawn((low, *x[after:before].tolist(), high), (float(first), *y[after:before].tolist(), float(last)))
