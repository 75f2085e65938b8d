"""Turning to another app, form or scale. What does not carry over is set aside, and is there on return."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from typing import Any

from explorer.base.errors import InputError
from explorer.families.form import Form
from explorer.scenario import changes, judgements, link, records
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import DATA, EVERYTHING, EXPERTS, PRIOR, action, names
from explorer.scenario.examples import typical
from explorer.scenario.restating import ON_ASKED_SCALE, answers_on
from explorer.scenario.scenario import Scenario
from explorer.scenario.sides import exchanged, other_name
from explorer.scenario.state import State

ASKED = names(k.ASK, k.DIRECTION, *ON_ASKED_SCALE) | {other_name(key.name) for key in ON_ASKED_SCALE}
_PRIORS_ASIDE = names(k.PINS, k.PIN_NAMES, k.DESIGN, k.LESSON, k.STEP, k.ANSWER)
_RECORD = EXPERTS | names(k.CONSENSUS, k.DRAFT, k.AGREED)
_MOST_KEPT = 200_000  # characters, which every request carries


@action("app", changes=names(k.VIEW, k.LESSON, k.STEP, k.ANSWER))
def switch_app(state: State, name: str) -> None:
    """Each app keeps its own scenario."""
    scenario, memory, name = state.scenario, state.memory, link.APP.read(name)
    left = link.write(scenario, leave_out=names(k.LESSON, k.STEP, k.ANSWER))
    apps = memory.apps | {scenario.family.name: left}
    restored = link.read(apps.pop(name, f"app={name}")).scenario
    if sum(map(len, apps.values())) > _MOST_KEPT:
        raise InputError("This page cannot keep so many long scenarios. Open the other app in a new tab.")
    view = scenario[k.VIEW] if scenario[k.VIEW] in k.VIEW.options else k.VIEW.default
    state.set_aside("refused", memory.refused)
    state.scenario = changes.with_choice(restored, k.VIEW, view)
    memory.apps, memory.refused = apps, state.aside("refused")
    state.set_aside("refused", {})


@action("form", changes=PRIOR, replaces=True, keeps_carried=True)
def switch_form(state: State, name: str) -> None:
    """Each form keeps its own values; the prior just left can be carried across."""
    scenario, family = state.scenario, state.scenario.family
    form = family.priors.forms.get(name)
    if form is scenario.form:
        return
    own_forms = (*family.priors.offered_forms, *family.priors.other_forms)
    if not form or form not in own_forms:
        raise InputError(f"The {family.title} app has no such way to state a prior.")
    scenario = _before_browsing(state)
    kept = state.aside(form.name)
    values = {key.name: key.read(kept[key.name]) for key in form.keys if key.name in kept}
    if form is not own_forms[0]:  # only its keys can say, in a link, that it was chosen
        values = dict(zip((key.name for key in form.keys), _first_values(scenario, form), strict=True)) | values
    state.scenario = scenario if form is scenario.form else _in_form(scenario, form, values)
    stated = {key.name: scenario[key] for key in scenario.form.keys if key in scenario}
    if scenario.form in own_forms:
        state.set_aside(scenario.form.name, {name: scenario.keys[name].write(value) for name, value in stated.items()})
    known = family.data.known if scenario.form.takes_known else None
    beside = {key.name: scenario.values[key.name] for key in (k.TRUNCATE, known) if key and key in scenario}
    state.memory.carried = link.write(Scenario(family, scenario.form, stated | beside))


def _before_browsing(state: State) -> Scenario:
    """With the prior that was left, if the present one is only the start that was made from it."""
    scenario = state.scenario
    earlier = link.read(state.memory.carried).scenario
    if not (state.memory.carried and scenario.form.start) or earlier.family is not scenario.family:
        return scenario
    if state.aside(scenario.form.name):
        return scenario  # it has values of its own from before
    with suppress(InputError):
        stated = {name: value for name, value in earlier.values.items() if name in PRIOR}
        return link.changed(scenario, {k.TRUNCATE.name: None, **stated}, earlier.form)
    return scenario


def _first_values(scenario: Scenario, form: Form) -> Sequence[Any]:
    if not form.start:
        return [key.default for key in form.keys]
    whole = scenario.statement.whole
    is_kept = form is scenario.family.priors.mixture_form or form.express(whole)
    return form.start(whole if is_kept and whole.proper else typical(scenario))


def _in_form(scenario: Scenario, form: Form, values: dict[str, Any]) -> Scenario:
    """With the limits and the vague component, as far as they suit it, and any limits that the app's range needs."""
    (floor, ceiling), (low, high) = scenario.model.support, scenario.limits
    own = low if low > floor else -math.inf, high if high < ceiling else math.inf
    tried = own, (max(low, floor), min(high, ceiling)), (-math.inf, math.inf), (floor, ceiling)
    for dropped, ends in product(({}, {k.ROBUST.name: None}), tried):
        other = {k.TRUNCATE.name: changes.as_limits(*ends), **dropped}
        with suppress(InputError):
            return link.changed(scenario, {**values, **other}, form)
    return link.changed(scenario, values, form)  # which gives the reason


