"""Taking earlier studies from a file to Elicit, and from there to the prior."""

from explorer.scenario import changes, link, studies
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import KNOWN, PRIOR, names, option, scenario_action
from explorer.scenario.scenario import Scenario

ROBUST_WEIGHT = 0.2
_STUDIES = PRIOR | names(*k.EARLIER_KEYS)
_OPEN = {k.VIEW.name: "elicit", k.SOURCE.name: "studies"}


@scenario_action("use_studies", reads=names(*k.EARLIER_KEYS) | KNOWN, changes=_STUDIES | names(k.VIEW), replaces=True)
def use_studies(scenario: Scenario, how: str) -> Scenario:
    robust = option({"": None, "robust": scenario[k.ROBUST] or ROBUST_WEIGHT}, how)
    used = changes.with_studies_as_prior(scenario, {k.TRUNCATE.name: None, k.ROBUST.name: robust})
    return changes.with_choice(used, k.VIEW, k.VIEW.default)


@scenario_action("see_studies", changes=frozenset(_OPEN))
def see_studies(scenario: Scenario, _: str) -> Scenario:
    studies.offered(scenario)
    return link.changed(scenario, _OPEN)


@scenario_action("load_studies", changes=_STUDIES | frozenset(_OPEN), replaces=True)
def load_studies(scenario: Scenario, text: str) -> Scenario:
    """`text` has the studies that a file's preview came to."""
    key = studies.keys(scenario)[0]
    return link.changed(scenario, {key.name: key.read(text), **_OPEN})


@scenario_action("own_overall", reads=KNOWN, changes=names(k.EARLIER_OVERALL) | {"overall"}, replaces=True)
def own_overall(scenario: Scenario, wanted: str) -> Scenario:
    """Starts from the usual prior for the overall mean; where that is flat, from a wide one."""
    mean, sd = studies.offered(scenario).overall
    row = mean, sd if sd < 1e300 else 100 * scenario.data.known
    return link.changed(scenario, {studies.keys(scenario)[2].name: (row,) if wanted else None})
