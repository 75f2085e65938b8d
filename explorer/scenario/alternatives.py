"""The other priors to set beside the one in use: pins, and other ways of borrowing from earlier studies."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from explorer.base.errors import InputError
from explorer.scenario import changes, studies
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.scenario.statement import PriorStatement
from explorer.stats.distributions.distribution import Distribution

Change = Callable[[Scenario], Scenario]  # of the chosen group's prior
_HETEROGENEITY_FACTORS = {"Half the heterogeneity": 0.5, "Twice the heterogeneity": 2.0}


@dataclass(frozen=True)
class Alternative:
    """The scenario has one group's prior replaced and no pins, and is for drawing only.

    Where there can be no such scenario, `problem` says why.
    """

    name: str
    scenario: Scenario | None
    problem: str = ""


@lru_cache(maxsize=8)
def alternatives(scenario: Scenario) -> list[Alternative]:
    """Return the alternatives for each group in turn. The list is kept for the next caller, so do not change it."""
    unpinned = scenario.with_each_group(lambda each: each.showing(pins=None, pin_names=None, nearest=None))
    found = []
    for each in scenario.for_each_group:
        for name, change in _changes(each):
            name += _whose(each)
            try:
                changed = change(unpinned.choosing(each.group))
                found.append(Alternative(name, changed.showing(group=scenario.get(k.GROUP))))
            except InputError as error:
                found.append(Alternative(name, None, str(error)))
    return found


def _changes(scenario: Scenario) -> Iterator[tuple[str, Change]]:
    """Yield the name of each of the chosen group's alternatives, and the change that makes it."""
    group = scenario.group
    for name, pinned in group.compared:
        yield name, partial(_with_whole_prior, prior=pinned)
    if not group.rests_on_studies or group.follows:
        return
    yield "No borrowing", _without_borrowing
    if heterogeneity := _heterogeneity(scenario):
        for name, factor in _HETEROGENEITY_FACTORS.items():
            yield name, partial(_with_heterogeneity, heterogeneity=factor * heterogeneity)


def _whose(scenario: Scenario) -> str:
    if not scenario.has_two_groups:
        return ""
    return f" ({' and '.join(each.group.name for each in _sharing_the_prior(scenario))})"


def _sharing_the_prior(scenario: Scenario) -> list[Scenario]:
    """Return the scenario with each group chosen whose prior changes when the chosen group's does."""
    if scenario.group.place == 0 and scenario.groups[-1].follows:
        return scenario.for_each_group
    return [scenario]


def _with_whole_prior(scenario: Scenario, prior: Distribution) -> Scenario:
    """Return the scenario with exactly this prior, to which no vague component is added."""
    return changes.with_prior(scenario, prior, also={k.ROBUST: None})


def _without_borrowing(scenario: Scenario) -> Scenario:
    return _with_whole_prior(_keeping_design(scenario), scenario.group.statement.vague)


def _heterogeneity(scenario: Scenario) -> float:
    earlier = studies.offered(scenario.family)
    _, given, _ = scenario.group.statement.values
    return earlier.usual_heterogeneity(scenario.group.sigma) if math.isnan(given) else given


def _with_heterogeneity(scenario: Scenario, heterogeneity: float) -> Scenario:
    _, key, _ = studies.offered(scenario.family).keys
    statement = scenario.group.statement
    rows, _, overall = statement.values
    values = rows, key.read(key.write(heterogeneity)), overall
    if problem := _problem_with(replace(statement, values=values)):
        raise InputError(problem)
    return _keeping_design(scenario).changed({key: heterogeneity})


@lru_cache(maxsize=32)
def _problem_with(statement: PriorStatement) -> str:
    """Say why the statement gives no prior. A meta-analysis is kept if it can be fitted, and this keeps a failure."""
    try:
        _ = statement.prior
    except InputError as error:
        return str(error).rpartition(": ")[2]  # without the names of the link's keys
    return ""


def _keeping_design(scenario: Scenario) -> Scenario:
    """Return the scenario with its design prior written out, so that a change of prior changes only the analysis."""
    for each in _sharing_the_prior(scenario):
        design = each.get(k.DESIGN) or changes.packed(each, each.group.prior)
        scenario = scenario.with_values({k.DESIGN.name: design}, place=each.group.place)
    return scenario
