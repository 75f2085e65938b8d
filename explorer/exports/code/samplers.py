"""PyMC, Stan and JAGS models for a prior of any shape."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count, pairwise
from typing import Self

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.exports.code.blocks import Blocks, Constant, rendered
from explorer.exports.code.likelihood import Observations, log_likelihood
from explorer.exports.code.pieces import Piece, Pieces, is_conjugate
from explorer.exports.code.spelling import QUANTITIES, SPELLINGS, arguments
from explorer.exports.code.text import literal, literals, plus
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.transformed import ChangeOfVariable


def write(scenario: Scenario, tool: str, suffix: str) -> Blocks:
    group = scenario.group
    stated = Pieces.of(group.prior, scenario.model)
    # A sampler that started at a value which the data rule out would stop there.
    possible = np.isfinite(stated.logs)
    if group.observed and len(stated.values):
        with np.errstate(all="ignore"):
            possible &= scenario.model.log_likelihood(stated.values, group.data) > -math.inf
    pieces = replace(stated, values=stated.values[possible], logs=stated.logs[possible])
    if pieces.underflows and tool != "stan":
        raise InputError("Some of these probabilities are too small to write without logarithms. Use Stan, SciPy or R.")
    writers: dict[str, type[_Writer]] = {"pymc": _PyMC, "stan": _Stan, "jags": _Jags}
    writer = writers[tool].of(scenario, tool, suffix, pieces)
    prior = writer.prior() if pieces.densities else []
    statement = writer.present() if group.observed else ""
    return rendered(
        "any",
        scenario,
        tool,
        suffix,
        writer.constants,
        caution=SPELLINGS[scenario.model.kind.tag].caution if writer.is_conjugate else "",
        writer=writer,
        prior=prior,
        statement=statement,
        values=literals(pieces.values, tool),
        count=len(pieces.values),
        dropped=bool((np.isfinite(stated.logs) & ~possible).any()),
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class _Writer(Observations):
    pieces: Pieces
    _studies: Iterator[int] = field(default_factory=lambda: count(1))  # numbers the sets of earlier data

    @classmethod
    def of(cls, scenario: Scenario, tool: str, suffix: str, pieces: Pieces) -> Self:
        """Return the writer of these pieces, on the scale that suits the tool."""
        raise NotImplementedError

    def prior(self) -> list[str]:
        """The statements for the part that has a density."""
        raise NotImplementedError

    @property
    def is_conjugate(self) -> bool:
        return is_conjugate(self.scenario.group.prior, self.scenario.model)

    @property
    def parameter(self) -> str:
        return self.scenario.family.code.variable + self.suffix

    @property
    def variable(self) -> str:
        """Of the part that has a density."""
        return f"continuous{self.suffix}" if len(self.pieces.values) else self.parameter

    @property
    def shares(self) -> list[float]:
        """Of each value, and then of the densities together."""
        return [*self.pieces.weights, *([self.pieces.share] if self.pieces.densities else [])]

    @property
    def alone(self) -> Piece | None:
        return self.pieces.densities[0] if len(self.pieces.densities) == 1 else None

    def number(self, value: float) -> str:
        return literal(value, self.tool)

    def present(self) -> str:
        """The statement about the group's own data."""
        names = self.declare(self.scenario.group.data)
        return self.statement(self.scenario.family.code, "y", names | {"x": self.parameter})

    def earlier(self, piece: Piece, x: str) -> list[str]:
        lines = []
        for data in piece.earlier:
            if not self.scenario.model.scaled_likelihood(data).proper:
                raise InputError(
                    "The earlier data have a likelihood with no finite area, which samplers refuse. Use SciPy or R."
                )
            place = next(self._studies)
            label = f"earlier{place}" if place > 1 else "earlier"
            names = self.declare(data, f"{label}_")
            lines.append(self.statement(self.scenario.family.code, label, names | {"x": x}))
        return lines


