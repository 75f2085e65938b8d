"""PyMC, Stan and JAGS models for a prior of any shape."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.exports.code.pieces import Piece, Pieces
from explorer.exports.code.spelling import SPELLINGS, arguments, log_likelihood
from explorer.exports.code.text import data_literals, literal, literals, plus, renamed, render, wrapped
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.half_normal import HalfNormal
from explorer.stats.distributions.logit_normal import LogitNormal
from explorer.stats.model import Data


def write(scenario: Scenario, tool: str) -> str:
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
    writer = {"pymc": _PyMC, "stan": _Stan, "jags": _Jags}[tool](scenario, pieces, tool)
    prior = writer.prior() if pieces.densities else []
    code = render(
        f"any_{tool}",
        scenario,
        tool,
        data=data_literals(scenario, group.data, tool),
        writer=writer,
        prior=prior,
        values=literals(pieces.values, tool),
        count=len(pieces.values),
        dropped=bool((np.isfinite(stated.logs) & ~possible).any()),
    )
    return wrapped(code)


@dataclass(frozen=True, eq=False)
class _Writer:
    scenario: Scenario
    pieces: Pieces
    tool: str

    def prior(self) -> list[str]:
        """The statements for the part that has a density."""
        raise NotImplementedError

    @cached_property
    def constants(self) -> dict[str, tuple[bool, str]]:
        """Further data that `prior` finds it needs: whether each is whole, and its value."""
        return {}

    @property
    def variable(self) -> str:
        """Of the part that has a density."""
        return "continuous" if len(self.pieces.values) else self.scenario.family.code.variable

    @property
    def shares(self) -> list[float]:
        """Of each value, and then of the densities together."""
        return [*self.pieces.weights, *([self.pieces.share] if self.pieces.densities else [])]

    @property
    def alone(self) -> Piece | None:
        return self.pieces.densities[0] if len(self.pieces.densities) == 1 else None

    def number(self, value: float) -> str:
        return literal(value, self.tool)

    def earlier(self, piece: Piece, x: str) -> list[str]:
        return [self._observing(data, x) for data in piece.earlier]

    def _observing(self, data: Data, x: str) -> str:
        family = self.scenario.family
        if not family.model.scaled_likelihood(data).proper:
            raise InputError(
                "The earlier data have a likelihood with no finite area, which samplers refuse. Use SciPy or R."
            )
        values = data_literals(self.scenario, data, self.tool)
        count = sum(name.startswith("earlier") for name in self.constants) // len(values)
        prefix = f"earlier{count + 1}" if count else "earlier"
        for key in family.data.sufficient:
            self.constants[f"{prefix}_{key.name}"] = key.whole, values[key.name]
        names = {name: f"{prefix}_{name}" for name in values} | {family.code.variable: x, "y": prefix}
        return renamed(getattr(family.code, self.tool), names)


class _Gradient(_Writer):
    """A sampler that follows the gradient cannot cross a gap, so it is given a variable with the gaps closed."""

    @cached_property
    def _gaps(self) -> list[tuple[float, float]]:
        """Where each is on the closed line, and its width."""
        found: list[tuple[float, float]] = []
        for (_, end), (start, _) in pairwise(self.pieces.stretches):
            found.append((end - sum(width for _, width in found), start - end))
        return found

    @property
    def sampled(self) -> str:
        return "closed" if self._gaps else self.variable

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = self.pieces.span
        return low, high - sum(width for _, width in self._gaps)

    @property
    def opened(self) -> str:
        """The variable, from the closed one; nothing if there is no gap."""
        steps = [f"{self.number(width)} * (closed > {self.number(at)})" for at, width in self._gaps]
        return " + ".join(["closed", *steps]) if steps else ""

    @property
    def has_drawn(self) -> bool:
        return any(piece.is_drawn for piece in self.pieces.densities)

    @property
    def notes(self) -> list[str]:
        """On the terms of a mixture."""
        pieces = self.pieces.densities
        notes = {
            "A second density in a term is the likelihood of earlier data.": any(each.earlier for each in pieces),
            "The constant that ends a term gives its density an area of 1.": any(each.is_rescaled for each in pieces),
        }
        return [note for note, applies in notes.items() if applies]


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
        return log_likelihood(self.scenario.family.code, "values[i]", "stan")

    def prior(self) -> list[str]:
        x = self.variable
        if piece := self.alone:
            return [*self._single(piece), *self.earlier(piece, x)]
        terms = []
        for piece in self.pieces.densities:
            term = f"log({self.number(piece.weight)}) + {piece.log_density(x, 'stan')}"
            conditions = " && ".join(piece.conditions(x, self.pieces.span, "stan"))
            terms.append(f"  {conditions} ? {term} : negative_infinity()" if conditions else f"  {term}")
        notes = [f"// {note}" for note in self.notes]
        return [*notes, "target += log_sum_exp({", *(f"{term}," for term in terms[:-1]), terms[-1], "});"]

    def _single(self, piece: Piece) -> list[str]:
        x, base = self.variable, piece.base
        cut = piece.is_cut or base.tag == HalfNormal.tag
        notes = ["// The declared bounds truncate the prior."] if cut else []
        if piece.is_drawn or not base.proper or base.tag == LogitNormal.tag:
            is_flat = not base.proper and not SPELLINGS[base.tag].log_kernel
            return [*notes, "// It is flat between them." if is_flat else f"target += {piece.log_base(x, 'stan')};"]
        name, pattern = SPELLINGS[base.tag].stan
        return [*notes, f"{x} ~ {name}({pattern.format(*arguments(base, 'stan'))});"]


class _PyMC(_Gradient):
    @property
    def probabilities(self) -> str:
        total = math.fsum(self.shares)
        return literals((float(f"{share / total:.12g}") for share in self.shares), "pymc")

    def prior(self) -> list[str]:
        x, pieces = self.variable, self.pieces.densities
        if piece := self.alone:
            return [*(self._single(piece) or self._by_density(piece.log_base(x, "pymc"))), *self.earlier(piece, x)]
        if not self.opened and all(map(self._can_be_component, pieces)):
            weights = literals((piece.weight for piece in pieces), "pymc")
            bounds = f", default_transform={self._transform}" if self._transform else ""
            return [
                "components = [",
                *(f"    {self._distribution(piece, '.dist(')})," for piece in pieces),
                "]",
                f'{x} = pm.Mixture("{x}", w=[{weights}], comp_dists=components{bounds}{self._start_if_cut})',
            ]
        *variable, potential = self._by_density("pm.math.logsumexp(pm.math.stack(terms))")
        notes = [f"# {note}" for note in self.notes]
        return [*variable, *notes, "terms = [", *(f"    {self._term(piece)}," for piece in pieces), "]", potential]

    def _has_distribution(self, piece: Piece) -> bool:
        if piece.is_drawn or not piece.base.proper:
            return False
        return not piece.is_cut or (piece.can_be_truncated and piece.base.tag != LogitNormal.tag)

    def _is_defined_throughout(self, piece: Piece) -> bool:
        """Outside their support, some log densities have a gradient that is not a number."""
        (low, high), (first, last) = self.pieces.span, piece.base.support
        return bool(piece.base.breaks) or (first <= low and high <= last)

    def _can_be_component(self, piece: Piece) -> bool:
        return self._has_distribution(piece) and not piece.earlier and self._is_defined_throughout(piece)

    def _distribution(self, piece: Piece, opening: str) -> str:
        """The call is left open, for further arguments."""
        name, pattern = SPELLINGS[piece.base.tag].pymc
        given = pattern.format(*arguments(piece.base, "pymc"))
        if not piece.is_cut:
            return f"pm.{name}{opening}{given}"
        # An end that is left out would be infinite, and not the distribution's own.
        ends = zip(("lower", "upper"), piece.whole.support, strict=True)
        limits = ", ".join(f"{side}={self.number(end)}" for side, end in ends if math.isfinite(end))
        return f"pm.Truncated{opening}pm.{name}.dist({given}), {limits}"

    def _single(self, piece: Piece) -> list[str]:
        """Nothing if PyMC has no such distribution."""
        x = self.variable
        if self._has_distribution(piece):
            opening = f'("{x}", '
            return [f"{x} = {self._distribution(piece, opening)}{self._start_if_cut})"]
        if piece.is_drawn and not self.opened and np.diff(piece.points[0]).all():
            values, heights = (f"np.array([{literals(each, 'pymc')}])" for each in piece.points)
            return [f'{x} = pm.Interpolated("{x}", {values}, {heights})']
        return []

    def _term(self, piece: Piece) -> str:
        x, weight = self.variable, f"np.log({self.number(piece.weight)})"
        conditions = piece.conditions(x, self.pieces.span, "pymc")
        if not conditions:
            return f"{weight} + {piece.log_density(x, 'pymc')}"
        inside = conditions[0] if len(conditions) == 1 else "({}) & ({})".format(*conditions)
        if not self._is_defined_throughout(piece):
            x = f"pm.math.switch({inside}, {x}, {self.number(piece.middle)})"
        return f"pm.math.switch({inside}, {weight} + {piece.log_density(x, 'pymc')}, -np.inf)"

    @property
    def _transform(self) -> str:
        ends = [self.number(end) if math.isfinite(end) else "None" for end in self.bounds]
        return "" if ends == ["None", "None"] else f"pm.distributions.transforms.Interval({', '.join(ends)})"

    def _by_density(self, log_density: str) -> list[str]:
        x, name, (low, high) = self.variable, self.sampled, self.bounds
        if math.isfinite(high - low):
            # The middle, where it would start, may have no density.
            start = "" if self._is_fine_at((low + high) / 2) else f", initval={self._start}"
            made = f'pm.Uniform("{name}", {self.number(low)}, {self.number(high)}{start})'
        else:
            bounds = f", default_transform={self._transform}" if self._transform else ""
            made = f'pm.Flat("{name}", initval={self._start}{bounds})'
        lines = [f"{name} = {made}"]
        if self.opened:
            note = "# The sampler cannot cross a gap in the prior, so it moves along a line with the gaps closed."
            lines = [note, *lines, f'{x} = pm.Deterministic("{x}", {self.opened})']
        return [*lines, f'pm.Potential("prior", {log_density})']

    def _is_fine_at(self, x: float) -> bool:
        return not self.opened and any(math.isfinite(piece.whole.logpdf(x)) for piece in self.pieces.densities)

    @property
    def _start_if_cut(self) -> str:
        """PyMC's own start for a truncated distribution can be on a limit, or beyond it."""
        return f", initval={self._start}" if any(piece.is_cut for piece in self.pieces.densities) else ""

    @property
    def _start(self) -> str:
        """A likely value, on the closed line."""
        belief = self.scenario.group.posterior.continuous or self.pieces.densities[0].whole
        points = belief.quantile(np.array([0.31, 0.5, 0.73]))
        at = float(points[belief.logpdf(points).argmax()])
        room = min(np.ptp(points), *(abs(at - end) for stretch in self.pieces.stretches for end in stretch))
        at -= sum(start - end for (_, end), (start, _) in pairwise(self.pieces.stretches) if start <= at)
        return repr(round(at, 1 - math.floor(math.log10(room))) if room > 0 else at)


