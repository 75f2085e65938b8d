"""Taking earlier studies from a file to Elicit, and from there to the prior."""

from explorer.base.formatting import rounded
from explorer.scenario import changes, studies
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import option, scenario_action
from explorer.scenario.family_keys import KNOWN, PRIOR
from explorer.scenario.given import names
from explorer.scenario.scenario import Scenario

ROBUST_WEIGHT = 0.2
_WIDE_LOG_SD = 2.0  # which puts 95% on ratios from 1/50 to 50
_STUDIES = PRIOR | names(*k.EARLIER_KEYS)
_OPEN: changes.Changes = {k.VIEW: "elicit", k.SOURCE: "studies"}


@scenario_action("use_studies", reads=names(*k.EARLIER_KEYS) | KNOWN, changes=_STUDIES | names(k.VIEW), replaces=True)
def use_studies(scenario: Scenario, how: str) -> Scenario:
    robust = option({"": None, "robust": scenario[k.ROBUST] or ROBUST_WEIGHT}, how)
    used = changes.with_studies_as_prior(scenario, {k.TRUNCATE: None, k.ROBUST: robust})
    return changes.out_of_elicit(used)


@scenario_action("see_studies", changes=names(*_OPEN))
def see_studies(scenario: Scenario, _: str) -> Scenario:
    studies.offered(scenario.family)
    return scenario.changed(_OPEN)


@scenario_action("load_studies", changes=names(k.EARLIER, *_OPEN), replaces=True)
def load_studies(scenario: Scenario, text: str) -> Scenario:
    """`text` has the studies that a file's preview came to."""
    rows = studies.offered(scenario.family).keys[0].read(text)
    return scenario.changed({k.EARLIER: rows, **_OPEN})


@scenario_action("own_overall", reads=KNOWN, changes=names(k.EARLIER_OVERALL), replaces=True)
def own_overall(scenario: Scenario, wanted: str) -> Scenario:
    """Starts from the usual prior for the overall mean; where that is flat, from a wide one."""
    mean, sd = studies.offered(scenario.family).overall
    row = mean, sd if sd < 1e300 else _wide_sd(scenario)
    return scenario.changed({k.EARLIER_OVERALL: (row,) if wanted else None})


def _wide_sd(scenario: Scenario) -> float:
    if scenario.model.is_ratio:
        return _WIDE_LOG_SD
    if scenario.family.data.needs_known_sd:
        return 100 * scenario.group.data.known_sd
    reaches = [abs(study.result) + study.size for study in studies.drafted(scenario)[0]]
    return rounded(10 * max(reaches, default=10), 1)
