"""Editing a prior that is drawn, discrete or a mixture, by buttons."""

from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import number, rounded
from explorer.base.keys import Key
from explorer.base.row_keys import Limits, NumberRows
from explorer.families import any_shape
from explorer.families.form import Form
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import action, option, scenario_action, without
from explorer.scenario.examples import typical
from explorer.scenario.family_keys import PRIOR
from explorer.scenario.given import names
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.stats.rescaling import stated_on

SHAPES = {"triangle": any_shape.triangle, "step": any_shape.step, "flat": any_shape.level}
_PLACING = names(k.SPAN, k.GRID, k.TRUNCATE)


def rows_key(scenario: Scenario, *forms: Form) -> Key[NumberRows]:
    """That of the prior's form, which the action must suit."""
    if scenario.group.form not in forms:
        raise InputError(f"That is for a prior that is {forms[0].label.lower()}.")
    key: Key[Any] = scenario.group.form.keys[0]
    return key


def points_key(scenario: Scenario) -> Key[NumberRows]:
    return rows_key(scenario, scenario.group.priors.drawn_form, scenario.group.priors.discrete_form)


def span_of(scenario: Scenario) -> tuple[float, float]:
    """Where a shape or a grid goes: between the ends that were given, or else those of the points."""
    values = [value for value, _ in scenario[points_key(scenario)]]
    own = (
        (min(values), max(values))
        if len(values) > 1
        else any_shape.round_range(scenario.group.priors.scale.view(typical(scenario.group)), scenario.model.support)
    )
    low, high = (
        end if abs(end) < float("inf") else at for end, at in zip(Limits.ends(scenario[k.SPAN]), own, strict=True)
    )
    return low, high


def _laid_out(scenario: Scenario) -> tuple[float, float]:
    low, high = span_of(scenario)
    if low >= high:
        raise InputError(f"That range must run upwards, not from {number(low, 6)} to {number(high, 6)}.")
    return low, high


@scenario_action("shape", reads=_PLACING, changes=PRIOR, replaces=True)
def use_shape(scenario: Scenario, name: str) -> Scenario:
    key = rows_key(scenario, scenario.group.priors.drawn_form)
    return scenario.changed({key: option(SHAPES, name)(*_laid_out(scenario))})


@scenario_action("grid", reads=_PLACING, changes=PRIOR, replaces=True)
def use_grid(scenario: Scenario, _: str) -> Scenario:
    key = rows_key(scenario, scenario.group.priors.discrete_form)
    low, high = _laid_out(scenario)
    if scenario.model.is_ratio and low <= 0:
        raise InputError("A grid of ratios must start above 0.")
    grid = any_shape.ratio_grid if scenario.model.is_ratio else any_shape.even_grid
    return scenario.changed({key: grid(low, high, int(scenario[k.GRID]))})


@scenario_action("add_point", reads=PRIOR, changes=PRIOR)
def add_point(scenario: Scenario, _: str) -> Scenario:
    """In the widest gap, and level with its neighbours, so that a drawn prior stays as it was."""
    key = points_key(scenario)
    points = sorted(scenario[key], key=lambda point: point[0])
    if len(points) == 1:
        [(value, weight)] = points
        other = float(scenario.group.priors.example.quantile(0.5))
        return scenario.changed({key: sorted([*points, (rounded(other if other != value else other / 2, 2), weight)])})
    place = max(range(1, len(points)), key=lambda after: points[after][0] - points[after - 1][0])
    middle = (rounded((before + after) / 2, 13) for before, after in zip(*points[place - 1 : place + 1], strict=True))
    return scenario.changed({key: (*points[:place], tuple(middle), *points[place:])})


@scenario_action("drop_row", reads=PRIOR, changes=PRIOR, replaces=True)
def drop_row(scenario: Scenario, place: str) -> Scenario:
    priors = scenario.group.priors
    key = rows_key(scenario, priors.mixture_form, priors.drawn_form, priors.discrete_form)
    if not (rest := without(scenario[key], place)):
        raise InputError("The last one cannot be removed. Choose another prior instead.")
    return scenario.changed({key: rest})


@action("add_component", reads=PRIOR | names(k.PINS), changes=PRIOR)
def add_component(state: State, source: str) -> None:
    """A new conjugate one; or a pin, by its place; or the prior that was just left."""
    scenario, priors = state.scenario, state.scenario.group.priors
    key = rows_key(scenario, priors.mixture_form)
    if source == "carried":
        part = stated_on(priors.scale, link.parse(state.memory.carried).group.stated_prior)
    elif source:
        part = stated_on(priors.scale, option({str(at): pin for at, pin in enumerate(scenario.group.pins)}, source))
    else:
        part = priors.beside(priors.scale.view(typical(scenario.group)))
    if not part:
        raise InputError(f"That prior cannot be stated for the {priors.scale.noun}, so it cannot be a component here.")
    weight = rounded(sum(row[0] for row in scenario[key]) / len(scenario[key]), 2)
    state.scenario = scenario.changed({key: (*scenario[key], *changes.tidy_rows((priors.component(weight, part),)))})
