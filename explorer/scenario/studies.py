"""The earlier studies of a scenario. They are the prior's own, or until they are used, Elicit's."""

from collections.abc import Sequence
from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.base.keys import Key
from explorer.families.earlier import EarlierStudies
from explorer.families.study_list import Studies
from explorer.scenario import link_keys as k
from explorer.scenario.judgements import Unfinished
from explorer.scenario.scenario import Scenario
from explorer.stats.historical import Historical


def offered(scenario: Scenario) -> EarlierStudies:
    if not (earlier := scenario.family.priors.earlier):
        raise InputError("A prior from earlier studies is for the Beta and Gamma apps, and Normal with a known SD.")
    return earlier


def keys(scenario: Scenario) -> Sequence[Key[Any]]:
    """Of the studies, the heterogeneity and the overall mean."""
    own = offered(scenario).keys
    return own if scenario.rests_on_studies else [scenario.keys[key.name] for key in k.EARLIER_KEYS]


def listed(scenario: Scenario) -> Studies:
    return scenario[keys(scenario)[0]]


def analysis(scenario: Scenario) -> Historical:
    rows, heterogeneity, overall = (scenario[key] for key in keys(scenario))
    if not rows:
        raise Unfinished(f"Type or load the earlier studies, to see what they say about the {scenario.parameter_name}.")
    return offered(scenario).analysis(rows, heterogeneity, overall, scenario.data.known)


def provenance(scenario: Scenario) -> str:
    """The model in full, for a methods section."""
    found = analysis(scenario)
    mean, sd = found.overall
    overall = f"Normal({number(mean, 6)}, SD {number(sd, 6)})" if sd < 1e300 else "flat"
    between = f"half-normal with scale {number(found.heterogeneity, 6)}" if found.heterogeneity else "fixed at 0"
    known = f", with a known SD of {number(found.known, 6)}" if found.known else ""
    count, kind = len(found.prior.components), scenario.model.kind.name.lower()
    fit = f"a mixture of {count} {kind} distributions" if count > 1 else f"one {kind} distribution"
    return (
        f"It is the meta-analytic prediction for a new study from {counted(len(found.studies))}{known}: on the "
        f"{found.link.name} scale the studies' true values are normal about an overall mean, whose prior is {overall}, "
        f"and the SD between them is {between}. The prediction was found by numerical integration, and fitted with "
        f"{fit}."
    )


def counted(count: int) -> str:
    return f"{count} earlier {'studies' if count > 1 else 'study'}"
