"""Adding and removing the second group, and choosing how the two are compared."""

from dataclasses import replace

from explorer.base.errors import InputError
from explorer.base.formatting import exact
from explorer.base.keys import decimal
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import EVERYTHING, PRIOR, action, names, scenario_action
from explorer.scenario.restating import converted
from explorer.scenario.scenario import AS_THE_FIRST, Scenario
from explorer.scenario.sides import SECOND, is_seconds
from explorer.scenario.state import State
from explorer.stats.contrast import Contrast

_ABOUT_THE_CONTRAST = names(k.THRESHOLD, k.DIRECTION, k.CURVE, k.CONTRAST, k.GROUP)


@action("add_group", reads=PRIOR, changes=EVERYTHING, replaces=True)
def add_group(state: State, _: str) -> None:
    """It starts with the first's prior, or as it was when it was removed. A threshold was about one group."""
    before = state.scenario
    if before.groups > 1:
        return
    if not before.family.contrasts:
        raise InputError(f"The {before.family.title} app has only one group.")
    single = link.changed(before, dict.fromkeys(_ABOUT_THE_CONTRAST & before.values.keys()))
    own = {name: text for name, text in link.pairs(link.write(single)).items() if name in PRIOR}
    second = state.aside("two groups") or {SECOND + name: text for name, text in own.items()}
    state.scenario = link.parse(link.query(link.pairs(link.write(single)) | {k.GROUPS.name: "2"} | second))
    state.set_aside("one group", _texts(before, _ABOUT_THE_CONTRAST))


@action("remove_group", changes=EVERYTHING, replaces=True)
def remove_group(state: State, _: str) -> None:
    before = state.scenario
    if before.groups == 1:
        return
    gone = {name for name in before.keys if is_seconds(name)} | _ABOUT_THE_CONTRAST
    kept = {name: value for name, value in before.values.items() if name not in gone}
    state.scenario = link.edit(replace(before, values=kept, b_form=None), state.aside("one group")).scenario
    state.set_aside("two groups", _texts(before, gone))


@action("exchange_groups", reads=EVERYTHING, changes=EVERYTHING, replaces=True)
def exchange_groups(state: State, _: str) -> None:
    """Each takes along all that is its own, with whatever the second only shared with the first."""
    before = state.scenario
    if before.groups == 1:
        raise InputError("There is no second group.")
    shared = {name: value for name, value in before.values.items() if name in AS_THE_FIRST}
    after = link.checked(replace(before.b, values=shared | dict(before.b.values), is_exchanged=False))
    state.scenario = _mirror_rule(after, state)
    state.exchange_aside()
    own, others = state.aside("one group"), state.aside("other group")
    state.set_aside("one group", others)
    state.set_aside("other group", own)


def _mirror_rule(scenario: Scenario, state: State) -> Scenario:
    """A − B above 0.05 becomes B − A below −0.05, which is the same claim. So do the thresholds set aside."""
    name = k.THRESHOLD.name
    others = [each for each in scenario.family.contrasts if each is not scenario.contrast and state.aside(each.name)]
    if not (others or k.THRESHOLD in scenario or k.DIRECTION in scenario):
        return scenario
    threshold = _opposite(scenario.contrast, scenario[k.THRESHOLD]) if k.THRESHOLD in scenario else None
    for each in others:
        state.set_aside(each.name, {name: exact(_opposite(each, decimal(state.aside(each.name)[name])))})
    direction = "below" if scenario[k.DIRECTION] == "above" else "above"
    return link.changed(scenario, {name: threshold, k.DIRECTION.name: direction})


def _opposite(contrast: Contrast, value: float) -> float:
    return converted(value, lambda x: 1 / x, lambda x: 1 / x) if contrast.is_ratio else -value


@action("contrast", reads=names(k.THRESHOLD), changes=names(k.CONTRAST, k.THRESHOLD), replaces=True)
def switch_contrast(state: State, name: str) -> None:
    """No effect is the same on every contrast. Any other threshold is kept for when the user comes back."""
    before = state.scenario
    if before.groups == 1:
        raise InputError("A contrast needs a second group.")
    after = changes.with_choice(link.changed(before, {k.THRESHOLD.name: None}), k.CONTRAST, name)
    if after.contrast is before.contrast:
        return
    if before[k.THRESHOLD] == before.contrast.no_effect:
        state.scenario = link.changed(after, {k.THRESHOLD.name: after.contrast.no_effect})
        return
    state.scenario = link.edit(after, state.aside(after.contrast.name)).scenario
    state.set_aside(before.contrast.name, _texts(before, names(k.THRESHOLD)))


@scenario_action("group", changes=names(k.GROUP))
def choose_group(scenario: Scenario, name: str) -> Scenario:
    """Whose prior the controls show."""
    if scenario.groups == 1:
        raise InputError("There is only one group.")
    return changes.with_choice(scenario, k.GROUP, name)


def _texts(scenario: Scenario, wanted: frozenset[str] | set[str]) -> dict[str, str]:
    return {name: text for name, text in link.pairs(link.write(scenario)).items() if name in wanted}
