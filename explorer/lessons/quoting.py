"""Figures from the page, put into a lesson's words."""

import math
import re
from contextlib import suppress

from explorer.base.errors import InputError
from explorer.base.formatting import number, percent, quoted
from explorer.lessons.curves import CURVES, PREDICTIONS
from explorer.lessons.quantities import NAME, Figure, figure
from explorer.scenario.scenario import Scenario

_QUOTE = re.compile(rf"\{{(%?)({NAME})\}}")
_ATTEMPT = re.compile(rf"\{{[\s%]*(?:now\.|then\.)?({NAME})([^{{}}\n]{{0,30}}\}})?")


def filled(text: str, scenario: Scenario, **others: Scenario | None) -> str:
    """With each {name} replaced by its value, and each {%name} by a percentage. {now.name} is of `now`, and so on."""

    def value(found: re.Match[str]) -> str:
        when, _, name = found[2].partition(".")
        of, name = (others.get(when) or scenario, name) if when in ("now", "then") else (scenario, found[2])
        result = figure(of, name)
        return result if isinstance(result, str) else written(result, as_percent=bool(found[1]))

    return _QUOTE.sub(value, text)


def written(found: Figure, *, as_percent: bool) -> str:
    if not math.isfinite(found.value):
        return "undefined"
    return percent(found.value) if as_percent else number(found.value, found.digits, spread=found.spread)


def refuse_near_quotes(text: str, scenario: Scenario) -> None:
    """Such as { prior.mean }, which students would see as it stands. Other braces, as in {a, b}, are only text."""
    for found in _ATTEMPT.finditer(_QUOTE.sub("", text)):
        is_meant = "." in found[1] and found[1].partition(".")[0] in CURVES | PREDICTIONS
        with suppress(InputError):
            is_meant |= (found[2] or "").strip(" %") == "}" and figure(scenario, found[1]) is not None
        if is_meant:
            right = f"{{{'%' * ('%' in found[0])}{found[1]}}}"
            raise InputError(f"{quoted(found[0])} would be shown as it is. Write {right}, with nothing else inside.")
