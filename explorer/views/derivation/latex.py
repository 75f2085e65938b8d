"""Numbers in formulas."""

import math
from collections.abc import Mapping
from string import Template

from explorer.base.formatting import number


def filled(formula: str, values: Mapping[str, str]) -> str:
    return Template(formula).substitute({name: f"{{{value}}}" for name, value in values.items()})


def term(value: float) -> str:
    """In brackets where a sign or a power would otherwise bind wrongly."""
    if math.isinf(value):
        return r"\infty" if value > 0 else r"(-\infty)"
    mantissa, _, exponent = number(value, 6).replace(",", "").replace("−", "-").partition("e")
    if exponent:
        return rf"({mantissa}\times 10^{{{exponent}}})"
    return f"({mantissa})" if value < 0 else mantissa


def alone(value: float) -> str:
    return term(value).strip("()")


def exponential(log_value: float) -> str:
    """A marginal likelihood is often too small for a double, while its logarithm is not."""
    return f"e^{{{term(log_value)}}}" if 600 <= abs(log_value) < math.inf else alone(math.exp(log_value))
