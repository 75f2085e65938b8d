"""The part of a scenario that is on the screen, for showing to someone who must not see the rest.

No view lists its keys. A key is on the screen if a control shows it, or if the results look different without it.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from explorer import views
from explorer.base.errors import InputError
from explorer.charts import svg
from explorer.charts.steady import Steady
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import names
from explorer.scenario.scenario import Scenario
from explorer.scenario.sides import other_name
from explorer.scenario.state import State, key_name
from explorer.views.controls import Controls
from explorer.views.widgets import Button, Hint, Pair, Section, SideBySide, Widget

_NAVIGATION = names(link.APP, k.VIEW, k.GROUPS, k.GROUP, k.GROUP_NAME) | {other_name(k.GROUP_NAME.name)}
_CHART_SIZE = (900, 380)


def visible_part(state: State) -> Scenario:
    view, examples = views.view_of(state.scenario), views.examples_on_page(state)
    in_controls = _NAVIGATION | set(_keys_in(view.controls(Controls(state, {}, examples))))
    in_controls |= names(view.topic[0] if view.topic else None)
    scenario = _without_unseen_data(state.scenario, examples, in_controls)
    texts, picture = link.pairs(link.write(scenario)), _picture(scenario, examples)

    def looks_alike_without(left_out: Iterable[str]) -> bool:
        reading = link.read(link.query({name: texts[name] for name in texts if name not in left_out}))
        return not reading.problems and _picture(reading.scenario, examples) == picture

    # One key can be needed only for another's sake, as trials are for successes, so this goes on until none is spare.
    spare: set[str] = set()
    doubtful = texts.keys() - in_controls
    if looks_alike_without(doubtful):
        spare = doubtful
    while spare != doubtful:
        found = len(spare)
        for name in sorted(doubtful - spare):
            if looks_alike_without(spare | {name}):
                spare.add(name)
        if len(spare) == found:
            break
    return link.parse(link.query({name: texts[name] for name in texts if name not in spare}))


def _without_unseen_data(scenario: Scenario, examples: Mapping[str, Any], in_controls: frozenset[str]) -> Scenario:
    """A view may mention that there are data without showing them. It then looks the same with twice as many."""
    for is_second in (False, True)[: scenario.groups]:
        group = scenario.b if is_second else scenario
        size = group.family.data.size.name
        if not group.observed or (other_name(size) if is_second else size) in in_controls:
            continue
        with suppress(InputError):  # Twice as many may be past the limit.
            doubled = changes.with_data(group, group.model.combine(group.data, group.data))
            emptied = changes.without_data(group)
            if _picture(doubled.b if is_second else doubled, examples) == _picture(scenario, examples):
                scenario = emptied.b if is_second else emptied
    return scenario


def _picture(scenario: Scenario, examples: Mapping[str, Any]) -> object:
    """Return something that is equal for two scenarios whose results look alike."""
    # An example is placed by the scenario's other values, which must not count as shown for that.
    stand_ins = {**views.view_of(scenario).examples(scenario), **examples}
    sheet = views.sheet_on_page(scenario, Steady(patience=0), stand_ins)
    charts = [svg.draw(chart, *_CHART_SIZE) for chart in sheet.charts]
    # Where a slow curve is still to come, the figures in all their digits stand in for it.
    figures = None if sheet.progress is None else sheet.answers
    return sorted(stand_ins), charts, sheet.sentence, sheet.blocks, sheet.problem, figures


def _keys_in(widgets: Iterable[Widget | None]) -> Iterator[str]:
    for widget in widgets:
        if isinstance(widget, Section | SideBySide):
            yield from _keys_in(widget.children)
        elif isinstance(widget, Pair):
            yield from _keys_in((widget.first, widget.second))
        elif widget and not isinstance(widget, Button | Hint):
            yield key_name(widget.name)
