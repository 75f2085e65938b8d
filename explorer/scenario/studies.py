"""The earlier studies of a scenario: those behind its prior, and those being looked at in Elicit."""

from collections.abc import Mapping
from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.base.row_keys import NumberRows
from explorer.families.earlier import EarlierStudies
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.judgements import Unfinished
from explorer.scenario.scenario import Scenario
from explorer.stats.historical import Historical


def offered(scenario: Scenario) -> EarlierStudies:
    if not (earlier := scenario.family.priors.earlier):
        raise InputError("A prior from earlier studies is for the Beta and Gamma apps, and Normal with a known SD.")
    return earlier


def of_prior(scenario: Scenario) -> tuple[Any, ...] | None:
    """The studies, heterogeneity and overall mean, as given, if the prior is stated by them."""
    earlier = scenario.family.priors.earlier
    return tuple(scenario[key] for key in earlier.form.keys) if earlier and scenario.form is earlier.form else None


def looked_at(scenario: Scenario) -> tuple[Any, ...]:
    """Elicit's own, or while it has none, the prior's."""
    drafted = tuple(scenario[key] for key in k.EARLIER_KEYS)
    return drafted if k.EARLIER in scenario else of_prior(scenario) or drafted


def analysis(scenario: Scenario, values: tuple[Any, ...]) -> Historical:
    earlier = offered(scenario)
    if not values[0]:
        raise Unfinished(f"Type or load the earlier studies, to see what they say about the {scenario.parameter_name}.")
    return earlier.analysis(values[0], values[1], values[2], scenario.data.known)


def looking_at(scenario: Scenario, rows: NumberRows) -> Scenario:
    """With other studies in Elicit, and the heterogeneity and overall mean that it showed."""
    values = (rows, *looked_at(scenario)[1:])
    return link.changed(scenario, {key.name: value for key, value in zip(k.EARLIER_KEYS, values, strict=True)})


def as_prior(scenario: Scenario, others: Mapping[str, Any]) -> Scenario:
    """Elicit's studies become the prior. The heterogeneity is written out, so that the link says what it rests on."""
    earlier, (rows, _, overall) = offered(scenario), looked_at(scenario)
    found = analysis(scenario, looked_at(scenario))
    stated = dict(zip((key.name for key in earlier.keys), (rows, found.heterogeneity, overall), strict=True))
    return link.changed(scenario, {**stated, **others}, earlier.form)


def are_the_prior(scenario: Scenario, found: Historical) -> bool:
    return bool(own := of_prior(scenario)) and analysis(scenario, own or ()) == found


def provenance(scenario: Scenario, found: Historical) -> str:
    """The model in full, for a methods section."""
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
