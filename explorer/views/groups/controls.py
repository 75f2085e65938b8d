"""Controls for two groups."""

from collections.abc import Callable, Iterable, Iterator

from explorer.base.formatting import number
from explorer.base.keys import Number
from explorer.scenario import link_keys as k
from explorer.scenario.actions.groups import choosing, switch_contrast
from explorer.scenario.examples import typical
from explorer.stats.extent import bulk
from explorer.views import panels
from explorer.views.controls import Controls, Span, round_span, section
from explorer.views.prior_panel import prior_section
from explorer.views.widgets import Box, Button, Hint, Pick, Section, Slider, Widget, row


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
        controls.slider(k.CERTAINTY) if with_certainty else controls.check(k.CONTRAST_TEST),
    )


def control_pick(controls: Controls) -> Pick:
    group_names = (group.name for group in controls.scenario.groups)
    return controls.pick(k.CONTROL)._replace(options=tuple(zip(k.CONTROL.options, group_names, strict=True)))


def allocation_box(controls: Controls) -> Box:
    """Return the box for the ratio of the sizes. While it is empty, it shows the ratio of those that are planned."""
    scenario = controls.scenario
    first, second = scenario.groups
    ratio = scenario.allocation
    present = f"1:{number(ratio, 3)}" if ratio > 1 else f"{number(1 / ratio, 3)}:1"
    label = f"{k.ALLOCATION.label} ({first.name} to {second.name})"
    return controls.text_box(k.ALLOCATION.name, label, k.ALLOCATION.write(scenario[k.ALLOCATION]), hint=present)


def _margin(controls: Controls) -> Slider:
    scenario = controls.scenario

    def span() -> Span:
        if scenario.contrast.is_ratio:
            return 0.05, 4, 0.05
        pair = map(typical, scenario.groups)
        reach = min(max(high - low for low, high in map(bulk, pair)) or 1, 1e14)
        low, high, step = round_span(-reach / 2, reach / 2)
        return max(low, -0.9) if scenario.contrast.support[1] == 1 else low, high, step

    key: Number = scenario.number_key(k.THRESHOLD)
    at = scenario.values.get(key.name, scenario.contrast.no_effect)
    box = controls.number_box(key.name, key.label, key, scenario[key], scenario.contrast.no_effect)
    return controls.placed(box, (key, scenario.contrast), span, key.read_or(box.text, at))
