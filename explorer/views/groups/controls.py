"""Controls for two groups."""

from collections.abc import Callable, Iterable, Iterator

from explorer.base.keys import Number
from explorer.scenario import link_keys as k
from explorer.scenario.actions.groups import choosing, exchange_groups, remove_group, switch_contrast
from explorer.scenario.examples import typical
from explorer.views import panels
from explorer.views.controls import Controls, Span, round_span, section
from explorer.views.prior_panel import prior_section
from explorer.views.widgets import Button, Hint, Pick, Section, Slider, Widget, row


def of_each(controls: Controls, build: Callable[[Controls], Iterable[Widget]]) -> Iterator[Widget]:
    for group, look in zip(controls.scenario.groups, ("group one", "group two"), strict=True):
        yield Hint(group.name, look)
        yield from build(controls.for_group(group))


def chooser(controls: Controls, label: str) -> Pick:
    options = tuple((choosing(group), group.name) for group in controls.scenario.groups)
    return Pick("do", label, options, choosing(controls.scenario.group), quiet=True)


def priors_section(controls: Controls, *, robust: bool = False) -> Section:
    (first, second), own = controls.scenario.groups, prior_section(controls, robust=robust)
    following = Hint(f"{second.name} has the same prior as {first.name}, until you give it its own.")
    return section(
        own.name, own.title, chooser(controls, "Whose prior"), following if second.follows else None, *own.children
    )


def data_section(controls: Controls) -> Section:
    load = Button("Load a file…", "#data", "quiet") if controls.has_files else None
    return section("data", "Data", *of_each(controls, panels.totals), controls.slider(k.LIMIT), row(load))


def rule_section(controls: Controls, *, with_certainty: bool = True) -> Section:
    scenario = controls.scenario
    return section(
        "conclusion",
        "What would convince you" if with_certainty else "The contrast",
        controls.converting_pick(k.CONTRAST, switch_contrast)._replace(quiet=True)
        if len(scenario.family.contrasts) > 1
        else None,
        controls.pick(k.DIRECTION, quiet=True),
        _margin(controls),
        controls.slider(k.CERTAINTY) if with_certainty else None,
    )


def groups_section(controls: Controls) -> Section:
    def children() -> Iterator[Widget]:
        first, second = (controls.for_group(group) for group in controls.scenario.groups)
        yield row(
            first.box(k.GROUP_NAME, "A")._replace(label="First group"),
            second.box(k.GROUP_NAME, "B")._replace(label="Second group"),
        )
        yield Button("Exchange the groups", exchange_groups.order())
        yield Button("Remove the second group", remove_group.order())

    return controls.folded("groups", "Name or remove a group", children)


def _margin(controls: Controls) -> Slider:
    scenario = controls.scenario

    def span() -> Span:
        if scenario.contrast.is_ratio:
            return 0.05, 4, 0.05
        pair = map(typical, scenario.groups)
        reach = min(max(high - low for low, high in (each.bulk for each in pair)) or 1, 1e14)
        low, high, step = round_span(-reach / 2, reach / 2)
        return max(low, -0.9) if scenario.contrast.support[1] == 1 else low, high, step

    key: Number = scenario.number_key(k.THRESHOLD)
    at = scenario.values.get(key.name, scenario.contrast.no_effect)
    box = controls.number_box(key.name, key.label, key, scenario[key], scenario.contrast.no_effect)
    return controls.placed(box, (key, scenario.contrast), span, key.read_or(box.text, at))
