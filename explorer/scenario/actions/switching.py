"""Turning to another app, form or scale. What does not carry over is set aside, and is there on return."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from explorer.base.errors import InputError
from explorer.families.form import Form
from explorer.scenario import changes, drafts, link, ranges
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import EVERYTHING, EXPERTS, RANGE, action
from explorer.scenario.actions.groups import ABOUT_THE_CONTRAST, new_group
from explorer.scenario.examples import typical
from explorer.scenario.family_keys import DATA, OF_A_GROUP, PRIOR
from explorer.scenario.given import among, apart_from, names
from explorer.scenario.group import Group
from explorer.scenario.link_names import name_in_link
from explorer.scenario.prior_scale import in_terms_of
from explorer.scenario.restating import ON_ASKED_SCALE, answers_on
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.stats.rescaling import limits_on, stated_on

ASKED = names(k.ASK, k.NAME_OF, k.DIRECTION, *ON_ASKED_SCALE)
PRESENT_FORM = "present"  # which stands for a form on another scale than the chosen one
ON_A_SCALE = ASKED | PRIOR | RANGE | names(k.SCALE, k.NULL, k.SPAN)
_PRIORS_ASIDE = names(k.PINS, k.PIN_NAMES, k.DESIGN, k.LESSON, k.STEP, k.ANSWER)
_RECORD = EXPERTS | names(k.CONSENSUS, k.DRAFT, k.AGREED)
_MOST_KEPT = 200_000  # characters, which every request carries


@action("app", changes=names(k.VIEW, k.LESSON, k.STEP, k.ANSWER))
def switch_app(state: State, name: str) -> None:
    """Each app keeps its own scenario."""
    scenario, memory, name = state.scenario, state.memory, link.APP.read(name)
    left = link.write(scenario, leave_out=names(k.LESSON, k.STEP, k.ANSWER))
    apps = memory.apps | {scenario.family.name: left}
    restored = link.read(apps.pop(name)).scenario if name in apps else _fresh(name)
    if sum(map(len, apps.values())) > _MOST_KEPT:
        raise InputError("This page cannot keep so many long scenarios. Open the other app in a new tab.")
    view = scenario[k.VIEW] if scenario[k.VIEW] in k.VIEW.options else k.VIEW.default
    state.set_aside("refused", memory.refused)
    state.scenario = changes.with_choice(restored, k.VIEW, view)
    memory.apps, memory.refused = apps, state.aside("refused")
    state.set_aside("refused", {})


def _fresh(app: str) -> Scenario:
    """Where the SD is unknown, any proper prior would presume the user's units, so the reference prior comes first."""
    scenario = link.start(app)
    return changes.with_prior(scenario, scenario.model.flat) if scenario.model.has_nuisance else scenario


@action("form", changes=PRIOR, replaces=True, keeps_carried=True)
def switch_form(state: State, name: str) -> None:
    """Each form keeps its own values; the prior just left can be carried across."""
    scenario, priors = state.scenario, state.scenario.chosen_priors
    form = priors.forms.get(name)
    if form is scenario.group.form or name == PRESENT_FORM:
        return
    if not form or form not in (*priors.offered_forms, *priors.other_forms):
        raise InputError(f"The {scenario.family.title} app has no such way to state a prior.")
    scenario = _before_browsing(state)
    kept = state.aside(state.shelf_of(form))
    earlier = link.read(kept["link"]).scenario.group if kept else Group(scenario.subject, form)
    values = {key: earlier[key] for key in form.keys if key in earlier}
    if not values and scenario.group.form.is_fixed and (weak := ranges.weak_prior(scenario.group)) and not form.start:
        # The reference prior suited any units, where the form's own defaults would not.
        values = dict(zip(form.keys, form.express(weak) or (), strict=False))
    if form.start or form.is_fixed:  # Any other form shows its defaults, which are only an example.
        values = dict(zip(form.keys, _first_values(scenario.group, form), strict=True)) | values
    left = scenario.group
    state.scenario = (
        scenario if form is left.form else drafts.with_origin(_in_form(scenario, form, values), earlier.origin)
    )
    state.memory.carried = _link_of_prior(left)
    if left.form in (*left.priors.offered_forms, *left.priors.other_forms):
        state.set_aside(state.shelf_of(left.form), {} if left.has_opening_prior else {"link": state.memory.carried})


