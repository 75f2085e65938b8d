"""Phrases about a planned study."""

from explorer.base.formatting import capitalised, chance, number
from explorer.scenario import link_keys as k
from explorer.scenario.planning import Plan
from explorer.scenario.scenario import Scenario
from explorer.stats.plans.sizes import Smallest
from explorer.views.study_wording import convinced, sizes


def study(scenario: Scenario, *, as_subject: bool = False) -> str:
    """Name the planned study. With data there are two kinds, and this says which."""
    planned = sizes(scenario, [group.planned_size for group in scenario.groups])
    if scenario.is_carrying_on:
        described = scenario.group.described.removeprefix("a ").removeprefix("an ")
        so_far = "your data" if scenario.has_two_groups else f"your {described}"
        return f"{'a study of ' * as_subject}{planned} on top of {so_far}"
    if scenario.groups_with_data:
        return f"a new study of {planned}, leaving out your data" + "," * as_subject
    return f"a study of {planned}" if scenario.has_two_groups else planned


def convincing_result(plan: Plan) -> str:
    if plan.critical is None:
        return "no result"
    if plan.always_convinces:
        return "any result"
    bound = f"{'at least' if plan.design.upwards else 'at most'} {number(plan.critical, 5)}"
    return plan.scenario.family.words.result(bound, plan.scenario[k.RESULTS])


def what_convinces(plan: Plan) -> str:
    """Return the clause that gives one group's convincing result."""
    scenario = plan.scenario
    within = capitalised(scenario.family.words.within)
    return f"{within} {study(scenario)}, {convincing_result(plan)} would make you {convinced(scenario)}"


def odds(plan: Plan, probability: float) -> str:
    """Return a chance of being convinced, which is 0% or 100% only where that is known to be exactly so."""
    if plan.design.control:
        return chance(probability)
    if plan.critical is None:
        return "0%"
    return "100%" if plan.always_convinces else chance(probability)


def _about(found: Smallest, size: int) -> str:
    return "about " * (size > found.exact_up_to)


def takes(plan: Plan, found: Smallest) -> str:
    """Return the words that follow "A power of 80%"."""
    if found.first is None:
        return f"takes more than {sizes(plan.scenario, plan.sizes_at(plan.design.limit))}"
    return f"takes {_about(found, found.first)}{sizes(plan.scenario, plan.sizes_at(found.first))}"


def whether_it_holds(plan: Plan, found: Smallest) -> str:
    """Return the words that say where larger studies fall short of a target that a smaller one reached."""
    if found.first and not found.steady:
        return ", but larger studies fall short again"
    if not (found.steady and found.has_dips):
        return ""
    is_uneven = plan.scenario.has_two_groups and plan.scenario.allocation != 1
    steady = _about(found, found.steady) + number(found.steady) + f" for {plan.groups[0].name}" * is_uneven
    return f"; it dips again after that, and holds for every size from {steady}"


def in_a_cell(plan: Plan, found: Smallest) -> str:
    """Return the smallest study in few words. The sizes are in the order of the groups."""
    if found.first is None:
        return f"over {number(plan.design.limit)}"
    if plan.design.sure_already and found.first == 1:
        text = "sure already"
    else:
        text = _about(found, found.first) + " and ".join(dict.fromkeys(map(number, plan.sizes_at(found.first))))
    return f"{text} (holds from {number(found.steady)})" if found.steady and found.has_dips else text


def source_of_control(scenario: Scenario) -> str:
    """Say where the control's true value comes from, unless it was given."""
    return "" if k.TRUTH in scenario.control else " (the centre of its prior)"


def design_name(scenario: Scenario) -> str:
    """Name whatever generates the data."""
    if scenario.has_two_groups:
        kind = "design priors" if any(k.DESIGN in group for group in scenario.groups) else "priors"
        return f"both groups' {kind}" + ", updated by the data" * scenario.is_carrying_on
    if scenario[k.DESIGN]:
        return f"the design prior {scenario.group.design_prior}" + ", updated by the data" * scenario.is_carrying_on
    return "the posterior so far" if scenario.is_carrying_on else "the prior"
