"""Turning to another app, form or scale. What does not carry over is set aside, and is there on return."""

from explorer.base.errors import InputError
from explorer.scenario import changes, judgements, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import PRIOR, action, names
from explorer.scenario.restating import ON_ASKED_SCALE, answers_on
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State

_ASKED = names(k.ASK, k.DIRECTION, *ON_ASKED_SCALE)
_MOST_KEPT = 200_000  # characters, which every request carries


@action("app", changes=names(k.VIEW, k.LESSON, k.STEP, k.ANSWER))
def switch_app(state: State, name: str) -> None:
    """Each app keeps its own scenario, and so its place in a room."""
    scenario, memory, name = state.scenario, state.memory, link.APP.read(name)
    apps = memory.apps | {scenario.family.name: link.write(scenario, leave_out=names(k.LESSON, k.STEP, k.ANSWER))}
    restored = link.read(apps.pop(name, f"app={name}")).scenario
    if sum(map(len, apps.values())) > _MOST_KEPT:
        raise InputError("This page cannot keep so many long scenarios. Open the other app in a new tab.")
    view = scenario[k.VIEW] if scenario[k.VIEW] in k.VIEW.options and not scenario[k.ROOM] else k.VIEW.default
    state.set_aside("refused", memory.refused)
    state.scenario = changes.with_choice(restored, k.VIEW, view)
    memory.apps, memory.code, memory.refused = apps, scenario[k.ROOM] or memory.code, state.aside("refused")
    state.set_aside("refused", {})


@action("form", changes=PRIOR, replaces=True, keeps_carried=True)
def switch_form(state: State, name: str) -> None:
    """Each form keeps its own values; the prior just left can be carried across."""
    scenario, family = state.scenario, state.scenario.family
    form = family.priors.forms.get(name)
    if form is scenario.form:
        return
    if form not in family.priors.offered_forms:
        raise InputError(f"The {family.title} app has no such way to state a prior.")
    stated = {key: scenario[key] for key in scenario.form.keys if key in scenario}
    kept = state.aside(form.name)
    values = {key.name: key.read(kept[key.name]) for key in form.keys if key.name in kept}
    if form is not family.priors.offered_forms[0]:  # only its keys can say, in a link, that it was chosen
        values = {key.name: key.default for key in form.keys} | values
    try:
        state.scenario = link.changed(scenario, values, form)
    except InputError as error:
        if k.ROBUST.name not in error.keys:
            raise
        state.scenario = link.changed(scenario, {**values, k.ROBUST.name: None}, form)
    if scenario.form in family.priors.offered_forms:
        state.set_aside(scenario.form.name, {key.name: key.write(value) for key, value in stated.items()})
        state.memory.carried = link.write(Scenario(family, scenario.form, {key.name: v for key, v in stated.items()}))


@action("carry", changes=PRIOR, replaces=True)
def carry(state: State, _: str) -> None:
    earlier = link.parse(state.memory.carried)
    if state.memory.carried and earlier.family is state.scenario.family:
        state.scenario = changes.with_prior(state.scenario, earlier.stated_prior, state.scenario.form)


@action("ask", reads=_ASKED, changes=_ASKED, replaces=True)
def switch_asked_scale(state: State, name: str) -> None:
    scenario = state.scenario
    scale = scenario.family.scale_named(scenario.keys[k.ASK.name].read(name))
    if scale is scenario.asked_scale:
        return
    if k.CHIPS in scenario and (bins := judgements.bin_range(scenario)):
        scenario = scenario.showing(bins=(bins,))  # the extremes convert, and may have moved by the time they return
    converted, left = answers_on(scenario, scale)
    turned = link.changed(scenario, {**converted, k.ASK.name: None if scale.is_natural else scale.name})
    returned = {
        key: text for key, text in state.aside(scale.name).items() if key in converted and converted[key] is None
    }
    state.scenario = link.edit(turned, returned).scenario
    state.set_aside(scale.name, {})
    state.set_aside(scenario.asked_scale.name, {key.name: key.write(scenario[key]) for key in left})
