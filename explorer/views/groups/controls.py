"""Controls for two groups. The second's are the first's, made for the exchanged scenario and then renamed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from explorer.base.keys import Number
from explorer.scenario import link_keys as k
from explorer.scenario.actions.groups import choose_group, exchange_groups, remove_group, switch_contrast
from explorer.scenario.examples import typical
from explorer.scenario.sides import exchanged, other_name
from explorer.scenario.state import FOR_SECOND
from explorer.views import panels
from explorer.views.controls import Controls, Span, round_span, section
from explorer.views.prior_panel import prior_section
from explorer.views.widgets import (
    Box,
    Button,
    Checkbox,
    Chips,
    Hint,
    Pair,
    Pick,
    Section,
    SideBySide,
    Slider,
    Widget,
    row,
)

Build = Callable[[Controls], Iterable[Widget | None]]


def of_second(controls: Controls, build: Build, *, beside_first: bool = False) -> list[Widget]:
    """Where the first's are on the page too, screen readers hear whose these are."""
    state, spans = controls.state, controls.spans
    memory = replace(state.memory, refused=exchanged(state.memory.refused))
    own = {name[1]: span for name, span in spans.items() if isinstance(name, tuple) and name[0] == FOR_SECOND}
    second = replace(state, scenario=state.scenario.b, memory=memory)
    swapped = Controls(second, own, exchanged(controls.examples), controls.awaited)
    whose = f", {state.scenario.group_names[1]}" * beside_first
    widgets = [_renamed(widget, whose) for widget in build(swapped) if widget]
    spans.update({(FOR_SECOND, name): span for name, span in own.items()})
    return widgets


def of_chosen(controls: Controls, build: Build) -> list[Widget]:
    return of_second(controls, build) if controls.scenario[k.GROUP] == "b" else list(filter(None, build(controls)))


def of_each(controls: Controls, build: Build) -> Iterator[Widget]:
    first, second = controls.scenario.group_names
    yield Hint(first, "group one")
    yield from filter(None, build(controls))
    yield Hint(second, "group two")
    yield from of_second(controls, build, beside_first=True)


def chooser(controls: Controls, label: str) -> Pick:
    options = tuple(zip(map(choose_group.order, "ab"), controls.scenario.group_names, strict=True))
    return Pick("do", label, options, choose_group.order(controls.scenario[k.GROUP]), quiet=True)


def priors_section(controls: Controls, *, robust: bool = False) -> Section:
    [own] = of_chosen(controls, lambda each: [prior_section(each, robust=robust)])
    assert isinstance(own, Section)
    return own._replace(children=(chooser(controls, "Whose prior"), *own.children))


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
        [second] = of_second(controls, lambda each: [each.box(k.GROUP_NAME, "B")._replace(label="Second group")])
        yield row(controls.box(k.GROUP_NAME, "A")._replace(label="First group"), second)
        yield Button("Exchange the groups", exchange_groups.order())
        yield Button("Remove the second group", remove_group.order())

    return controls.folded("groups", "Name or remove a group", children)


def _margin(controls: Controls) -> Slider:
    scenario = controls.scenario

    def span() -> Span:
        if scenario.contrast.is_ratio:
            return 0.05, 4, 0.05
        pair = map(typical, scenario.both)
        reach = min(max(high - low for low, high in (each.bulk for each in pair)) or 1, 1e14)
        low, high, step = round_span(-reach / 2, reach / 2)
        return max(low, -0.9) if scenario.contrast.support[1] == 1 else low, high, step

    key: Number = scenario.number_key(k.THRESHOLD)
    at = scenario.values.get(key.name, scenario.contrast.no_effect)
    box = controls.number_box(key.name, key.label, key, scenario[key], scenario.contrast.no_effect)
    return controls.placed(box, (key, scenario.contrast), span, key.read_or(box.text, at))


def _renamed(widget: Widget, whose: str) -> Widget:
    def order(text: str) -> str:
        return " ".join(each if each.startswith("#") else f"{FOR_SECOND}:{each}" for each in text.split())

    def box(old: Box) -> Box:
        return old._replace(name=other_name(old.name), whose=whose)

    match widget:
        case Box():
            return box(widget)
        case Slider():
            return widget._replace(box=box(widget.box), lead=widget.lead and box(widget.lead), switch=None)
        case Pair():
            first, second = (each._replace(box=box(each.box)) for each in (widget.first, widget.second))
            return Pair(other_name(widget.name), first, second)
        case Pick(name="do"):
            options = tuple((order(value), label) for value, label in widget.options)
            return widget._replace(options=options, value=order(widget.value))
        case Button():
            return widget._replace(do=order(widget.do))
        case Checkbox() | Pick() | Chips():
            return widget._replace(name=other_name(widget.name))
        case Section() | SideBySide():
            return widget._replace(children=tuple(_renamed(child, whose) for child in widget.children))
    return widget
