"""Any prior as text for a link, and back: `mixture(0.8,beta(2,3),0.2,uniform(0,1))`."""

import ast
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from explorer.base.errors import InputError
from explorer.base.formatting import exact, listed, number, quoted
from explorer.base.keys import Number
from explorer.families.data_keys import DataKeys
from explorer.families.form import Form
from explorer.families.named.kind import Kind
from explorer.stats.distributions.discrete import Discrete
from explorer.stats.distributions.distribution import Argument, Distribution, ingredients
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.reweighted import Updated
from explorer.stats.distributions.transformed import Rescaled
from explorer.stats.distributions.truncated import Truncated, truncated
from explorer.stats.model import AnyModel
from explorer.stats.rescaling import as_natural
from explorer.stats.scales import Scale
from explorer.stats.updating import posterior

T = TypeVar("T")

WEIGHT = Number("weight", "Weight", 1, 0, 1e6, slider=(0, 5, 0.1))
_DEEPEST = 12


def written(item: Argument) -> str:
    if isinstance(item, tuple):
        return f"[{','.join(map(written, item))}]"
    return f"{item.tag}({','.join(map(written, item.arguments))})" if isinstance(item, Distribution) else exact(item)


def mixed(parts: Sequence[tuple[float, Distribution]]) -> Distribution:
    if not any(weight for weight, _ in parts):
        raise InputError("A mixture needs a component with a weight above 0.")
    if len(parts) == 1:
        return parts[0][1]
    if not all(component.proper for _, component in parts):
        raise InputError("Every component of a mixture must be proper, with no parameter of 0.")
    return Mixture.nested(parts)


def possible(prior: Distribution, model: AnyModel) -> Distribution:
    low, high = model.support
    if model.is_ratio and prior.has_atoms and 0 in prior.atoms.values:
        raise InputError("A ratio cannot be exactly 0. Remove that value, or make it a small one.")
    for _, part in () if model.is_conjugate(prior) else prior.components:
        if part.support[0] < low or part.support[1] > high:
            allowed = f"from {number(low)} to {number(high)}" if math.isfinite(high) else f"above {number(low)}"
            raise InputError(
                f"{part} gives weight to values that the parameter cannot take. Truncate it to those {allowed}."
            )
    return prior


@dataclass(frozen=True)
class Reader:
    """Reads the kinds of prior that one family has, within that family's limits."""

    model: AnyModel
    data: DataKeys
    parameters: Sequence[Number]  # of the conjugate prior
    named: Mapping[str, Kind]
    forms: Mapping[str, Form]
    scales: Sequence[Scale]  # for which a prior can be stated, as in `sd(halfnormal(1))`
    is_of_parameter: bool  # itself, so that it can have been updated by data

    def read(self, text: str) -> Distribution:
        """Python's parser finds the structure, and nothing is evaluated."""
        try:
            return _priors([self._value(ast.parse(text.strip().lower(), mode="eval").body, 0)])[0]
        except InputError as error:
            raise InputError(str(error)) from None  # without the keys of its parts
        except (SyntaxError, ValueError, TypeError, OverflowError, RecursionError, MemoryError):
            pattern = f"{self.model.kind.tag}({','.join(self.model.kind.parameter_names)})"
            raise InputError(f"{quoted(text)} is not a prior with its arguments, such as {pattern}.") from None

    def _value(self, node: ast.expr, depth: int) -> Argument:
        match node:
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.Name("inf"):
                return math.inf
            case ast.UnaryOp(ast.USub(), ast.Constant() | ast.Name() as operand):
                return -_each(float, [self._value(operand, depth)])[0]
            case ast.List(items) if depth <= _DEEPEST:
                return tuple(self._value(item, _DEEPEST + 1) for item in items)
            case ast.Call(ast.Name(tag), arguments, []) if depth < _DEEPEST:
                return self._built(tag, [self._value(each, depth + 1) for each in arguments])
        raise ValueError

    def _built(self, tag: str, arguments: list[Argument]) -> Distribution:
        model = self.model
        if tag == model.kind.tag:
            is_flat = tuple(arguments) == tuple(model.flat.arguments)
            return model.flat if is_flat else model.kind.of(*_permitted(self.parameters, arguments))
        if tag == Mixture.tag:
            weights = _permitted([WEIGHT] * len(arguments[::2]), arguments[::2])
            return mixed(list(zip(weights, _priors(arguments[1::2]), strict=True)))
        if tag in self.named:
            return self.named[tag].build(*_permitted(self.named[tag].parameters, arguments))
        others: dict[str, Callable[[str, list[Argument]], Distribution]] = {}
        if self.named:
            others = dict.fromkeys(("drawn", "points", "logpoints"), self._points)
            others |= {Truncated.tag: self._truncated}
            others |= {Updated.tag: self._updated} if self.is_of_parameter else {}
            others |= {scale.name: self._rescaled for scale in self.scales}
        if tag not in others:
            tags = listed(dict.fromkeys([model.kind.tag, *self.named, *others, Mixture.tag]))
            raise InputError(f"{quoted(tag)} is not a kind of prior in this app. The kinds are {tags}.")
        return others[tag](tag, arguments)

    def _points(self, tag: str, arguments: list[Argument]) -> Distribution:
        values, weights = (_each(float, each) for each in _each(tuple, arguments))
        are_logs = tag == "logpoints"
        form = self.forms["points" if are_logs else tag]
        [key] = form.keys
        rows = key.read(key.write(zip(values, map(math.exp, weights) if are_logs else weights, strict=True)))
        return Discrete.from_logs(values, weights) if are_logs else form.build(rows)

    def _truncated(self, _: str, arguments: list[Argument]) -> Distribution:
        low, high = _each(float, arguments[1:])
        return truncated(_priors(arguments[:1])[0], low, high)

    def _rescaled(self, tag: str, arguments: list[Argument]) -> Distribution:
        [stated] = _priors(arguments)
        if any(isinstance(each, Updated | Rescaled) for each in ingredients(stated)):
            raise InputError(f"The prior inside {tag}(…) must be stated for that quantity itself.")
        return as_natural(next(scale for scale in self.scales if scale.name == tag), stated)

    def _updated(self, _: str, arguments: list[Argument]) -> Distribution:
        model, keys = self.model, self.data
        data = keys.written_data(*_permitted(keys.written_keys, arguments[1:]))
        model.check(data)
        found = posterior(possible(_priors(arguments[:1])[0], model), model, data)
        if not found.proper:
            raise InputError(f"Those data leave {arguments[0]} with no proper posterior.")
        return found


def _each(kind: type[T], arguments: Sequence[Argument]) -> list[T]:
    found = [argument for argument in arguments if isinstance(argument, kind)]
    if len(found) < len(arguments):
        raise TypeError
    return list(found)


def _priors(arguments: Sequence[Argument]) -> list[Distribution]:
    return _each(Distribution, arguments)  # type: ignore[type-abstract]


def _permitted(keys: Sequence[Number], arguments: Sequence[Argument]) -> list[float]:
    return [key.read(exact(value)) for key, value in zip(keys, _each(float, arguments), strict=True)]