@dataclass(frozen=True, eq=False, kw_only=True)
class _Gradient(_Writer):
    """A sampler that follows the gradient cannot cross a gap, so it is given a variable with the gaps closed.

    If every density was `stated_for` one other quantity, such as the SD, that quantity is sampled. The `pieces` are
    then its own, and the `natural` ones are the parameter's.
    """

    natural: Pieces
    stated_for: ChangeOfVariable | None = None

    @classmethod
    def of(cls, scenario: Scenario, tool: str, suffix: str, pieces: Pieces) -> Self:
        densities = [piece.restated(scenario.group.priors.stated_for) for piece in pieces.densities]
        scales = {piece.stated_for for piece in densities}
        # Within a mixture, the likelihood of earlier data is written as a density of the parameter.
        mixes_earlier = len(densities) > 1 and any(piece.earlier for piece in densities)
        if len(scales) != 1 or None in scales or mixes_earlier:
            return cls(scenario, tool, suffix, pieces=pieces, natural=pieces)
        stated = replace(pieces, densities=[piece.as_stated for piece in densities])
        return cls(scenario, tool, suffix, pieces=stated, natural=pieces, stated_for=scales.pop())

    @property
    def is_conjugate(self) -> bool:
        return not self.stated_for and super().is_conjugate

    @property
    def stated(self) -> str:
        """This variable has the prior's density."""
        if not self.stated_for:
            return self.variable
        return QUANTITIES[self.stated_for.name].name + self.suffix

    @property
    def derived(self) -> str:
        """This gives the parameter from the stated variable, and is empty if they are the same."""
        if not self.stated_for:
            return ""
        return QUANTITIES[self.stated_for.name].parameter_at(self.stated, self.tool)

    def _earlier_if_alone(self) -> list[str]:
        """Return the statements about a lone density's earlier data. In a mixture they are part of each term."""
        return self.earlier(self.natural.densities[0], self.variable) if self.alone else []

    @cached_property
    def _gaps(self) -> list[tuple[float, float]]:
        """Where each is on the closed line, and its width."""
        found: list[tuple[float, float]] = []
        for (_, end), (start, _) in pairwise(self.pieces.stretches):
            found.append((end - sum(width for _, width in found), start - end))
        return found

    @property
    def sampled(self) -> str:
        return f"closed{self.suffix}" if self._gaps else self.stated

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = self.pieces.span
        return low, high - sum(width for _, width in self._gaps)

    @property
    def opened(self) -> str:
        """The stated variable, from the closed one; nothing if there is no gap."""
        steps = [f"{self.number(width)} * ({self.sampled} > {self.number(at)})" for at, width in self._gaps]
        return " + ".join([self.sampled, *steps]) if steps else ""


class _Stan(_Gradient):
    @property
    def constraint(self) -> str:
        ends = zip(("lower", "upper"), self.bounds, strict=True)
        given = ", ".join(f"{name}={literal(end, '')}" for name, end in ends if math.isfinite(end))
        return f"<{given}>" if given else ""

    @property
    def log_shares(self) -> str:
        if not self.pieces.underflows:
            return f"log([{literals(self.shares, 'stan')}]')"
        rest = [math.log(self.pieces.share)] if self.pieces.densities else []
        return f"[{literals([*self.pieces.logs, *rest], 'stan')}]'"

    @property
    def likelihood(self) -> str:
        return log_likelihood(self.scenario, f"values{self.suffix}[i]", "stan", self.suffix)

    def prior(self) -> list[str]:
        x = self.stated
        if piece := self.alone:
            return [*self._single(piece), *self._earlier_if_alone()]
        terms = []
        for piece in self.pieces.densities:
            term = f"log({self.number(piece.weight)}) + {piece.log_density(x, 'stan')}"
            inside = piece.condition(x, self.pieces.span, "stan")
            terms.append(f"  {inside} ? {term} : negative_infinity()" if inside else f"  {term}")
        notes = [f"// {note}" for note in self.pieces.notes]
        return [*notes, "target += log_sum_exp({", *(f"{term}," for term in terms[:-1]), terms[-1], "});"]

    def _single(self, piece: Piece) -> list[str]:
        x, base = self.stated, piece.base
        is_half = not piece.is_drawn and piece.spelling.is_half
        notes = ["// The declared bounds truncate the prior."] if piece.is_cut or is_half else []
        if not base.proper and not piece.spelling.log_kernel:
            return [*notes, "// It is flat."]
        if piece.is_drawn or not base.proper or ("stan" in piece.spelling.logs and not is_half):
            return [*notes, f"target += {piece.log_base(x, 'stan')};"]
        name, pattern = piece.spelling.stan
        return [*notes, f"{x} ~ {name}({pattern.format(*arguments(base, 'stan'))});"]


