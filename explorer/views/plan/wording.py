"""Phrases about a planned study."""

from collections.abc import Sequence

from explorer.base.formatting import capitalised, chance, counted, number
from explorer.scenario import link_keys as k
from explorer.scenario.planning import Plan
from explorer.scenario.scenario import Scenario
from explorer.stats.plans.sizes import Smallest
from explorer.views import wording
from explorer.views.groups import wording as of_two


def is_carried_on(scenario: Scenario) -> bool:
    return scenario[k.START] == "carry" and any(group.observed for group in scenario.groups)


def sizes(scenario: Scenario, amounts: Sequence[float]) -> str:
    """Return words such as "30 trials", "30 more trials in each group" or "40 trials for A and 20 for B"."""
    count, units = counted(amounts[0], scenario.subject.sizes).split(" ", 1)
    first = f"{count} more {units}" if is_carried_on(scenario) else f"{count} {units}"
    if len(amounts) == 1:
        return first
    if amounts[0] == amounts[1]:
        return f"{first} in each group"
    return of_two.in_each(scenario, (first, number(amounts[1])))


def size_label(plan: Plan) -> str:
    scenario = plan.scenario
    label = capitalised("more " * is_carried_on(scenario) + scenario.subject.sizes)
    if not scenario.has_two_groups:
        return label
    return f"{label} in {'each group' if scenario.allocation == 1 else plan.groups[0].name}"


def study(scenario: Scenario, data: str = "your data") -> str:
    """Name the planned study. With data there are two kinds, and this says which."""
    planned = sizes(scenario, [group.planned_size for group in scenario.groups])
    if is_carried_on(scenario):
        so_far = data if scenario.has_two_groups else f"your {scenario.group.described.removeprefix('a ')}"
        return f"{planned} on top of {so_far}"
    if any(group.observed for group in scenario.groups):
        return f"a new study of {planned} (leaving out {data})"
    return f"a study of {planned}" if scenario.has_two_groups else planned


def claim(scenario: Scenario) -> str:
    return of_two.claim(scenario) if scenario.has_two_groups else wording.claim(scenario)


def convinced(scenario: Scenario) -> str:
    return f"{wording.stated_percent(scenario[k.CERTAINTY])} sure that {claim(scenario)}"


def truths(scenario: Scenario) -> str:
    values = [number(group[k.TRUTH], 6) for group in scenario.groups]
    return of_two.in_each(scenario, values) if scenario.has_two_groups else values[0]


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


def found_size(plan: Plan, found: Smallest, size: int) -> str:
    return "about " * (size > found.exact_up_to) + sizes(plan.scenario, plan.sizes_at(size))


def takes(plan: Plan, found: Smallest) -> str:
    """Return the words that follow "A power of 80%"."""
    if found.first is None:
        return f"takes more than {sizes(plan.scenario, plan.sizes_at(plan.design.limit))}"
    text = f"takes {found_size(plan, found, found.first)}"
    if not found.steady or found.steady <= found.first:
        return text
    steady = "about " * (found.steady > found.exact_up_to) + f"{found.steady:,}"
    is_uneven = plan.scenario.has_two_groups and plan.scenario.allocation != 1
    return f"{text}, and holds for every size from {steady}" + f" for {plan.groups[0].name}" * is_uneven


def design_name(scenario: Scenario) -> str:
    """Name whatever generates the data."""
    if scenario.has_two_groups:
        kind = "design priors" if any(k.DESIGN in group for group in scenario.groups) else "priors"
        return f"both groups' {kind}" + ", updated by the data" * is_carried_on(scenario)
    if scenario[k.DESIGN]:
        return f"the design prior {scenario.group.design_prior}" + ", updated by the data" * is_carried_on(scenario)
    return "the posterior so far" if is_carried_on(scenario) else "the prior"