def _link_of_prior(group: Group) -> str:
    """Return a link that has nothing but the stated prior, with its origin and whatever it rests on."""
    sigma = group.family.data.known_sd if group.form.takes_sigma else None
    values = among(group.values, names(*group.form.keys, k.TRUNCATE, sigma))
    return link.write(
        link.start(group.family.name).with_group(replace(group, values=values, first=None, follows=False))
    )


def _before_browsing(state: State) -> Scenario:
    """Return the scenario with the prior that was left, if the present one is only the start that was made from it."""
    scenario, form = state.scenario, state.scenario.group.form
    earlier = link.read(state.memory.carried).scenario.group
    if not (state.memory.carried and form.start) or earlier.family is not scenario.family:
        return scenario
    if state.aside(state.shelf_of(form)):
        return scenario  # It has values of its own from before.
    with suppress(InputError):
        stated = {key: earlier.get(key) for key in (*earlier.form.keys, k.TRUNCATE)}
        return drafts.with_origin(scenario.changed(stated, earlier.form), earlier.origin)
    return scenario


def _first_values(group: Group, form: Form) -> Sequence[Any]:
    if not form.start:
        return [key.default for key in form.keys]
    priors = group.family.priors.having(form)
    whole = group.statement.whole_for(priors)
    if whole and whole.proper and (form is priors.mixture_form or form.express(whole)):
        return form.start(whole)
    if form is priors.mixture_form:  # Its first component has to be written out.
        return form.start(stated_on(priors.scale, typical(group)) or priors.example)
    return form.start(priors.scale.view(typical(group)))


def _in_form(scenario: Scenario, form: Form, values: changes.Changes) -> Scenario:
    """With the limits and the vague component, as far as they suit it, and any limits that the app's range needs."""
    scale, (floor, ceiling) = scenario.family.priors.having(form).scale, scenario.model.support
    low, high = limits_on(scale, scenario.group.statement.natural_limits)
    own = low if low > floor else -math.inf, high if high < ceiling else math.inf
    tried = own, (max(low, floor), min(high, ceiling)), (-math.inf, math.inf), (floor, ceiling)
    for dropped, ends in product(((), (k.ROBUST,)), tried):
        with suppress(InputError):
            return scenario.changed({**values, **dict.fromkeys(dropped), k.TRUNCATE: changes.as_limits(*ends)}, form)
    return scenario.changed(values, form)  # which gives the reason


@action("twin", reads=DATA, changes=EVERYTHING, replaces=True, keeps_carried=True)
def switch_twin(state: State, name: str) -> None:
    """To the app in which the SD is unknown, or known. All goes along but the priors, of which each keeps its own."""
    before = state.scenario
    if name == before.family.name:
        return
    if not name or name != before.family.twin:
        raise InputError("Only the Normal app has an SD that can be known or unknown.")
    is_new = name not in state.memory.apps
    switch_app.run(state, name)
    state.memory.carried = ""
    kept = state.scenario
    second = kept.groups[1:] or (new_group(kept.group),)
    groups = (kept.groups[0], *second)[: len(before.groups)]
    after = Scenario.of(kept.subject, groups, apart_from(kept.settings, ABOUT_THE_CONTRAST))

    def taking_over(each: Scenario) -> Scenario:
        left = before.choosing(before.groups[each.group.place])
        return _with_own_prior(_with_values_of(left, each), left.group, is_new)

    state.scenario = after.with_each_group(taking_over).showing(group=before.get(k.GROUP))
    group, counterpart = before.group, after.family.priors.counterpart
    has_a_like = not group.has_opening_prior and group.stated_prior.proper and not group.has_no_sigma
    if counterpart and has_a_like and (is_new or after.groups[group.place].has_opening_prior):
        with suppress(InputError):  # One that is made from the other's is a guess, so it is only offered.
            like = counterpart(group.stated_prior, group.data.known_sd)
            state.memory.carried = link.write(changes.with_prior(link.start(name), like))