class _PyMC(_Gradient):
    @property
    def probabilities(self) -> str:
        total = math.fsum(self.shares)
        return literals((float(f"{share / total:.12g}") for share in self.shares), "pymc")

    def prior(self) -> list[str]:
        if piece := self.alone:
            lines = self._single(piece) or self._by_density(piece.log_base(self.stated, "pymc"))
        else:
            lines = self._mixture()
        if self.derived:
            lines.append(f'{self.variable} = pm.Deterministic("{self.variable}", {self.derived})')
        return [*lines, *self._earlier_if_alone()]

    def _mixture(self) -> list[str]:
        x, pieces = self.stated, self.pieces.densities
        if not self.opened and all(map(self._can_be_component, pieces)):
            weights = literals((piece.weight for piece in pieces), "pymc")
            components = f"components{self.suffix}"
            # PyMC finds the transform by itself only for components of one kind.
            bounds = "" if self.is_conjugate else self._transform
            return [
                f"{components} = [",
                *(f"    {self._distribution(piece, '.dist(')})," for piece in pieces),
                "]",
                f'{x} = pm.Mixture("{x}", w=[{weights}], comp_dists={components}{bounds}{self._start_if_cut})',
            ]
        terms = f"terms{self.suffix}"
        *variable, potential = self._by_density(f"pm.math.logsumexp(pm.math.stack({terms}))")
        notes = [f"# {note}" for note in self.pieces.notes]
        return [*variable, *notes, f"{terms} = [", *(f"    {self._term(piece)}," for piece in pieces), "]", potential]

    def _has_distribution(self, piece: Piece) -> bool:
        if piece.is_drawn or piece.quantity or not piece.base.proper:
            return False
        # To truncate, PyMC needs a cdf, which it may lack for a distribution that is made from another.
        is_derived = piece.spelling.is_half or piece.spelling.jags_through
        return not piece.is_cut or (piece.can_be_truncated and not is_derived)

    def _is_defined_throughout(self, piece: Piece) -> bool:
        """Outside their support, some log densities have a gradient that is not a number."""
        (low, high), (first, last) = self.pieces.span, piece.base.support
        if piece.stated_for:
            low, high = sorted(map(piece.stated_for.point, (low, high)))
        return bool(piece.base.breaks) or (first <= low and high <= last)

    def _can_be_component(self, piece: Piece) -> bool:
        return self._has_distribution(piece) and not piece.earlier and self._is_defined_throughout(piece)

    def _distribution(self, piece: Piece, opening: str) -> str:
        """The call is left open, for further arguments."""
        name, pattern = piece.spelling.pymc
        given = pattern.format(*arguments(piece.base, "pymc"))
        if not piece.is_cut:
            return f"pm.{name}{opening}{given}"
        # An end that is left out would be infinite, and not the distribution's own.
        ends = zip(("lower", "upper"), piece.whole.support, strict=True)
        limits = ", ".join(f"{side}={self.number(end)}" for side, end in ends if math.isfinite(end))
        return f"pm.Truncated{opening}pm.{name}.dist({given}), {limits}"

    def _single(self, piece: Piece) -> list[str]:
        """Nothing if PyMC has no such distribution."""
        x = self.stated
        if self._has_distribution(piece):
            opening = f'("{x}", '
            return [f"{x} = {self._distribution(piece, opening)}{self._start_if_cut})"]
        if piece.is_drawn and not self.opened and np.diff(piece.points[0]).all():
            values, heights = (f"np.array([{literals(each, 'pymc')}])" for each in piece.points)
            return [f'{x} = pm.Interpolated("{x}", {values}, {heights})']
        return []

    def _term(self, piece: Piece) -> str:
        x, weight = self.stated, f"np.log({self.number(piece.weight)})"
        inside = piece.condition(x, self.pieces.span, "pymc")
        if not inside:
            return f"{weight} + {piece.log_density(x, 'pymc')}"
        if not self._is_defined_throughout(piece):
            x = f"pm.math.switch({inside}, {x}, {self.number(piece.middle)})"
        return f"pm.math.switch({inside}, {weight} + {piece.log_density(x, 'pymc')}, -np.inf)"

    @property
    def _transform(self) -> str:
        """The argument that keeps a variable within the bounds, if there are any."""
        ends = [self.number(end) if math.isfinite(end) else "None" for end in self.bounds]
        if ends == ["None", "None"]:
            return ""
        return f", default_transform=pm.distributions.transforms.Interval({', '.join(ends)})"

    def _by_density(self, log_density: str) -> list[str]:
        x, name, (low, high) = self.stated, self.sampled, self.bounds
        if math.isfinite(high - low):
            # The middle, where it would start, may have no density.
            start = "" if self._is_fine_at((low + high) / 2) else f", initval={self._start}"
            made = f'pm.Uniform("{name}", {self.number(low)}, {self.number(high)}{start})'
        elif self.is_conjugate:
            made = f'pm.HalfFlat("{name}")' if low == 0 else f'pm.Flat("{name}")'
        else:
            made = f'pm.Flat("{name}", initval={self._start}{self._transform})'
        lines = [f"{name} = {made}"]
        if self.opened:
            note = "# The sampler cannot cross a gap in the prior, so it moves along a line with the gaps closed."
            lines = [note, *lines, f'{x} = pm.Deterministic("{x}", {self.opened})']
        if self.is_conjugate and not self.pieces.densities[0].spelling.log_kernel:  # flat
            return lines
        return [*lines, f'pm.Potential("prior{self.suffix}", {log_density})']

    def _is_fine_at(self, x: float) -> bool:
        return not self.opened and any(math.isfinite(piece.whole.logpdf(x)) for piece in self.pieces.densities)

    @property
    def _start_if_cut(self) -> str:
        """PyMC's own start for a truncated distribution can be on a limit, or beyond it."""
        return f", initval={self._start}" if any(piece.is_cut for piece in self.pieces.densities) else ""

    @property
    def _start(self) -> str:
        """A likely value, on the closed line."""
        belief = self.scenario.group.posterior.continuous or self.natural.densities[0].whole
        points = belief.quantile(np.array([0.31, 0.5, 0.73]))
        best = belief.logpdf(points).argmax()
        if self.stated_for:
            points = self.stated_for.points(points)
        at = float(points[best])
        room = min(np.ptp(points), *(abs(at - end) for stretch in self.pieces.stretches for end in stretch))
        at -= sum(start - end for (_, end), (start, _) in pairwise(self.pieces.stretches) if start <= at)
        return repr(round(at, 1 - math.floor(math.log10(room))) if room > 0 else at)


