"""Earlier studies: those that a group's prior rests on, and those in Elicit, which are a draft."""

import math
from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import listed, number
from explorer.families.earlier import EarlierStudies
from explorer.families.family import Family
from explorer.scenario import link_keys as k
from explorer.scenario.group import Group
from explorer.scenario.judgements import Unfinished
from explorer.scenario.scenario import Scenario
from explorer.stats.historical import Historical


def offered(family: Family) -> EarlierStudies:
    if not (earlier := family.priors.earlier):
        raise InputError(
            "A prior from earlier studies is for Beta, Gamma, Effect or ratio, and Normal with a known SD."
        )
    return earlier


def drafted(scenario: Scenario) -> tuple[Any, ...]:
    """Return Elicit's studies, heterogeneity and overall mean."""
    return tuple(scenario[key] for key in k.EARLIER_KEYS)


def analysis(scenario: Scenario) -> Historical:
    """Return what Elicit's studies predict."""
    group, (rows, heterogeneity, overall) = scenario.group, drafted(scenario)
    if not rows:
        raise Unfinished(f"Type or load the earlier studies, to see what they say about the {group.subject.parameter}.")
    if group.lacks_known_sd and not (group.rests_on_studies and group.sigma):
        raise Unfinished("Give the known SD of one measurement, which says how precise each study is.")
    earlier = offered(group.family)
    if math.isnan(heterogeneity) and math.isnan(earlier.usual_heterogeneity(group.sigma)):
        raise Unfinished("Now give the heterogeneity, which says how much you expect the studies to differ.")
    return earlier.analysis(rows, heterogeneity, overall, group.sigma)


def are_in_use(scenario: Scenario) -> bool:
    """Say whether Elicit's studies are those of either group's prior."""
    return any(group.rests_on_studies and group.statement.values == drafted(scenario) for group in scenario.groups)


def provenance(group: Group) -> str:
    """Return the model behind the prior in full, for a methods section."""
    found = _of_prior(group)
    mean, sd = found.overall
    overall = f"Normal({number(mean, 6)}, SD {number(sd, 6)})" if sd < 1e300 else "flat"
    between = f"half-normal with scale {number(found.heterogeneity, 6)}" if found.heterogeneity else "fixed at 0"
    known = f", with a known SD of {number(found.sigma, 6)}" if group.family.data.needs_known_sd else ""
    count, kind = len(found.prior.components), group.family.model.kind.name.lower()
    fit = f"a mixture of {count} {kind} distributions" if count > 1 else f"one {kind} distribution"
    return (
        f"It is the meta-analytic prediction for a new study from {counted(len(found.studies))}{known}: on the "
        f"{found.link.name} scale the studies' true values are normal about an overall mean, whose prior is {overall}, "
        f"and the SD between them is {between}. The prediction was found by numerical integration, and fitted with "
        f"{fit}.{_conventions(group)} {conflict(found)}"
    ).strip()


def conflict(found: Historical) -> str:
    """Return a sentence if the overall mean's prior conflicts with the studies."""
    if not found.conflicts_with_overall:
        return ""
    mean, sd = found.overall
    return (
        f"The studies conflict with the overall mean's prior, Normal({number(mean, 6)}, SD {number(sd, 6)}) on the "
        f"{found.link.name} scale, which pulls the prediction away from them and widens it."
    )


def conflict_in_prior(group: Group) -> str:
    """Return that sentence for the studies that the group's prior rests on, if it does."""
    return conflict(_of_prior(group)) if group.rests_on_studies and not group.follows else ""


def _of_prior(group: Group) -> Historical:
    rows, heterogeneity, overall = group.statement.values
    return offered(group.family).analysis(rows, heterogeneity, overall, group.statement.sigma)


def _conventions(group: Group) -> str:
    """Return a sentence that names the parts of the model which the user did not choose, if there are any."""
    _, heterogeneity, overall = group.form.keys
    parts = {overall: "the overall mean's prior", heterogeneity: "the prior for the SD between studies"}
    left = [part for key, part in parts.items() if key not in group]
    return f" We left {listed(left)} at the app's convention." if left else ""


def counted(count: int) -> str:
    return f"{count} earlier {'studies' if count > 1 else 'study'}"
