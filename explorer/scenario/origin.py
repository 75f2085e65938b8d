"""How the stated prior came about, as far as the scenario itself shows it."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import listed, number, percent
from explorer.base.keys import DECIMAL
from explorer.families.priors import QUANTILES
from explorer.scenario import fitting, judgements, records, studies
from explorer.scenario import link_keys as k
from explorer.scenario.methods import METHODS, Method
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture

_ACCEPTED = " The feedback statements from the fit were accepted."


@dataclass(frozen=True)
class Origin:
    sentence: str = ""
    method: Method | None = None  # whose fit it is
    pooled: bool = False
    is_fit: bool = True  # and not the method's own answers as they are
    consensus: bool = False
    expert: str = ""  # the one whose fit it is


def origin_of(scenario: Scenario) -> Origin:
    packed = scenario.family.priors.packed
    stated = packed(scenario.stated_prior)

    def is_stated(candidate: Distribution) -> bool:
        theirs = packed(candidate if candidate.is_mixture else candidate.components[0][1])
        if isinstance(stated, str) or isinstance(theirs, str):
            return _roughly(stated) == _roughly(theirs)
        return len(stated) == len(theirs) and bool(np.allclose(stated, theirs, rtol=1e-4, atol=0))

    if scenario.rests_on_studies:
        return Origin(studies.provenance(scenario))
    if QUANTILES in scenario.form.keys:
        points = listed(f"{percent(p)} below {number(x, 6)}" for p, x in scenario[QUANTILES])
        return Origin(f"It was fitted to the judgements {points}.")
    if (group := records.consensus(scenario)) and group.record and _is_fit_of(scenario, group.record):
        count = len(scenario.experts)
        beside = f", and not a pool of the {count} experts' own" if count > 1 else ", and not one expert's" * count
        opening = f"It is the fit to the group's consensus judgements{beside}."
        return Origin(f"{opening} They were {_as_recorded(scenario, group.record)}", consensus=True)
    pool = judgements.pooled(scenario).active if scenario.experts else None
    pooled = pool is not None and any(
        map(is_stated, filter(None, (Mixture.of([(1, pool)]), judgements.as_one(scenario))))
    )
    if pool and pooled and pool.is_mixture:
        matched = (
            ""
            if scenario.stated_prior.is_mixture
            else f", reduced to one distribution with the same mean and SD{_of_parameter(scenario)}"
        )
        experts = len(pool.components)
        return Origin(
            f"It is the linear pool of {experts} experts' fitted judgements{matched}.{_of_panel(scenario)}", pooled=True
        )
    with suppress(InputError):
        if is_stated(judgements.chips_as_drawn(scenario)):
            how = f"a histogram of chips (the roulette method), for the {scenario.asked_name}"
            return Origin(
                f"It was elicited as {how}, and used without a fit.", METHODS["roulette"], pooled, is_fit=False
            )
    for method in fitting.methods_begun(scenario):
        with suppress(InputError):  # the judgements' own section gives the reason
            if is_stated(fitting.fitted_prior(scenario.showing(method=method.name))):
                judged = scenario.showing(method=method.name)
                accepted = _ACCEPTED * records.is_accepted(judged)
                return Origin(f"It was {_elicited(judged, scenario.asked_name)}{accepted}", method, pooled)
    for entry in records.experts(scenario):
        if entry.record and _is_fit_of(scenario, entry.record):
            how = _as_recorded(scenario, entry.record)
            sentence = f"It is the fit to one expert's judgements, those of {entry.name}. They were {how}"
            return Origin(sentence, pooled=pooled, expert=entry.name)
    if pooled:
        return Origin("It is the fit to one expert's judgements.", pooled=True)
    return Origin("It is neither the pool nor a consensus of the experts who were asked." * records.has_any(scenario))


def _is_fit_of(scenario: Scenario, record: records.Record) -> bool:
    stated = scenario.stated_prior
    return stated.proper and records.is_same(scenario, record.fit.prior, stated)


def _elicited(said: Scenario, name: str) -> str:
    first = "hard limits and then " if said[k.HARD] else "plausible extremes and then " * judgements.has_extremes(said)
    how = ", ".join(filter(None, (first + said.method.stated, said.method.principles[not fitting.is_exact(said)])))
    return f"elicited by stating {how}, for the {name}{_of_sd(said)}."


def _as_recorded(scenario: Scenario, record: records.Record) -> str:
    return _elicited(record.said, scenario.name_on(record.said.asked_scale)) + _ACCEPTED * record.accepted


def _of_panel(scenario: Scenario) -> str:
    pooled = (
        entry for entry, (_, weight, _) in zip(records.experts(scenario), scenario.experts, strict=True) if weight
    )
    accepted = sum(bool(entry.record and entry.record.accepted) for entry in pooled)
    text = f" For {accepted} of them it is on record that they accepted their fit's feedback." if accepted else ""
    group = records.consensus(scenario)
    return text + (" A consensus was also recorded, but is not the prior." if group and group.record else "")


def _roughly(written: object) -> str:
    """A prior is rounded on its way into the link."""
    return DECIMAL.sub(lambda found: f"{float(found[0]):.5g}", str(written))


def _of_parameter(scenario: Scenario) -> str:
    return "" if scenario.asked_scale.is_natural else f" of the {scenario.parameter_name}"


def _of_sd(scenario: Scenario) -> str:
    if k.SD_LOW not in scenario:
        return ""
    return f", and a 90% interval of {number(scenario[k.SD_LOW], 6)} to {number(scenario[k.SD_HIGH], 6)} for the SD"
