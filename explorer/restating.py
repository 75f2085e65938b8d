"""Someone's answers on another scale, as when they turn from the precision to the SD."""

from typing import Any

from explorer import settings as s
from explorer.examples import unanswered
from explorer.formatting import rounded
from explorer.scenario import Scenario
from explorer.stats.scales import Scale


def restated(scenario: Scenario, scale: Scale) -> dict[str, Any]:
    """The changes to its keys. None is for what has no counterpart, such as a mean, and gets a new example."""
    flipped = scale.falling != scenario.asked_scale.falling
    given = scenario.values.keys() - {key.name for key in unanswered(scenario)}

    def moved(value: float) -> float | None:
        there = rounded(scale.point(scenario.asked_scale.inverse(value)), 6) if value > s.LEAST_VALUE else 0
        return there if s.LEAST_VALUE < there < 1e15 else None

    changes: dict[str, Any] = dict.fromkeys(key.name for key in (*s.JUDGEMENTS, s.WIDTH))
    for key in (s.THRESHOLD, s.SUPPOSE, s.TRUTH):
        changes[key.name] = moved(scenario[key]) if key.name in given else None
    if flipped and changes[s.THRESHOLD.name]:
        changes[s.DIRECTION.name] = "below" if scenario[s.DIRECTION] == "above" else "above"
    for pair in ((s.LOWEST, s.HIGHEST), (s.LOWER, s.UPPER)):
        ends = {moved(scenario[key]) for key in pair if key.name in given} - {None}
        if len(ends) == 2:
            changes |= zip((key.name for key in pair), sorted(filter(None, ends)), strict=True)
    points = [(rounded(1 - p, 12) if flipped else p, moved(x)) for p, x in scenario[s.JUDGED]]
    if s.JUDGED.name in given and all(values := [x or 0 for _, x in points]) and points:
        changes[s.JUDGED.name] = tuple(sorted(points))
        if not changes[s.LOWEST.name]:  # an extreme of 0 has no reciprocal
            changes |= {s.LOWEST.name: 0, s.HIGHEST.name: min(rounded(10 * max(values), 1), 1e15)}
    return changes