@action("twin", reads=DATA, changes=EVERYTHING, replaces=True, keeps_carried=True)
def switch_twin(state: State, name: str) -> None:
    """To the app in which the SD is unknown, or known. All goes along but the priors, of which each keeps its own."""
    before = state.scenario
    if name == before.family.name:
        return
    if not name or name != before.family.twin:
        raise InputError("Only the Normal app has an SD that can be known or unknown.")
    if before.b_form:
        raise InputError("With two groups the SD must be known. Remove the second group first.")
    switch_app.run(state, name)
    state.memory.carried = ""
    after = state.scenario
    shared = (before.keys.keys() & after.keys.keys()) - PRIOR - _PRIORS_ASIDE - _RECORD
    if records.being_edited(before) or records.being_edited(after):  # those boxes are one expert's, of one app's panel
        shared -= names(*records.KEPT)
    taken = {key: before.values.get(key) for key in shared}
    # The SD in the box stays there, unless that side has one of its own.
    was, now = before.family.data.sufficient[-1], after.family.data.sufficient[-1]
    if was in before and now.permits(before[was]) and not (taken.get(now.name) if now.name in shared else now in after):
        taken[now.name] = before[was] if before.observed or now.name not in shared else None
    state.scenario = link.changed(after, taken)
    if not any(key in after for key in after.form.keys) and (before.values.keys() & PRIOR or before.observed):
        # The opening prior may be wildly off for these units, and one made from the other's is a guess, so is offered.
        state.scenario = changes.with_prior(state.scenario, after.model.flat)
        if before.values.keys() & PRIOR and before.stated_prior.proper and not before.lacks_known:
            with suppress(InputError):
                like = after.model.counterpart(before.stated_prior, before.data)
                state.memory.carried = link.write(changes.with_prior(link.start(name), like))


@action("carry", changes=PRIOR, replaces=True)
def carry(state: State, _: str) -> None:
    earlier = link.parse(state.memory.carried)
    if state.memory.carried and earlier.family is state.scenario.family:
        state.scenario = changes.with_prior(
            state.scenario,
            earlier.statement.whole,
            None if state.scenario.form.is_fixed else state.scenario.form,
            {k.TRUNCATE.name: state.scenario[k.TRUNCATE] or None},
        )


@action("ask", reads=ASKED, changes=ASKED, replaces=True)
def switch_asked_scale(state: State, name: str) -> None:
    scenario = state.scenario
    scale = scenario.family.scale_named(scenario.keys[k.ASK.name].read(name))
    if scale is scenario.asked_scale:
        return
    scenario = _with_fixed_bins(_with_fixed_bins(scenario.b).b if scenario.b_form else scenario)
    converted, left = answers_on(scenario, scale)
    if scenario.b_form:
        seconds, seconds_left = map(exchanged, answers_on(scenario.b, scale))
        converted, left = converted | seconds, left | seconds_left
    turned = link.changed(scenario, {**converted, k.ASK.name: None if scale.is_natural else scale.name})
    returned = {
        key: text for key, text in state.aside(scale.name).items() if key in converted and converted[key] is None
    }
    state.scenario = link.edit(turned, returned).scenario
    state.set_aside(scale.name, {})
    state.set_aside(scenario.asked_scale.name, left)


def _with_fixed_bins(scenario: Scenario) -> Scenario:
    """The extremes convert, and may have moved by the time that the chips return."""
    bins = k.CHIPS in scenario and judgements.bin_range(scenario)
    return scenario.showing(bins=(bins,)) if bins else scenario
