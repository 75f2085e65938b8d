"""What a fit achieves and the statements to check it by, in the same words for whoever gave the judgements."""

import math

from explorer.base.formatting import number, percent
from explorer.scenario import link_keys as k
from explorer.scenario.fitting import Fit
from explorer.scenario.judgements import Judgements
from explorer.scenario.methods import Comparison
from explorer.stats.distributions.distribution import probability_between
from explorer.views.sheet import Row


def rows(said: Judgements, fit: Fit, whose: str) -> list[Row]:
    found = [Row([each.what, *(_judged(each, v) for v in (each.asked, each.achieved))]) for each in fit.comparisons]
    if fit.targets.answers:
        found.insert(0, Row(["The answers", fit.targets.answers]))
    if (beyond := outside(said, fit)) is not None:
        chance = "none" if said[k.HARD] else "next to none"
        found.append(Row([f"Chance outside {whose} extremes", chance, percent(beyond)]))
    return found


def statements(name: str, fit: Fit) -> tuple[str, ...]:
    spread = fit.landmarks[2] - fit.landmarks[1]
    low, third, two_thirds, high = (number(x, 2, spread=spread) for x in fit.landmarks)
    return (
        f"There is only 1 chance in 20 that the {name} is below {low}.",
        f"There is only 1 chance in 20 that it is above {high}.",
        f"You would as soon bet on “below {third}” as on “{third} to {two_thirds}” or “above {two_thirds}”.",
    )


def outside(said: Judgements, fit: Fit) -> float | None:
    if k.LOWEST not in said and k.HIGHEST not in said:
        return None
    if said[k.HARD]:
        return 0.0
    low, high = said.extremes
    return sum(probability_between(fit.distribution, *tail) for tail in ((-math.inf, low), (high, math.inf)))


def _judged(comparison: Comparison, value: float) -> str:
    return "none" if not math.isfinite(value) else percent(value) if comparison.probability else number(value)
