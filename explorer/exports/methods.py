"""The methods paragraph, ready to paste into a protocol."""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import chance, counted, listed, number, percent
from explorer.scenario import judgements
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.mixture import Belief
from explorer.stats.summary import summarise
from explorer.views import width, wording
from explorer.views.plan import convincing_result, odds, planned
from explorer.views.study import design_name


@dataclass(frozen=True)
class Origin:
    """How the stated prior came about, if the scenario itself shows it."""

    sentence: str = ""
    method: str = ""  # whose fit it is
    pooled: bool = False


def origin_of(scenario: Scenario) -> Origin:
    family, stated = scenario.family, scenario.stated_prior

    def is_stated(belief: Belief) -> bool:
        ours, theirs = np.ravel(family.to_rows(stated)), np.ravel(family.to_rows(belief))
        return ours.shape == theirs.shape and bool(np.allclose(ours, theirs, rtol=1e-4, atol=0))

    if scenario.form.name == "quantiles":
        points = listed(f"{percent(p)} below {number(x, 6)}" for p, x in scenario[scenario.form.keys[0]])
        return Origin(f"It was fitted to the judgements {points}.")
    pool = judgements.pooled(scenario).active if scenario.experts else None
    pooled = pool is not None and (is_stated(pool) or is_stated(family.reduced(pool)))
    if pool and pooled and len(pool.parts) > 1:
        matched = "" if is_stated(pool) else ", reduced to one distribution with the same mean and SD"
        return Origin(f"It is the linear pool of {len(pool.parts)} experts' fitted judgements{matched}.", pooled=True)
    for method in judgements.methods_begun(scenario):
        with suppress(InputError):  # the judgements' own section gives the reason
            if is_stated(judgements.fit(scenario.showing(method=method)).prior):
                first = "plausible extremes and then " if judgements.has_extremes(scenario) else ""
                how = f"{first}{judgements.METHODS[method].stated}"
                return Origin(f"It was elicited by stating {how}, for the {scenario.asked_name}.", method, pooled)
    return Origin("It is the fit to one expert's judgements." if pooled else "", pooled=pooled)


def sentences(scenario: Scenario, origin: Origin, sections: Container[str], known: bool) -> Iterator[str]:
    """`known` says whether the known value is to be mentioned, with what rests on it."""
    prior, stated, family = scenario.prior, scenario.stated_prior, scenario.family
    order = "" if len(family.to_rows(stated)) > 3 else f" (parameters: {listed(family.kind.parameter_names)})"
    scale = scenario.asked_scale
    yield f"We used {stated}{order} as the prior for the {scenario.parameter_name}."
    if not scale.is_natural:
        yield f"The {scenario.asked_name} is {scale.axis.rpartition(', ')[2].format(scenario.parameter_name)}."
    if origin.sentence:
        yield origin.sentence
    if scenario[k.ROBUST]:
        vague = family.vague(float(stated.mean), scenario.data.known)
        yield f"For robustness it was mixed with a vague component, {vague}, of weight {number(scenario[k.ROBUST])}."
    if not prior.proper:
        yield "This prior is improper."
    elif known:
        yield (
            f"The prior gives {_figures(scenario, prior)}, and has an equivalent sample size of "
            f"{number(wording.sample_size(scenario, prior), 3)} ({wording.sample_size_definition(scenario)})."
        )
    else:
        yield f"The prior gives {_figures(scenario, prior)}."
    if known:
        default = " (the app's default, since none was given)" if scenario.lacks_known else ""
        yield f"The likelihood is {family.words.likelihood.format(known=number(scenario.data.known, 6))}{default}."
    if "plan" in sections:
        yield from _plan(scenario)
    if "width" in sections:
        with suppress(InputError):  # its own section gives the reason
            yield width.needed_sentence(scenario, width.smallest_study(scenario))
    if scenario.observed and scenario.posterior.proper:
        yield (
            f"With the data, {scenario.describe(scenario.data)}, the posterior is {scenario.posterior}, which gives "
            f"{_figures(scenario, scenario.posterior)}."
        )
        if k.THRESHOLD in scenario:
            verdict = "reaches" if scenario.conclusion.holds(scenario.posterior) else "falls short of"
            yield (
                f"The posterior probability that {wording.claim(scenario)} is "
                f"{chance(float(scenario.conclusion.probability(scenario.posterior)), 4)}, which {verdict} the "
                f"{wording.stated_percent(scenario[k.CERTAINTY])} required."
            )


def _figures(scenario: Scenario, belief: Belief) -> str:
    summary = summarise(scenario.asked_scale.view(belief), scenario[k.MASS], scenario[k.INTERVAL])
    name = wording.centre_name(scenario)
    kind = "highest-density" if scenario[k.INTERVAL] == "hdi" else "equal-tailed"
    return (
        f"the {scenario.asked_name} a {name} of {wording.figure(summary, name, getattr(summary, name), 3)} and a "
        f"{wording.stated_percent(scenario[k.MASS])} {kind} interval of {wording.interval_text(summary, 3)}"
    )


def _plan(scenario: Scenario) -> Iterator[str]:
    yield (
        f"We will conclude that {wording.claim(scenario)} if the posterior probability of that is at least "
        f"{wording.stated_percent(scenario[k.CERTAINTY])}."
    )
    try:
        plan = planned(scenario)
    except InputError:
        return  # the plan's own section gives the reason
    size = counted(plan.size, scenario.sizes_name)
    if plan.critical is None:
        yield f"No result of the planned {size} can meet this rule."
    else:
        yield (
            f"In the planned {size}, {convincing_result(scenario, plan)} will meet this rule, which under "
            f"{design_name(scenario)} has probability {odds(plan, plan.assurance)} (the assurance)."
        )