class _Jags(_Writer):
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
            x, suffix = (self.variable, "") if self.is_single else (f"component[{place}]", str(place))
            lines += [*self._statements(piece, x, suffix), *self.earlier(piece, x)]
        return lines

    def _statements(self, piece: Piece, x: str, suffix: str) -> list[str]:
        if piece.is_drawn:
            return self._drawn(piece, x, suffix)
        if piece.is_cut and not piece.can_be_truncated:
            return self._by_density(piece, x, suffix)
        base, (low, high) = piece.base, piece.limits
        if base.tag == HalfNormal.tag:
            low = low or 0.0
        pattern = "logit({})" if base.tag == LogitNormal.tag else "{}"
        ends = ["" if end is None else pattern.format(self.number(end)) for end in (low, high)]
        text = SPELLINGS[base.tag].jags.format(*arguments(base, "jags")) + (" T({}, {})".format(*ends) * any(ends))
        if base.tag == LogitNormal.tag:
            return [f"log_odds{suffix} ~ {text}", f"{x} <- ilogit(log_odds{suffix})"]
        return [f"{x} ~ {text}"]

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
        lines = [
            *(f"{name} <- c({literals(column, 'jags')})" for name, column in columns.items()),
            "u ~ dunif(0, 1)",
            "line <- sum(u > below)",
            "rest <- u - below[line]",
            "X <- start[line] + 2 * rest / (height[line] + sqrt(max(0, height[line]^2 + 2 * slope[line] * rest)))",
        ]
        note = "# The drawn prior's quantile at a uniform u."
        if kept.sum() > 1:
            note += " For each straight line, below is the area before it."
        else:  # JAGS refuses to choose among one
            start, height, slope = (self.number(column[0]) for column in list(columns.values())[:3])
            root = f"sqrt(max(0, {height}^2 + 2 * {slope} * u))"
            lines = ["u ~ dunif(0, 1)", f"X <- {start} + 2 * u / ({height} + {root})"]
        names = {name: name + suffix for name in (*columns, "u", "line", "rest")}
        return [note, *(renamed(line, names).replace("X", x) for line in lines)]

    def _by_density(self, piece: Piece, x: str, suffix: str) -> list[str]:
        base, ends = piece.base, np.array(piece.whole.support)
        # An improper density is highest at an end.
        with np.errstate(all="ignore"):
            top = math.inf if base.proper or not np.isfinite(ends).all() else float(base.logpdf(ends).max())
        if not math.isfinite(top):
            why = "so far out in its tail" if base.proper else "unless it has a finite height between two finite limits"
            raise InputError(f"JAGS cannot truncate {base} {why}. Use Stan or PyMC.")
        lines = [f"{x} ~ dunif({literals(ends, 'jags')})"]
        if SPELLINGS[base.tag].log_kernel:
            self.constants[f"zero{suffix}"] = True, "0"
            kernel = SPELLINGS[base.tag].log_kernel.format(*arguments(base, "jags"), x=x, log="log")
            lines += [
                "# A Poisson zero has probability exp(-mean), so observing one multiplies by the prior's density.",
                f"zero{suffix} ~ dpois(-({kernel}){plus(math.ceil(top) + 1, 'jags')})",
            ]
        return lines
