"""Dragging a conjugate prior on the chart, by its peak or its side."""

from explorer.base.errors import InputError
from explorer.base.formatting import exact, round_up, rounded
from explorer.base.keys import Number, decimal
from explorer.scenario import changes, ranges
from explorer.scenario.actions.action import scenario_action
from explorer.scenario.family_keys import PRIOR
from explorer.scenario.scenario import Scenario
from explorer.stats.peaks import peak_and_width, with_peak

_STOPS = 200  # across the chart, so that a dragged peak is a round number


def peak_on_axis(scenario: Scenario) -> tuple[float, float] | None:
    """Return the prior's peak and width along the chart's axis, if it can be dragged by those."""
    group = scenario.group
    is_shown_as_stated = scenario.scale.is_natural and not group.priors.stated_for
    has_sliders = group.form in group.priors.offered_forms and not group.form.is_fixed
    return peak_and_width(scenario.axis_scale.view(group.prior)) if is_shown_as_stated and has_sliders else None


def grip(low: float, high: float, peak: float, width: float) -> str:
    """What a handle sends, before the pointer's places: the x axis, and the prior as it was taken hold of."""
    return ",".join(map(exact, (low, high, peak, width)))


@scenario_action("move_peak", changes=PRIOR)
def move_peak(scenario: Scenario, text: str) -> Scenario:
    across, peak, width, travel = _read(scenario, text)
    step = round_up(across / _STOPS)
    floor, ceiling = scenario.axis_scale.kind.support
    peak = min(max(rounded(round((peak + travel) / step) * step, 13), floor), ceiling)
    if mode := scenario.keys.get("mode"):  # as its slider would
        return changes.follow_up(scenario, scenario.changed({mode: peak}))
    return _with_prior(scenario, peak, width)


@scenario_action("move_side", changes=PRIOR)
def move_side(scenario: Scenario, text: str) -> Scenario:
    """The width is negative where the handle is left of the peak."""
    across, peak, width, travel = _read(scenario, text)
    return _with_prior(scenario, peak, max(abs(width + travel), across / _STOPS))


def _read(scenario: Scenario, text: str) -> tuple[float, float, float, float]:
    numbers = [decimal(each) for each in text.split(",")]
    if len(numbers) != 9 or not all(abs(each) < 1e100 for each in numbers) or numbers[0] >= numbers[1]:
        raise InputError("That drag could not be read. Reload the page.")
    if not peak_on_axis(scenario):
        raise InputError("This prior cannot be dragged.")
    low, high, peak, width, start, _, _, now, _ = numbers
    return high - low, peak, width, (now - start) * (high - low)


def _with_prior(scenario: Scenario, peak: float, width: float) -> Scenario:
    """In the form that it is stated in, to three digits; or more, where rounding would cost it its peak."""
    group = scenario.group
    on_axis = with_peak(scenario.axis_scale.view(group.prior), peak, width)
    if not (values := group.form.express(scenario.model.kind.of(*on_axis.parameters.values()))):
        raise InputError("This prior cannot be dragged.")
    for digits in (3, 6, 9):
        stated = ranges.in_round_numbers(group.form, values, digits, 10 * width)
        if mode := scenario.keys.get("mode"):
            stated[mode] = scenario[mode]
        if not all(isinstance(key, Number) and key.permits(value) for key, value in stated.items()):
            continue  # The pointer has gone past what the form can state.
        if peak_on_axis(moved := scenario.changed(stated)):
            return moved
    return scenario