class _Jags(_Writer):
    @classmethod
    def of(cls, scenario: Scenario, tool: str, suffix: str, pieces: Pieces) -> Self:
        densities = []
        for piece in pieces.densities:
            # JAGS has no inverse-gamma, so its users write such a variance or lifetime as the parameter's gamma.
            if scenario.model.is_conjugate(piece.base):
                densities.append(piece)
            else:
                densities.append(piece.restated(scenario.group.priors.stated_for))
        return cls(scenario, tool, suffix, pieces=replace(pieces, densities=densities))

    @property
    def is_single(self) -> bool:
        return bool(self.alone) and not len(self.pieces.values)

    @property
    def weights(self) -> str:
        shares = (piece.weight * self.pieces.share for piece in self.pieces.densities)
        return literals([*self.pieces.weights, *shares], "jags")

    def prior(self) -> list[str]:
        """Each component observes its own earlier data, which leaves the weights as they are."""
        lines = []
        for place, piece in enumerate(self.pieces.densities, len(self.pieces.values) + 1):
            x, suffix = self.variable, self.suffix
            if not self.is_single:
                x, suffix = f"component{suffix}[{place}]", f"{place}{suffix}"
            lines += [*self._statements(piece, x, suffix), *self.earlier(piece, x)]
        return lines

    def _statements(self, piece: Piece, x: str, suffix: str) -> list[str]:
        if quantity := piece.quantity:
            name = quantity.name + suffix
            return [*self._statements(piece.as_stated, name, suffix), f"{x} <- {quantity.parameter_at(name, 'jags')}"]
        if piece.is_drawn:
            return self._drawn(piece, x, suffix)
        spelling = piece.spelling
        if not spelling.jags:
            raise InputError(f"JAGS has no distribution for {piece.base}. Use Stan or PyMC.")
        if piece.is_cut and not piece.can_be_truncated:
            return self._by_density(piece, x, suffix)
        distribution = spelling.jags.format(*arguments(piece.base, "jags")) + self._truncation(piece)
        if through := spelling.jags_through:
            name = through.name + suffix
            return [f"{name} ~ {distribution}", f"{x} <- {through.inverse.format(name)}"]
        return [f"{x} ~ {distribution}"]

    def _truncation(self, piece: Piece) -> str:
        """An end of the base's own range is not a limit, so a function that has no value there is never given it."""
        low, high = piece.limits
        if piece.spelling.is_half:
            low = low or 0.0
        ends = ["" if end is None else self.number(end) for end in (low, high)]
        if not any(ends):
            return ""
        if through := piece.spelling.jags_through:
            ends = [end and through.function.format(end) for end in ends]
            if through.falls:
                ends.reverse()
        return " T({}, {})".format(*ends)

    def _drawn(self, piece: Piece, x: str, suffix: str) -> list[str]:
        values, heights = piece.points
        heights = heights / np.trapezoid(heights, values)
        areas = np.diff(values) * (heights[1:] + heights[:-1]) / 2
        kept = areas > 0
        columns = {
            "start": values[:-1][kept],
            "height": heights[:-1][kept],
            "slope": np.diff(heights)[kept] / np.diff(values)[kept],
            "below": np.append(0, areas[kept].cumsum()[:-1]),
        }
        note, u = "# The drawn prior's quantile at a uniform u.", f"u{suffix}"
        if kept.sum() > 1:
            line, rest = f"line{suffix}", f"rest{suffix}"
            start, height, slope, below = (f"{name}{suffix}[{line}]" for name in columns)
            lines = [
                f"{note} For each straight line, below is the area before it.",
                *(f"{name}{suffix} <- c({literals(column, 'jags')})" for name, column in columns.items()),
                f"{u} ~ dunif(0, 1)",
                f"{line} <- sum({u} > below{suffix})",
                f"{rest} <- {u} - {below}",
            ]
        else:  # JAGS refuses to choose among one
            start, height, slope, _ = (self.number(column[0]) for column in columns.values())
            lines, rest = [note, f"{u} ~ dunif(0, 1)"], u
        root = f"sqrt(max(0, {height}^2 + 2 * {slope} * {rest}))"
        return [*lines, f"{x} <- {start} + 2 * {rest} / ({height} + {root})"]

    def _by_density(self, piece: Piece, x: str, suffix: str) -> list[str]:
        base, ends = piece.base, np.array(piece.whole.support)
        # An improper density is highest at an end.
        with np.errstate(all="ignore"):
            top = math.inf if base.proper or not np.isfinite(ends).all() else float(base.logpdf(ends).max())
        if not math.isfinite(top):
            why = "so far out in its tail" if base.proper else "unless it has a finite height between two finite limits"
            raise InputError(f"JAGS cannot truncate {base} {why}. Use Stan or PyMC.")
        lines = [f"{x} ~ dunif({literals(ends, 'jags')})"]
        if piece.spelling.log_kernel:
            self.constants.append(Constant(f"zero{suffix}", "0"))
            kernel = piece.spelling.log_kernel.format(*arguments(base, "jags"), x=x, log="log")
            lines += [
                "# A Poisson zero has probability exp(-mean), so observing one multiplies by the prior's density.",
                f"zero{suffix} ~ dpois(-({kernel}){plus(math.ceil(top) + 1, 'jags')})",
            ]
        return lines
