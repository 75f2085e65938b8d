"""Actions that replace the prior, or keep it beside another."""

from explorer.base.errors import InputError
from explorer.scenario import changes, drafts, ranges
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import option, scenario_action, without
from explorer.scenario.actions.data import simulated_so_far
from explorer.scenario.family_keys import DATA, KNOWN, PRIOR, TOTALS
from explorer.scenario.given import names
from explorer.scenario.origin import Origin
from explorer.scenario.scenario import Scenario
from explorer.stats.conjugates import nearest_conjugate


@scenario_action("preset", changes=PRIOR, replaces=True)
def use_preset(scenario: Scenario, name: str) -> Scenario:
    option(scenario.family.priors.presets, name)
    prior = ranges.preset_prior(scenario.group, name)
    return changes.with_prior(scenario, prior, also={} if prior.proper else {k.ROBUST: None})


@scenario_action("reduce", reads=PRIOR, changes=PRIOR, replaces=True)
def reduce_prior(scenario: Scenario, _: str) -> Scenario:
    nearest, origin = nearest_conjugate(scenario.model, scenario.group.stated_prior), scenario.group.origin
    reduced = changes.with_prior(scenario, nearest, also={k.ROBUST: scenario.get(k.ROBUST)})
    return (
        drafts.with_origin(reduced, Origin("reduced_pool", origin.record))
        if origin and origin.kind == "pool"
        else reduced
    )


@scenario_action("posterior_as_prior", reads=PRIOR | DATA, changes=PRIOR | TOTALS | names(k.SKIP), replaces=True)
def posterior_as_prior(scenario: Scenario, _: str) -> Scenario:
    """The data are cleared, so that they do not count twice."""
    group = scenario.group
    group.check_data_are_whole()
    if group.prior.has_atoms and not group.posterior.proper:
        raise InputError("This prior gives the data no chance, so there is no posterior to use.")
    # A simulation carries on where it was, and does not repeat the observations that are now in the prior.
    skip = simulated_so_far(scenario) if k.TRUTH in scenario else scenario.get(k.SKIP)
    return changes.with_prior(changes.without_data(scenario), group.posterior, also={k.ROBUST: None, k.SKIP: skip})


@scenario_action("pin", reads=PRIOR | KNOWN | names(k.PINS), changes=names(k.PINS))
def pin(scenario: Scenario, _: str) -> Scenario:
    packed = changes.packed(scenario, scenario.group.prior)
    if packed in scenario[k.PINS]:
        return scenario
    if len(scenario.group.pins) == k.MOST_PINS:
        raise InputError(f"Up to {k.MOST_PINS} priors can be pinned. Unpin one first.")
    return scenario.changed({k.PINS: (*scenario[k.PINS], packed)})


@scenario_action("unpin", changes=names(k.PINS, k.PIN_NAMES), replaces=True)
def unpin(scenario: Scenario, place: str) -> Scenario:
    return scenario.changed(
        {k.PINS: without(scenario[k.PINS], place), k.PIN_NAMES: without(scenario[k.PIN_NAMES], place)}
    )


@scenario_action("design_from_prior", reads=PRIOR | KNOWN, changes=names(k.DESIGN), replaces=True)
def design_from_prior(scenario: Scenario, wanted: str) -> Scenario:
    if wanted and not scenario.group.prior.proper:
        raise InputError("A design prior must be proper: it has to generate the data.")
    return scenario.changed({k.DESIGN: changes.packed(scenario, scenario.group.prior) if wanted else None})
