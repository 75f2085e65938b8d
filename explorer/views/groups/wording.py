"""Phrases about two groups."""

from collections.abc import Iterable

from explorer.base.formatting import in_its_place, number
from explorer.scenario import comparison
from explorer.scenario.scenario import Scenario
from explorer.stats.model import Data


def formula(scenario: Scenario) -> str:
    return scenario.contrast.formula.format(*(in_its_place(group.name) for group in scenario.groups))


def contrast_name(scenario: Scenario) -> str:
    return f"{kind(scenario)} ({formula(scenario)})"


def kind(scenario: Scenario) -> str:
    """Where true values are given on another scale, it says that the contrast is still of the parameter."""
    of = "" if scenario.subject.scale.is_natural else f" of the {scenario.family.natural_scale.label.lower()}s"
    return scenario.contrast.label.lower() + of


def beyond(scenario: Scenario) -> str:
    rule = comparison.rule(scenario)
    return f"{'above' if rule.above else 'below'} {number(rule.threshold, 6)}"


def claim(scenario: Scenario) -> str:
    return f"the {contrast_name(scenario)} is {beyond(scenario)}"


def short_claim(scenario: Scenario) -> str:
    rule = comparison.rule(scenario)
    return f"P({scenario.contrast.label.lower()} {'>' if rule.above else '<'} {number(rule.threshold, 6)})"


def in_each(scenario: Scenario, phrases: Iterable[str]) -> str:
    return " and ".join(f"{phrase} for {group.name}" for phrase, group in zip(phrases, scenario.groups, strict=True))


def data(scenario: Scenario, each: Iterable[Data]) -> str:
    return in_each(
        scenario, (scenario.subject.describe(one) if scenario.model.observed(one) else "no data" for one in each)
    )
