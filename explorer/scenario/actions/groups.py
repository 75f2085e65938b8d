"""Adding and removing the second group, and choosing how the two are compared and how large they are."""

import math
from dataclasses import replace

from explorer.base.errors import InputError
from explorer.base.formatting import exact
from explorer.base.keys import decimal
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import EVERYTHING, action, scenario_action
from explorer.scenario.family_keys import KNOWN, PRIOR
from explorer.scenario.given import among, apart_from, merged, names
from explorer.scenario.group import Group
from explorer.scenario.restating import answers_on, converted
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.stats.contrast import Contrast

ABOUT_THE_CONTRAST = names(k.THRESHOLD, k.DIRECTION, k.CURVE, *k.OF_TWO_GROUPS)


@action("add_group", reads=PRIOR, changes=EVERYTHING, replaces=True)
def add_group(state: State, _: str) -> None:
    """A group that was removed comes back. The threshold was about one group, so it is set aside."""
    before = state.scenario
    if before.has_two_groups:
        return
    if not before.family.contrasts:
        raise InputError(f"The {before.family.title} app has only one group.")
    second, settings = new_group(before.group), apart_from(before.settings, ABOUT_THE_CONTRAST)
    if removed := state.aside("two groups"):
        earlier = _on_the_scales_of(before, link.parse(removed["link"]))
        second = earlier.groups[1]
        settings |= among(earlier.settings, ABOUT_THE_CONTRAST)
    if before[k.CURVE] in k.CURVE_OF_TWO.options:
        settings = merged(settings, {k.CURVE.name: before.get(k.CURVE)})
    state.set_aside(state.own("alone"), among(link.texts_of(before), ABOUT_THE_CONTRAST))
    state.scenario = Scenario.of(before.subject, (before.group, second), settings).checked()


def new_group(first: Group) -> Group:
    """It follows the first's prior. One that was made from evidence is copied, so that it outlasts the first's."""
    is_from_evidence = first.origin or first.rests_on_studies
    return replace(first, values=among(first.values, PRIOR | KNOWN), follows=not is_from_evidence)


def _on_the_scales_of(present: Scenario, earlier: Scenario) -> Scenario:
    earlier = changes.on_scale(earlier, present[k.SCALE])
    if earlier.subject.scale is present.subject.scale:
        return earlier
    return earlier.with_each_group(lambda each: each.changed(answers_on(each, present.subject.scale)[0]))


@action("remove_group", changes=EVERYTHING, replaces=True)
def remove_group(state: State, _: str) -> None:
    before = state.scenario
    if before.has_two_groups:
        state.scenario = Scenario.of(before.subject, before.groups[:1], apart_from(before.settings, ABOUT_THE_CONTRAST))
        state.scenario = link.edit(state.scenario, state.aside(state.own("alone"))).scenario
        if before.get(k.CURVE) in k.CURVE.options:
            state.scenario = state.scenario.changed({k.CURVE: before[k.CURVE]})
        state.set_aside("two groups", {"link": link.write(before)})


@action("exchange_groups", reads=EVERYTHING, changes=EVERYTHING, replaces=True)
def exchange_groups(state: State, _: str) -> None:
    """Each takes along all that is its own. A − B above 0.05 becomes B − A below −0.05, which is the same claim."""
    before = _of_two_groups(state.scenario)
    first, second = before.groups
    size = {k.FUTURE.name: None if math.isnan(second.planned_size) else second.planned_size}
    origin = first.origin if second.follows else second.origin
    exchanged = (
        replace(second.with_values(size), first=None, follows=False, origin=origin),
        replace(first, follows=first.has_opening_prior and second.has_opening_prior),
    )
    threshold = _opposite(before.contrast, before[k.THRESHOLD]) if k.THRESHOLD in before else None
    after = Scenario.of(before.subject, exchanged, before.settings)
    after = after.changed({k.THRESHOLD: threshold, k.ALLOCATION: before[k.ALLOCATION][::-1]})
    if k.FUTURE in first:  # Where the second's size was rounded, the inverse ratio may not give the first's back.
        after = changes.with_sizes(after, (second.planned_size, first.planned_size))
    for key in (k.CONTROL, k.GROUP):
        after = changes.with_choice(after, key, "a" if before[key] == "b" else "b")
    state.scenario = changes.with_choice(after, k.DIRECTION, "below" if before[k.DIRECTION] == "above" else "above")
    state.exchange_aside()
    for contrast in before.family.contrasts:
        kept = state.aside(contrast.name).items()
        state.set_aside(contrast.name, {name: exact(_opposite(contrast, decimal(text))) for name, text in kept})


def _opposite(contrast: Contrast, value: float) -> float:
    return converted(value, lambda x: 1 / x, lambda x: 1 / x) if contrast.is_ratio else -value


@action("contrast", reads=names(k.THRESHOLD), changes=names(k.CONTRAST, k.THRESHOLD), replaces=True)
def switch_contrast(state: State, name: str) -> None:
    """No effect is the same on every contrast. Any other threshold is kept for when the user comes back."""
    before = _of_two_groups(state.scenario)
    after = changes.with_choice(before.showing(threshold=None), k.CONTRAST, name)
    if after.contrast is before.contrast:
        return
    if before[k.THRESHOLD] == before.contrast.no_effect:
        state.scenario = after.changed({k.THRESHOLD: after.contrast.no_effect})
        return
    state.scenario = link.edit(after, state.aside(after.contrast.name)).scenario
    state.set_aside(before.contrast.name, among(link.texts_of(before), names(k.THRESHOLD)))


@scenario_action("group", changes=names(k.GROUP))
def choose_group(scenario: Scenario, name: str) -> Scenario:
    """The controls of one group, and the buttons among them, are for the chosen one."""
    return changes.with_choice(_of_two_groups(scenario), k.GROUP, name)


@scenario_action("adopt_sizes", changes=names(k.FUTURE, k.ALLOCATION), replaces=True, is_for_both=True)
def adopt_sizes(scenario: Scenario, sizes: str) -> Scenario:
    """Plan the first group's size, as in `156`, or both groups' sizes, as in `156:78`."""
    texts = sizes.split(":", maxsplit=len(scenario.groups) - 1)
    return changes.with_sizes(scenario, [scenario.number_key(k.FUTURE).read(text) for text in texts])


def choosing(group: Group) -> str:
    """Return the order that chooses this group."""
    return choose_group.order("ab"[group.place])


def _of_two_groups(scenario: Scenario) -> Scenario:
    if not scenario.has_two_groups:
        raise InputError("There is no second group.")
    return scenario
