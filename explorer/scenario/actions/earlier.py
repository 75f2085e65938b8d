"""Taking earlier studies from Elicit to the prior, and back."""

from explorer.scenario import changes, link, studies
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import KNOWN, PRIOR, names, option, scenario_action
from explorer.scenario.scenario import Scenario

_DRAFT = names(*k.EARLIER_KEYS)
_OPEN = {k.VIEW.name: "elicit", k.SOURCE.name: "studies"}
ROBUST_WEIGHT = 0.2


@scenario_action("use_studies", reads=_DRAFT | KNOWN, changes=PRIOR | names(k.VIEW), replaces=True)
def use_studies(scenario: Scenario, how: str) -> Scenario:
    robust = option({"": None, "robust": scenario[k.ROBUST] or ROBUST_WEIGHT}, how)
    used = studies.as_prior(scenario, {k.TRUNCATE.name: None, k.ROBUST.name: robust})
    return changes.with_choice(used, k.VIEW, k.VIEW.default)


@scenario_action("edit_studies", reads=PRIOR, changes=_DRAFT | names(k.VIEW, k.SOURCE), replaces=True)
def edit_studies(scenario: Scenario, _: str) -> Scenario:
    """Elicit takes up the prior's own studies."""
    studies.offered(scenario)
    values = studies.of_prior(scenario) or studies.looked_at(scenario)
    drafted = {key.name: value for key, value in zip(k.EARLIER_KEYS, values, strict=True)}
    return link.changed(scenario, drafted | _OPEN)


@scenario_action("load_studies", changes=_DRAFT | names(k.VIEW, k.SOURCE), replaces=True)
def load_studies(scenario: Scenario, text: str) -> Scenario:
    """`text` has the studies that a file's preview came to. They are looked at before they are used."""
    loaded = studies.looking_at(scenario, studies.offered(scenario).keys[0].read(text))
    return link.changed(loaded, _OPEN)


@scenario_action("own_overall", reads=_DRAFT | KNOWN, changes=names(k.EARLIER_OVERALL), replaces=True)
def own_overall(scenario: Scenario, wanted: str) -> Scenario:
    """Starts from the usual prior for the overall mean; where that is flat, from a wide one."""
    mean, sd = studies.offered(scenario).overall
    row = mean, sd if sd < 1e300 else 100 * scenario.data.known
    return link.changed(scenario, {k.EARLIER_OVERALL.name: (row,) if wanted else None})
