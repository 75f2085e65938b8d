"""The controls of the prior, in whichever form it is stated."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from explorer.base.formatting import exact, round_up, rounded
from explorer.base.keys import Key, Number
from explorer.base.row_keys import Rows, Tagged, table_of
from explorer.families.family import Family
from explorer.families.form import Form
from explorer.families.named.normal import LOGIT_NORMAL
from explorer.families.priors import Preset, Priors
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.earlier import see_studies
from explorer.scenario.actions.prior import reduce_prior, use_preset
from explorer.scenario.actions.shaping import SHAPES, add_component, add_point, drop_row, span_of, use_grid, use_shape
from explorer.scenario.actions.switching import PRESENT_FORM, carry, switch_form
from explorer.stats.distributions.reweighted import Updated
from explorer.stats.updating import has_closed_form
from explorer.views.controls import Controls, Span, section
from explorer.views.panels import remove
from explorer.views.studies import heterogeneity
from explorer.views.widgets import Box, Button, Hint, Pick, Section, Widget, row

_EDITABLE_ROWS = 12
_PLACES = ("location", "mean", "low", "high")
_SPREADS = ("scale", "sd", "rate")


def prior_section(controls: Controls, *, robust: bool = False, with_scale: bool = False) -> Section:
    """A view that has the choice of scale nowhere else asks for it `with_scale`."""
    scenario = controls.scenario
    group = scenario.group
    family, form, stated, chosen = scenario.family, group.form, group.stated_prior, scenario.chosen_priors
    is_other, robust = _is_other(group.priors, form), robust or group.rests_on_studies
    fixed = {each.prior: name for name, each in family.priors.presets.items() if isinstance(each, Preset)}
    current = fixed.get(stated, "") if scenario.model.is_conjugate(stated) else ""
    of_what = _of_what(family, group.priors)
    is_on_another_scale = group.priors is not chosen
    return section(
        "prior",
        f"Prior {of_what}".strip(),
        *(controls.scale_choice(chosen.scale.name) if with_scale else ()),
        _forms(chosen, form, of_what if is_on_another_scale else ""),
        _kinds(chosen, form) if is_other and not is_on_another_scale else None,
        *_editor(controls),
        row(*(_of_parameter(controls, box) for box in controls.ends(k.TRUNCATE)))
        if is_other or k.TRUNCATE in scenario
        else None,
        controls.slider(k.ROBUST) if (robust and k.ROBUST.name in scenario.keys) or k.ROBUST in scenario else None,
        *_simpler(controls),
        None if is_other else _presets(family, current),
        _carry(controls),
    )


def _noun(family: Family, priors: Priors) -> str:
    return priors.stated_for.noun if priors.stated_for else family.natural_scale.label.lower()


def _of_what(family: Family, priors: Priors) -> str:
    """Return words that say which quantity a prior is for, where there is a choice."""
    return f"for the {_noun(family, priors)}" if family.priors.other_scales else ""


def _of_parameter(controls: Controls, box: Box) -> Box:
    """Where the page may be showing another scale."""
    group = controls.scenario.group
    cut, _, side = box.label.partition(" ")
    if not group.family.priors.other_scales:
        return box
    return box._replace(label=f"{cut} {_noun(group.family, group.priors)} {side}")


def _is_other(priors: Priors, form: Form) -> bool:
    return bool(priors.other_forms) and form in (*priors.other_forms, priors.any_form)


@cache
def _forms(priors: Priors, present: Form, elsewhere: str) -> Pick:
    """Where the present form is on another scale, `elsewhere` says which."""
    is_other = _is_other(priors, present)
    listed = dict.fromkeys((*priors.offered_forms, *([] if is_other or elsewhere else [present])))
    options = [(switch_form.order(form.name), form.label) for form in listed]
    if elsewhere:
        options.append((switch_form.order(PRESENT_FORM), f"{present.label} {elsewhere}"))
    if priors.other_forms:
        options.append((switch_form.order((present if is_other else priors.other_forms[0]).name), "Other"))
    value = switch_form.order(PRESENT_FORM if elsewhere else present.name)
    return Pick("do", "Parameters", tuple(options), value, "list", quiet=True)


@cache
def _kinds(priors: Priors, present: Form) -> Pick:
    is_probability = priors.model.support == LOGIT_NORMAL.build(0, 1).support
    suited = (form for form in priors.other_forms if is_probability or form.name != LOGIT_NORMAL.tag)
    options = tuple((switch_form.order(form.name), form.label) for form in dict.fromkeys((*suited, present)))
    return Pick("do", "Kind of prior", options, switch_form.order(present.name), "menu", quiet=True)


@cache
def _presets(family: Family, chosen: str) -> Pick:
    of_what = _of_what(family, family.priors)
    options = tuple(
        (use_preset.order(name), f"{preset} {of_what}".strip() if isinstance(preset, Preset) else str(preset))
        for name, preset in family.priors.presets.items()
    )
    return Pick("do", "Presets", (("", "Presets…"), *options), chosen and use_preset.order(chosen), "menu", quiet=True)


def _editor(controls: Controls) -> Iterator[Widget]:
    scenario = controls.scenario
    group = scenario.group
    priors, form, key = group.priors, group.form, group.form.keys[0]
    if isinstance(key, Tagged):
        yield from _named(controls, key)
    elif form is priors.mixture_form:
        yield from _components(controls, key)
    elif priors.other_forms and form in (priors.drawn_form, priors.discrete_form):
        yield from _points(controls, key, is_drawn=form is priors.drawn_form)
    elif group.rests_on_studies:
        yield from heterogeneity(controls, form.keys[1])
        yield Button("See or change the studies", see_studies.order())
    elif table_of(key):
        if group.statement.whole.tag == Updated.tag:
            yield Hint("An earlier prior, with the totals of the data that have updated it. It is kept exactly.")
        yield from row_boxes(controls, key)
    else:
        yield from (controls.slider(each) for each in form.keys if isinstance(each, Number))


def _named(controls: Controls, key: Tagged) -> Iterator[Widget]:
    for index, (column, value) in enumerate(zip(key.columns, controls.scenario[key][0], strict=True)):

        def first(column: Number = column, value: float = value) -> Span:
            if column.name in _SPREADS and value:  # An improper gamma has a rate of 0.
                step = round_up(value / 40)
                return step, rounded(100 * step, 1), step
            scale = controls.scenario.group.priors.scale
            return controls.value_span(scale, closed=True) if column.name in _PLACES else column.slider

        box = controls.cell(key, 0, index)
        yield controls.placed(box, column, first, column.read_or(box.text, value))


def _points(controls: Controls, key: Key[Any], *, is_drawn: bool) -> Iterator[Widget]:
    scenario = controls.scenario
    scale = scenario.family.scale_named(scenario.group.priors.scale.name)
    is_on_chart = scale.is_natural if scenario.has_two_groups else scale is scenario.scale
    if scenario[k.LESSON] and not is_drawn:
        yield Hint("Outside a lesson, the stems can be dragged on the chart.")
    elif scenario[k.VIEW] == k.VIEW.default and is_on_chart:
        gesture = "Draw on the chart" if is_drawn else "Tap the chart at a stem's new height, or drag the stem"
        yield Hint(f"{gesture}. The browser's Back undoes a stroke.")
    elif scale.is_natural or not scenario.has_two_groups:
        yield Hint(f"To change it on the chart, go to Explore, on the {scale.label} scale.")
    if controls.is_refused(key):
        yield from row_boxes(controls, key)
    else:
        yield controls.folded(
            "points",
            f"Edit the {len(scenario[key])} points" if len(scenario[key]) > 1 else "Edit the point",
            lambda: (*row_boxes(controls, key, removable=True), Button("Add a point", add_point.order(), repeats=True)),
        )
    start, end = controls.ends(k.SPAN, hints=tuple(map(exact, span_of(scenario))))
    ends = start._replace(label="Start afresh from" if is_drawn else "Grid from"), end
    if is_drawn:
        yield row(*ends)
        yield row(*(Button(name.capitalize(), use_shape.order(name)) for name in SHAPES))
    else:
        yield row(*ends, controls.box(k.GRID))
        yield Button("Make an even grid", use_grid.order())


def _components(controls: Controls, key: Key[Any]) -> Iterator[Widget]:
    scenario = controls.scenario
    yield from row_boxes(controls, key, removable=True)
    if scenario.family.priors.other_forms:
        yield Button("Add a component", add_component.order(), repeats=True)
    for place, name in enumerate(scenario.group.pin_names):
        yield Button(f"Add {name} as a component", add_component.order(place), "quiet")


def row_boxes(controls: Controls, key: Key[Any], *, removable: bool = False) -> Iterator[Widget]:
    """A box for each cell; or one for the whole text, where that is long, written out, or was refused."""
    table, rows = table_of(key), controls.scenario[key]
    assert isinstance(table, Rows)
    if isinstance(rows, str) or len(rows) > _EDITABLE_ROWS or controls.is_refused(key):
        label = "Written out" if isinstance(rows, str) else f"Each {table.pattern}, with commas between"
        yield controls.text_box(key.name, label, key.write(rows).replace(",", ", "), "lines")
        return
    for place, cells in enumerate(rows):
        boxes = (controls.cell(table, place, index) for index in range(len(cells)))
        yield row(*boxes, remove(drop_row.order(place), f"Remove row {place + 1}") if removable else None)


def _simpler(controls: Controls) -> Iterator[Widget]:
    scenario = controls.scenario
    model, stated = scenario.model, scenario.group.stated_prior
    if model.is_conjugate(stated) or not stated.proper:
        return
    if scenario[k.VIEW] == k.VIEW.default and not scenario.has_two_groups:
        yield controls.check(k.NEAREST)._replace(label=f"Compare with the nearest {model.kind.name.lower()}")
    if has_closed_form(stated, model):
        yield Button("Reduce to one distribution", reduce_prior.order())


def _carry(controls: Controls) -> Widget | None:
    scenario, carried = controls.scenario, controls.state.memory.carried
    group = scenario.group
    if not carried or (earlier := link.read(carried).scenario).family is not scenario.family:
        return None
    if not (prior := earlier.group.statement.whole_for(group.priors)):
        return None
    if group.form is group.priors.mixture_form:
        is_in = any(str(part) == str(prior) for _, part in group.statement.whole.components)
        return None if is_in or not prior.proper else Button(f"Add {prior}", add_component.order("carried"), "quiet")
    is_offered = group.form in group.priors.offered_forms
    if not is_offered or type(prior) not in (group.priors.kind, scenario.model.kind) or prior == group.statement.whole:
        return None
    if group.form.is_fixed:
        return Button(f"Use {prior} instead", carry.order(), "quiet")
    if group.priors.values_in(group.form, prior) is None:
        return Hint(f"{prior} cannot be stated as {group.form.label}.")
    return Button(f"Carry over {prior}", carry.order())
