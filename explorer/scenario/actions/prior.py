"""Actions that replace the prior, or keep it beside another."""

from explorer.base.errors import InputError
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import DATA, KNOWN, PRIOR, TOTALS, names, option, scenario_action, without
from explorer.scenario.actions.data import simulated_so_far
from explorer.scenario.scenario import Scenario


@scenario_action("preset", changes=PRIOR, replaces=True)
def use_preset(scenario: Scenario, name: str) -> Scenario:
    prior = option(scenario.family.priors.presets, name).prior
    return changes.with_prior(scenario, prior, also={} if prior.proper else {k.ROBUST.name: None})


@scenario_action("reduce", reads=PRIOR, changes=PRIOR, replaces=True)
def reduce_prior(scenario: Scenario, _: str) -> Scenario:
    weight = {k.ROBUST.name: scenario.values.get(k.ROBUST.name)}
    return changes.with_prior(scenario, scenario.model.nearest_conjugate(scenario.stated_prior), also=weight)


@scenario_action("posterior_as_prior", reads=PRIOR | DATA, changes=PRIOR | TOTALS | names(k.SKIP), replaces=True)
def posterior_as_prior(scenario: Scenario, _: str) -> Scenario:
    """The data are cleared, so that they do not count twice."""
    scenario.check_data_are_whole()
    if scenario.prior.has_atoms and not scenario.posterior.proper:
        raise InputError("This prior gives the data no chance, so there is no posterior to use.")
    # A simulation carries on where it was, and does not repeat the observations that are now in the prior.
    skip = {k.SKIP.name: simulated_so_far(scenario)} if k.TRUTH in scenario else {}
    return changes.with_prior(changes.without_data(scenario), scenario.posterior, also={k.ROBUST.name: None, **skip})


@scenario_action("pin", reads=PRIOR | KNOWN | names(k.PINS), changes=names(k.PINS))
def pin(scenario: Scenario, _: str) -> Scenario:
    packed = changes.packed(scenario, scenario.prior)
    if packed in scenario[k.PINS]:
        return scenario
    if len(scenario.pins) == k.MOST_PINS:
        raise InputError(f"Up to {k.MOST_PINS} priors can be pinned. Unpin one first.")
    return link.changed(scenario, {k.PINS.name: (*scenario[k.PINS], packed)})


@scenario_action("unpin", changes=names(k.PINS, k.PIN_NAMES), replaces=True)
def unpin(scenario: Scenario, place: str) -> Scenario:
    kept = {k.PINS.name: without(scenario[k.PINS], place), k.PIN_NAMES.name: without(scenario[k.PIN_NAMES], place)}
    return link.changed(scenario, kept)


@scenario_action("design_from_prior", reads=PRIOR | KNOWN, changes=names(k.DESIGN), replaces=True)
def design_from_prior(scenario: Scenario, wanted: str) -> Scenario:
    if wanted and not scenario.prior.proper:
        raise InputError("A design prior must be proper: it has to generate the data.")
    return link.changed(scenario, {k.DESIGN.name: changes.packed(scenario, scenario.prior) if wanted else None})
