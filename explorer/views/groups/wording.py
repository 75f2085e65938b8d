"""Phrases about two groups."""

from collections.abc import Iterable

from explorer.base.formatting import counted, in_its_place, number
from explorer.scenario import comparison
from explorer.scenario.scenario import Scenario
from explorer.stats.model import Data
from explorer.views.wording import stated_percent


def formula(scenario: Scenario) -> str:
    return scenario.contrast.formula.format(*map(in_its_place, scenario.group_names))


def contrast_name(scenario: Scenario) -> str:
    return f"{kind(scenario)} ({formula(scenario)})"


def kind(scenario: Scenario) -> str:
    """Where true values are given on another scale, it says that the contrast is still of the parameter."""
    of = "" if scenario.asked_scale.is_natural else f" of the {scenario.family.natural_scale.label.lower()}s"
    return scenario.contrast.label.lower() + of


def beyond(scenario: Scenario) -> str:
    rule = comparison.rule(scenario)
    return f"{'above' if rule.above else 'below'} {number(rule.threshold, 6)}"


def claim(scenario: Scenario) -> str:
    return f"the {contrast_name(scenario)} is {beyond(scenario)}"


def convinced(scenario: Scenario) -> str:
    return f"{stated_percent(comparison.rule(scenario).certainty)} sure that {claim(scenario)}"


def short_claim(scenario: Scenario) -> str:
    rule = comparison.rule(scenario)
    return f"P({scenario.contrast.label.lower()} {'>' if rule.above else '<'} {number(rule.threshold, 6)})"


def in_each(scenario: Scenario, phrases: Iterable[str]) -> str:
    return " and ".join(f"{phrase} for {name}" for phrase, name in zip(phrases, scenario.group_names, strict=True))


def sizes(scenario: Scenario, amounts: Iterable[float]) -> str:
    first, second = amounts
    units = scenario.sizes_name
    return (
        f"{counted(first, units)} in each group"
        if first == second
        else in_each(scenario, (counted(first, units), number(second)))
    )


def data(scenario: Scenario, each: Iterable[Data]) -> str:
    return in_each(scenario, (scenario.describe(one) if scenario.model.observed(one) else "no data" for one in each))
