"""The methods paragraph, ready to paste into a protocol."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from explorer import judgements
from explorer import settings as s
from explorer.errors import InputError
from explorer.formatting import chance, counted, listed, number, percent
from explorer.scenario import Scenario
from explorer.stats.mixture import Belief
from explorer.stats.summary import summarise
from explorer.views import wording
from explorer.views.plan import convincing_result, planned

POOLED = "the linear pool"
_HOW = {
    "quantiles": "quantiles",
    "mode": "the most likely value and a tail probability",
    "interval": "an interval, by maximum entropy",
    "moments": "a mean and standard deviation",
    "roulette": "a histogram of chips (the roulette method)",
}


def origin_of(scenario: Scenario) -> str:
    """How the stated prior came about, if the scenario itself shows it."""
    family, stated = scenario.family, scenario.stated_prior

    def is_stated(belief: Any) -> bool:
        ours, theirs = np.ravel(family.to_rows(stated)), np.ravel(family.to_rows(belief))
        return ours.shape == theirs.shape and bool(np.allclose(ours, theirs, rtol=1e-4, atol=0))

    if scenario.form.name == "quantiles":
        points = listed(f"{percent(p)} below {number(x, 6)}" for p, x in scenario[scenario.form.keys[0]])
        return f"It was fitted to the judgements {points}."
    if scenario.experts:
        pool = judgements.pooled(scenario).active
        if is_stated(pool) or is_stated(family.reduced(pool)):
            matched = "" if is_stated(pool) else ", reduced to one distribution with the same mean and SD"
            return f"It is {POOLED} of {counted(len(pool.parts), 'experts')}' fitted judgements{matched}."
    try:
        if scenario[s.METHOD] and is_stated(judgements.fit(scenario).prior):
            how = _HOW[scenario[s.METHOD]]
            return f"It was elicited by stating plausible extremes and then {how}, for the {scenario.asked_name}."
    except InputError:
        pass  # the judgements' own section gives the reason
    return ""


def sentences(scenario: Scenario) -> Iterator[str]:
    prior = scenario.prior
    stated = scenario.stated_prior
    order = (
        ""
        if len(scenario.family.to_rows(stated)) > 3
        else f" (parameters: {listed(scenario.family.kind.parameter_names)})"
    )
    scale = scenario.asked_scale
    yield f"We used {stated}{order} as the prior for the {scenario.parameter_name}."
    if not scale.is_natural:
        yield f"The {scenario.asked_name} is {scale.axis.rpartition(', ')[2].format(scenario.parameter_name)}."
    if origin := origin_of(scenario):
        yield origin
    if scenario[s.ROBUST]:
        vague = scenario.family.vague(float(stated.mean), scenario.data.known)
        yield f"For robustness it was mixed with a vague component, {vague}, of weight {number(scenario[s.ROBUST])}."
    if prior.proper:
        yield (
            f"The prior gives {_figures(scenario, prior)}, and has an equivalent sample size of "
            f"{number(wording.sample_size(scenario, prior), 3)} ({wording.sample_size_definition(scenario)})."
        )
    else:
        yield "This prior is improper."
    yield f"The likelihood is {scenario.family.words.likelihood.format(known=number(scenario.data.known, 6))}."
    if scenario.has_plan:
        yield from _plan(scenario)
    if scenario.observed and scenario.posterior.proper:
        yield (
            f"With the data, {scenario.describe(scenario.data)}, the posterior is {scenario.posterior}, which gives "
            f"{_figures(scenario, scenario.posterior)}."
        )
        if s.THRESHOLD in scenario:
            verdict = "reaches" if scenario.conclusion.holds(scenario.posterior) else "falls short of"
            yield (
                f"The posterior probability that {wording.claim(scenario)} is "
                f"{chance(float(scenario.conclusion.probability(scenario.posterior)), 4)}, which {verdict} the "
                f"{wording.stated_percent(scenario[s.CERTAINTY])} required."
            )


def _figures(scenario: Scenario, belief: Belief) -> str:
    summary = summarise(scenario.asked_scale.view(belief), scenario[s.MASS], scenario[s.INTERVAL])
    name = wording.centre_name(scenario)
    kind = "highest-density" if scenario[s.INTERVAL] == "hdi" else "equal-tailed"
    return (
        f"the {scenario.asked_name} a {name} of {wording.figure(summary, name, getattr(summary, name), 3)} and a "
        f"{wording.stated_percent(scenario[s.MASS])} {kind} interval of {wording.interval_text(summary, 3)}"
    )


def _plan(scenario: Scenario) -> Iterator[str]:
    yield (
        f"We will conclude that {wording.claim(scenario)} if the posterior probability of that is at least "
        f"{wording.stated_percent(scenario[s.CERTAINTY])}."
    )
    try:
        plan = planned(scenario)
    except InputError:
        return  # the plan's own section gives the reason
    source = f"the design prior {scenario.design_prior}" if scenario[s.DESIGN] else "the prior"
    size = counted(plan.size, scenario.sizes_name)
    if plan.critical is None:
        yield f"No result of the planned {size} can meet this rule."
    else:
        yield (
            f"In the planned {size}, {convincing_result(scenario, plan)} will meet this rule, which under {source} "
            f"has probability {chance(plan.assurance)} (the assurance)."
        )
