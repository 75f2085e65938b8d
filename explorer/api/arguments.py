"""A caller's arguments as numbers, or an InputError that names them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explorer.base.errors import InputError
from explorer.base.formatting import exact, quoted
from explorer.base.keys import Number

Pairs: TypeAlias = Iterable[Sequence[float]] | Mapping[float, float]


def numbers(name: str, given: ArrayLike) -> NDArray[np.float64]:
    """Of any shape. Infinity is allowed, and NaN is not."""
    try:
        found = np.asarray(given)
        if found.dtype.kind in "biuf" or all(isinstance(each, Real | Decimal) for each in found.flat):
            values = found.astype(float)
            if not np.isnan(values).any():
                return values
    except (ValueError, OverflowError):
        pass  # ragged, or too large for a double
    raise InputError(f"{name} must be a number or a list of numbers, not {quoted(repr(given))}.", name)


def finite(name: str, given: float, least: float = -math.inf) -> float:
    try:
        value = float(given) if isinstance(given, Real | Decimal) else numbers(name, given).item()
    except (ValueError, OverflowError):
        value = math.nan
    if not (math.isfinite(value) and value >= least):
        bound = f", {least:g} or more" if math.isfinite(least) else ""
        raise InputError(f"{name} must be one finite number{bound}, not {quoted(repr(given))}.", name)
    return value


def positive(name: str, given: float) -> float:
    if (value := finite(name, given)) <= 0:
        raise InputError(f"{name} must be above 0, not {value:g}.", name)
    return value


def probability(name: str, given: float) -> float:
    if not 0 < (value := finite(name, given)) < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1, not {value:g}.", name)
    return value


def permitted(key: Number, given: float) -> float:
    """Within the limits that it has in a link."""
    return key.read(exact(finite(key.name, given)))


def limit(key: Number, given: float | None, endless: float) -> float:
    """An end of a range, which need not have one."""
    return endless if given is None or (isinstance(given, Real) and given == endless) else permitted(key, given)


def pairs(name: str, given: Pairs, meaning: str) -> list[list[float]]:
    rows = given.items() if isinstance(given, Mapping) else given
    try:
        found = numbers(name, list(rows))
        if found.ndim == 2 and found.shape[1] == 2:
            return found.tolist()
    except (TypeError, InputError):
        pass
    raise InputError(f"{name} must be pairs of {meaning}, not {quoted(repr(given))}.", name)
