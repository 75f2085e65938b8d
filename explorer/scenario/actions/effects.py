"""Actions for an effect that comes as a published estimate."""

from contextlib import suppress

from scipy import special

from explorer.base.errors import InputError
from explorer.base.formatting import number, rounded
from explorer.families.estimate_keys import EstimateKeys
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import EVERYTHING, action, scenario_action
from explorer.scenario.actions.switching import switch_app
from explorer.scenario.examples import HAZARD_RATIO_UNIT_SE
from explorer.scenario.family_keys import KNOWN, TOTALS
from explorer.scenario.given import among, names
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.stats.distributions.distribution import Distribution

_UNLIKELY = 0.05  # the chance that the sceptic gives to a worthwhile effect, and the enthusiast to harm
PAIR_NAMES = ("Sceptical", "Enthusiastic")


def estimate_keys(scenario: Scenario) -> EstimateKeys:
    if not isinstance(keys := scenario.family.data, EstimateKeys):
        raise InputError("That is for an effect or a ratio.")
    return keys


def uncertainty_of(scenario: Scenario) -> str:
    """Return the name of the key in which the estimate's uncertainty is given, or is about to be."""
    keys = estimate_keys(scenario)
    return next((key.name for key in (keys.interval, keys.size) if key in scenario), scenario[k.UNCERTAINTY])


@scenario_action("uncertainty", reads=TOTALS, changes=TOTALS | names(k.UNCERTAINTY), replaces=True)
def switch_uncertainty(scenario: Scenario, name: str) -> Scenario:
    """The standard error becomes the interval that it implies, or the other way round."""
    if k.UNCERTAINTY.read(name) == uncertainty_of(scenario):
        return scenario
    converted = scenario.changed(estimate_keys(scenario).other_way(scenario.values))
    return changes.with_choice(converted, k.UNCERTAINTY, name)


@action("sibling", changes=EVERYTHING, replaces=True)
def switch_sibling(state: State, name: str) -> None:
    """Turn from a difference to a ratio, or back. Each keeps its own work.

    If the other has no data yet, the estimate and its interval go along. An SE does not, since a ratio's is of its log.
    """
    before, keys = state.scenario, estimate_keys(state.scenario)
    if name not in before.family.siblings:
        raise InputError("An effect is a difference or a ratio.")
    switch_app.run(state, name)
    if TOTALS.isdisjoint(state.scenario.values) and keys.interval in before:
        with suppress(InputError):  # A difference can be negative, and a ratio cannot.
            carried = among(link.texts_of(before), names(keys.result, keys.interval, k.POSTERIOR))
            state.scenario = link.edit(state.scenario, carried).strict()


@scenario_action("hazard_unit", changes=KNOWN, replaces=True)
def use_hazard_ratio_unit(scenario: Scenario, _: str) -> Scenario:
    return scenario.changed({estimate_keys(scenario).known_sd: HAZARD_RATIO_UNIT_SE})


@scenario_action(
    "sceptics",
    reads=names(k.WORTHWHILE, k.PINS),
    changes=names(k.PINS, k.PIN_NAMES, k.POSTERIOR, k.DIRECTION),
    replaces=True,
)
def pin_sceptic_and_enthusiast(scenario: Scenario, _: str) -> Scenario:
    """The one is centred on no effect and the other on the worthwhile effect. They replace an earlier such pair."""
    group, (sceptic, enthusiast) = scenario.group, _sceptic_and_enthusiast(scenario)
    pins = [changes.packed(scenario, prior) for prior in (sceptic, enthusiast)]
    given_names = dict(enumerate(group[k.PIN_NAMES]))
    kept = [(given_names.get(place, ""), pin) for place, pin in enumerate(group[k.PINS])]
    named = [*(pair for pair in kept if pair[0] not in PAIR_NAMES), *zip(PAIR_NAMES, pins, strict=True)]
    if len(named) > k.MOST_PINS:
        raise InputError(f"Up to {k.MOST_PINS} priors can be pinned, and these are two. Unpin some first.")
    pin_names, packed = zip(*named, strict=True)
    pinned = scenario.changed({k.PINS: packed, k.PIN_NAMES: pin_names, k.POSTERIOR: True})
    # The worthwhile effect says which side of no effect is a benefit.
    return changes.with_choice(pinned, k.DIRECTION, "below" if enthusiast.mean < sceptic.mean else "above")


def has_sceptic_and_enthusiast(scenario: Scenario) -> bool:
    """Say whether the pins include that pair, for the worthwhile effect as it now stands."""
    with suppress(InputError):
        return all(changes.packed(scenario, prior) in scenario[k.PINS] for prior in _sceptic_and_enthusiast(scenario))
    return False


def _sceptic_and_enthusiast(scenario: Scenario) -> list[Distribution]:
    no_effect = scenario.family.no_effect
    if no_effect is None or k.WORTHWHILE not in scenario:
        raise InputError("Give the worthwhile effect first.")
    centres = [scenario.axis_scale.point(value) for value in (no_effect, scenario[k.WORTHWHILE])]
    if centres[0] == centres[1]:
        raise InputError(f"A worthwhile effect must differ from {number(no_effect)}, which is no effect.")
    sd = rounded(abs(centres[1] - centres[0]) / -special.ndtri(_UNLIKELY), 10)
    return [scenario.model.kind.of(centre, sd) for centre in centres]
