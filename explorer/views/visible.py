"""The part of a scenario that is on the screen, for showing to someone who must not see the rest.

No view lists its keys. A key is on the screen if a control shows it, or if the results look different without it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from explorer import views
from explorer.base.errors import InputError
from explorer.base.keys import Key
from explorer.charts import svg
from explorer.charts.steady import Steady
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import Names
from explorer.scenario.given import names
from explorer.scenario.group import Group
from explorer.scenario.link_names import key_name, name_in_link
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.views.controls import Controls
from explorer.views.widgets import Button, Hint, Pair, Section, SideBySide, Widget

_NAVIGATION = names(link.APP, k.VIEW, k.GROUPS, k.GROUP)
_CHART_SIZE = (900, 380)


def visible_part(state: State) -> Scenario:
    in_controls = _in_controls(state)
    scenario = _without_unseen_data(state.scenario, in_controls)
    texts, picture = link.texts_of(scenario), _picture(scenario)
    spare: set[str] = set()

    def without(left_out: set[str]) -> link.Reading:
        return link.read(link.query({name: text for name, text in texts.items() if name not in left_out}))

    def find_spare(doubtful: Sequence[set[str]]) -> None:
        """Each try draws the results again, and most keys are spare, so they are tried many at a time."""
        reading = without(spare.union(*doubtful))
        if not reading.problems and _picture(reading.scenario) == picture:
            spare.update(*doubtful)
        elif len(doubtful) > 1:
            middle = len(doubtful) // 2
            find_spare(doubtful[:middle])
            find_spare(doubtful[middle:])

    # A key may be needed only for another's sake, as hiding is for experts, so this goes on until none is found.
    given = [name for name, text in texts.items() if text]  # An empty one tells nothing, and keeps a default away.
    bundles, tried = [bundle for bundle in _bundles(scenario, given) if not bundle & in_controls], None
    while (doubtful := [bundle for bundle in bundles if not bundle <= spare]) and doubtful != tried:
        find_spare(doubtful)
        tried = doubtful
    return without(spare).strict()


def _in_controls(state: State) -> Names:
    view, chosen = views.view_of(state.scenario), state.scenario.group
    sections = list(view.controls(Controls(state, {}, views.examples_on_page(state))))
    keys = _NAVIGATION | names(view.topic[0] if view.topic else None) | set(_keys_in(sections))
    keys = keys.union(*(_in_link(group, [k.GROUP_NAME]) for group in state.scenario.groups))
    # The prior's section shows a drawn prior although it has no box.
    if any(isinstance(section, Section) and section.name == "prior" for section in sections):
        keys |= link.names_of_prior(chosen)
    return keys


def _data_keys(group: Group) -> list[Key[Any]]:
    return [key for key in (*group.family.data.totals, group.family.data.interval) if key]


def _bundles(scenario: Scenario, given: Iterable[str]) -> list[set[str]]:
    """Return the keys in sets that go or stay together. Part of a prior or of the data would say something else."""
    bundles = []
    for group in scenario.groups:
        bundles += [link.names_of_prior(group), _in_link(group, _data_keys(group))]
    bundled = set[str]().union(*bundles)
    bundles += [{name} for name in given if name not in bundled]
    return [bundle for bundle in bundles if not bundle.isdisjoint(given)]


def _without_unseen_data(scenario: Scenario, in_controls: Names) -> Scenario:
    """A view may mention that there are data without showing them. It then looks the same with twice as many."""
    # An example may be placed by the data, which do not count as shown for that.
    examples = views.view_of(scenario).examples(scenario)

    def without_if_unseen(each: Scenario) -> Scenario:
        group, data = each.group, each.group.entered
        if not each.model.observed(data) or _in_link(group, _data_keys(group)) & in_controls:
            return each
        # Their SD may be all of them that the view uses.
        seen = each.showing(suppose_sd=data.sample_sd) if data.sample_sd and k.SUPPOSE_SD not in group else each
        with suppress(InputError):  # Twice as many may be past the limit.
            tally = each.family.data.adding
            doubled = changes.with_data(seen, tally.combine(data, data) if tally else each.model.pooled(data, data))
            before, after = (_picture(one.choosing(scenario.group), examples) for one in (seen, doubled))
            if before == after:
                return changes.without_data(seen)
        return each

    return scenario.with_each_group(without_if_unseen)


def _in_link(group: Group, keys: Iterable[Key[Any]]) -> set[str]:
    return {name_in_link(group.place, key.name) for key in keys}


def _picture(scenario: Scenario, examples: Mapping[str, Any] | None = None) -> object:
    """Return something that is equal for two scenarios whose results look alike."""
    if examples is None:
        examples = views.view_of(scenario).examples(scenario)
    sheet = views.sheet_on_page(scenario, Steady(dragging=True), examples)
    charts = [svg.draw(chart, *_CHART_SIZE) for chart in sheet.charts]
    # Where a slow curve is still to come, the figures in all their digits stand in for it.
    figures = sheet.answers if sheet.is_provisional else None
    return examples, charts, sheet.sentence, sheet.blocks, sheet.problem, figures


def _keys_in(widgets: Iterable[Widget | None]) -> Iterator[str]:
    for widget in widgets:
        if isinstance(widget, Section | SideBySide):
            yield from _keys_in(widget.children)
        elif isinstance(widget, Pair):
            yield from _keys_in((widget.first, widget.second))
        elif widget and not isinstance(widget, Button | Hint):
            yield key_name(widget.name)