def _with_values_of(before: Scenario, after: Scenario) -> Scenario:
    """Take all that the twin apps share, for the chosen group."""
    shared = (before.keys.keys() & after.keys.keys()) - PRIOR - _PRIORS_ASIDE - _RECORD - names(k.GROUP)
    if before.group.being_edited or after.group.being_edited:  # Those boxes are one expert's, of one app's panel.
        shared -= names(*k.OF_JUDGEMENTS)
    if before.group.first:  # The first group has brought the rest.
        shared &= OF_A_GROUP
    taken = {after.keys[name]: before.values.get(name) for name in shared}
    # The SD in the box stays there, unless that side has one of its own.
    was, now = before.family.data.sufficient[-1], after.family.data.sufficient[-1]
    if was in before and now.permits(before[was]) and not taken.get(now, after.get(now)):
        taken[now] = before[was] if before.group.entered.size or now not in taken else None
    return after.changed(taken)


def _with_own_prior(after: Scenario, left: Group, is_new: bool) -> Scenario:
    """The opening prior may be wildly off for the user's units, so the flat one takes its place."""
    is_unset = (is_new or after.group.has_opening_prior) and not (after.group.follows and left.follows)
    if is_unset and (not left.has_opening_prior or left.entered.size):
        return changes.with_prior(after, after.model.flat)
    return after


@action("carry", changes=PRIOR, replaces=True)
def carry(state: State, _: str) -> None:
    scenario, earlier = state.scenario, link.parse(state.memory.carried).group
    priors = scenario.group.priors
    if state.memory.carried and earlier.family is scenario.family and (whole := earlier.statement.whole_for(priors)):
        form = None if scenario.group.form.is_fixed else scenario.group.form
        carried = changes.with_stated(scenario, priors, whole, form, {k.TRUNCATE: scenario.get(k.TRUNCATE)})
        state.scenario = drafts.with_origin(carried, earlier.origin)


@action("ask", reads=ON_A_SCALE, changes=ON_A_SCALE, replaces=True, is_for_both=True)
def switch_asked_scale(state: State, name: str) -> None:
    """The judgements, the true values, the chart and the prior's controls all turn to that scale."""
    turn_answers(state, name)
    state.scenario = in_terms_of(state.scenario, state.scenario.subject.scale)


def turn_answers(state: State, name: str) -> None:
    """Put the judgements, the threshold and the true values on another scale."""
    before = state.scenario
    scale = before.family.scale_named(before.keys[k.ASK.name].read(name))
    if scale is before.subject.scale:
        return

    def turned(scenario: Scenario) -> Scenario:
        state.scenario = scenario  # so that the shelves are this group's
        converted, left = answers_on(_with_fixed_bins(before.choosing(scenario.group)), scale)
        emptied = names(*(key for key, value in converted.items() if value is None))
        returned = among(state.aside(state.own(scale.name)), emptied)
        state.set_aside(state.own(scale.name), {})
        state.set_aside(state.own(before.subject.scale.name), left)
        texts = {name_in_link(scenario.group.place, name): text for name, text in returned.items()}
        return link.edit(scenario.changed(converted), texts).scenario

    state.scenario = changes.with_choice(before, k.ASK, name).with_each_group(turned)


def _with_fixed_bins(scenario: Scenario) -> Scenario:
    """The extremes convert, and may have moved by the time that the chips return."""
    bins = k.CHIPS in scenario and scenario.group.draft.bin_range
    return scenario.showing(bins=(bins,)) if bins else scenario
