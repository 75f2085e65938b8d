"""Any prior as text for a link, and back: `mixture(0.8,beta(2,3),0.2,beta(1,1))`."""

import ast
import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import TypeVar, get_origin

from explorer.base.errors import InputError
from explorer.base.formatting import exact, listed, quoted
from explorer.base.keys import Number
from explorer.families.data_keys import DataKeys
from explorer.stats.distributions.distribution import Argument, Distribution
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.reweighted import Reweighted
from explorer.stats.model import AnyModel, Data
from explorer.stats.updating import posterior

T = TypeVar("T")

# Beside each model's conjugate kind. Each is a dataclass that checks its own fields.
OTHER_KINDS: list[type[Distribution]] = []
_DEEPEST = 20


def written(item: Argument) -> str:
    if isinstance(item, tuple):
        return f"[{','.join(map(written, item))}]"
    return f"{item.tag}({','.join(map(written, item.arguments))})" if isinstance(item, Distribution) else exact(item)


def read(text: str, model: AnyModel, component: Sequence[Number], data: DataKeys) -> Distribution:
    """Python's parser finds the structure; nothing is evaluated. `component` limits a weight and the parameters."""
    try:
        found = _Reader(model, component[0], component[1:], data).value(
            ast.parse(text.strip().lower(), mode="eval").body, 0
        )
        return _each(Distribution, [found])[0]  # type: ignore[type-abstract]
    except InputError:
        raise
    except (SyntaxError, ValueError, TypeError, OverflowError, RecursionError, MemoryError):
        pattern = f"{model.kind.tag}({','.join(model.kind.parameter_names)})"
        raise InputError(f"{quoted(text)} is not a prior with its arguments, such as {pattern}.") from None


def mixed(parts: Sequence[tuple[float, Distribution]]) -> Distribution:
    if not any(weight for weight, _ in parts):
        raise InputError("A mixture needs a component with a weight above 0.")
    if len(parts) == 1:
        return parts[0][1]
    if not all(component.proper for _, component in parts):
        raise InputError("Every component of a mixture must be proper, with no parameter of 0.")
    return Mixture.of(parts)


@dataclass
class _Reader:
    model: AnyModel
    weight: Number
    parameters: Sequence[Number]
    data: DataKeys

    def value(self, node: ast.expr, depth: int) -> Argument:
        match node:
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.Name("inf"):
                return math.inf
            case ast.UnaryOp(ast.USub(), ast.Constant() | ast.Name() as operand):
                return -_each(float, [self.value(operand, depth)])[0]
            case ast.List(items) if depth < _DEEPEST:
                return tuple(self.value(item, depth + 1) for item in items)
            case ast.Call(ast.Name(tag), arguments, []) if depth < _DEEPEST:
                return self._built(tag, [self.value(each, depth + 1) for each in arguments])
        raise ValueError

    def _built(self, tag: str, arguments: list[Argument]) -> Distribution:
        model = self.model
        if tag == model.kind.tag:
            return model.kind.of(*_permitted(self.parameters, arguments))
        if tag == Mixture.tag:
            weights = _permitted([self.weight] * len(arguments[::2]), arguments[::2])
            return mixed(list(zip(weights, _inner(arguments[1::2]), strict=True)))
        if tag == Reweighted.tag:
            keys = self.data.result, self.data.size, self.data.known or Number("known", "Known value", 0, 0, 0)
            result, size, known = _permitted(keys, arguments[1:])
            model.check(data := Data(result, size, known))
            return posterior(_inner(arguments[:1])[0], model, data)
        return self._other(tag, arguments)

    def _other(self, tag: str, arguments: list[Argument]) -> Distribution:
        kinds = {kind.tag: kind for kind in OTHER_KINDS}
        if not is_dataclass(kind := kinds.get(tag)) or not isinstance(kind, type):
            tags = listed([self.model.kind.tag, *kinds, Mixture.tag])
            raise InputError(f"{quoted(tag)} is not a kind of prior in this app. The kinds are {tags}.")
        for field, argument in zip(fields(kind), arguments, strict=True):
            if field.type is Distribution:
                _inner([argument])
            else:
                _each(get_origin(field.type) or float, [argument])
        found = kinds[tag](*arguments)
        if found.support[0] < self.model.support[0] or found.support[1] > self.model.support[1]:
            raise InputError(f"{found} gives weight to values that this app's parameter cannot take.")
        return found


def _each(kind: type[T], arguments: Sequence[Argument]) -> list[T]:
    found = [argument for argument in arguments if isinstance(argument, kind)]
    if len(found) < len(arguments):
        raise TypeError
    return list(found)


def _permitted(keys: Sequence[Number], arguments: Sequence[Argument]) -> list[float]:
    return [key.read(exact(value)) for key, value in zip(keys, _each(float, arguments), strict=True)]


def _inner(arguments: Sequence[Argument]) -> list[Distribution]:
    found = _each(Distribution, arguments)  # type: ignore[type-abstract]
    if not all(each.proper for each in found):
        raise InputError("A prior inside another must be proper, with no parameter of 0.")
    return found
