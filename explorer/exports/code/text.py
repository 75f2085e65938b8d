"""Numbers, comments and long lines, as every kind of exported code writes them."""

import math
import re
from collections.abc import Iterable

from explorer.base.formatting import exact
from explorer.scenario.scenario import Scenario
from explorer.stats.model import Data

SAMPLERS = ("pymc", "stan", "jags")
LOG = {"scipy": "np.log", "r": "log", "pymc": "pm.math.log", "stan": "log", "jags": "log"}
_INFINITY = {"scipy": "np.inf", "r": "Inf"}
_WIDTH = 120


def literal(value: float, tool: str) -> str:
    if not math.isfinite(value):
        return ("-" if value < 0 else "") + _INFINITY.get(tool, "")
    text = exact(float(f"{value:.15g}"))
    return text + ".0" if tool == "stan" and re.fullmatch(r"-?[0-9]+", text) else text


def literals(values: Iterable[float], tool: str) -> str:
    return ", ".join(literal(value, tool) for value in values)


def plus(value: float, tool: str) -> str:
    """A term to add to an expression."""
    return f" {'-' if value < 0 else '+'} {literal(abs(value), tool)}" if value else ""


def data_literals(scenario: Scenario, data: Data, tool: str) -> dict[str, str]:
    """By name; none if nothing was observed, and no SD for a single measurement."""
    keys = scenario.family.data
    values = keys.values(data)
    return {
        key.name: exact(values[key.name]) if key.whole else literal(values[key.name], tool)
        for key in keys.sufficient
        if scenario.model.observed(data) and not (key is keys.sample_sd and data.size == 1)
    }


def wrapped(code: str) -> str:
    """Long lines break inside brackets, where every tool allows it, and as few brackets deep as they can."""
    lines, depth = [], 0
    for line in code.split("\n"):
        indent = " " * (len(line) - len(line.lstrip()) + 4)
        while len(line) > _WIDTH:
            places = [found.end() for found in re.finditer(r"(,| \+| \?) ", _without_comment(line)[: _WIDTH + 1])]
            breaks = [(deep, -at) for at in places if at > _WIDTH / 3 and (deep := depth + _opened(line[:at])) > 0]
            if not breaks:
                break
            at = -min(breaks)[1]
            lines.append(line[:at].rstrip())
            depth, line = depth + _opened(line[:at]), indent + line[at:]
        lines.append(line)
        depth += _opened(_without_comment(line))
    return "\n".join(lines)


def _without_comment(line: str) -> str:
    return re.split("#|//", line)[0]


def _opened(code: str) -> int:
    return sum(map(code.count, "([")) - sum(map(code.count, ")]"))


def comment(text: str) -> str:
    """One line that cannot end its comment, continue it, or pass for an encoding declaration."""
    line = " ".join(text.replace("×", "*").replace("−", "-").split())
    return re.sub(r"coding\s*([:=])", r"coding \1", line).replace("\\", "/").replace("*/", "* /")
