"""The methods paragraph, ready to paste into a protocol."""

import math
from collections.abc import Iterable, Iterator, Sequence

from explorer.base.formatting import chance, from_log, listed, number
from explorer.exports.sections import OfferedSection
from explorer.scenario import comparison
from explorer.scenario import link_keys as k
from explorer.scenario.origin import Origin
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.summary import Summary, summarise
from explorer.stats.updating import has_closed_form
from explorer.views import wording
from explorer.views.groups import wording as of_two

_MOST_SPELT_OUT = 8


def sentences(
    scenario: Scenario, origins: Sequence[Origin], sections: Iterable[OfferedSection], known: bool
) -> Iterator[str]:
    """There is an origin for each group. `known` says whether to mention the known value, with what rests on it."""
    groups = scenario.both if scenario.b_form else (scenario,)
    for each, origin in zip(groups, origins, strict=True):
        yield from _of_prior(each, origin, known)
    if scenario.b_form:
        yield from _of_contrast(scenario, "prior", "The two priors are independent, and give")
    for section in sections:
        yield from section.declared.methods(scenario)
    for each in groups:
        yield from _of_posterior(each)
    if scenario.b_form and any(each.observed for each in groups):
        yield from _of_contrast(scenario, "posterior", "The posteriors give")


def _of_contrast(scenario: Scenario, side: str, opening: str) -> Iterator[str]:
    if not (belief := comparison.contrast_of(scenario, side)):
        return
    summary = summarise(belief, scenario[k.MASS], scenario[k.INTERVAL])
    assert summary.median is not None
    yield (
        f"{opening} the {of_two.contrast_name(scenario)} a median of "
        f"{wording.figure(summary, 'median', summary.median, 3)} "
        f"and {_interval(scenario, summary)}. The {side} probability that it is {of_two.beyond(scenario)} is "
        f"{chance(comparison.probability(scenario, side) or 0, 4)}."
    )


def _whose(scenario: Scenario) -> str:
    return f" for {scenario.group_name}" if scenario.b_form else ""


def _of_prior(scenario: Scenario, origin: Origin, known: bool) -> Iterator[str]:
    prior, stated, family = scenario.prior, scenario.stated_prior, scenario.family
    is_spelt_out = has_closed_form(stated, family.model) and len(stated.components) <= _MOST_SPELT_OUT
    order = f" (parameters: {listed(family.model.kind.parameter_names)})" if is_spelt_out else ""
    scale, named = scenario.asked_scale, str(stated)
    if is_spelt_out and stated.is_mixture:
        named = " + ".join(f"{number(weight, 3)} × {part}" for weight, part in stated.components)
    named = f"the points tabled above, {stated}," if stated.tag in ("drawn", "points") else named + order
    role = "informative part of the prior" if scenario[k.ROBUST] else "prior"
    yield f"We used {named} as the {role} for the {scenario.parameter_name}{_whose(scenario)}."
    if not scale.is_natural:
        yield f"The {scenario.asked_name} is {scale.formula.format(scenario.parameter_name)}."
    if origin.sentence:
        yield origin.sentence
    if scenario[k.ROBUST]:
        vague = scenario.statement.vague
        yield f"For robustness it was mixed with a vague component, {vague}, of weight {number(scenario[k.ROBUST])}."
    if not prior.proper:
        yield "This prior is improper."
    elif known and (size := scenario.group.sample_size(prior)) is not None:
        yield (
            f"The prior gives {_figures(scenario, prior)}, and has an equivalent sample size of "
            f"{number(size, 3)} ({wording.sample_size_definition(scenario, prior)}){wording.by_elir(scenario, prior)}."
        )
    else:
        yield f"The prior gives {_figures(scenario, prior)}."
    if family.model.has_nuisance and prior.proper:
        yield _of_sd(scenario, prior)
    if known:
        default = " (the app's default, since none was given)" if scenario.lacks_known else ""
        yield f"The likelihood is {family.words.likelihood.format(known=number(scenario.data.known, 6))}{default}."


def _of_posterior(scenario: Scenario) -> Iterator[str]:
    prior, family = scenario.prior, scenario.family
    if scenario.observed and scenario.posterior.proper:
        yield (
            f"With the data{_whose(scenario)}, {scenario.describe(scenario.data)}, the posterior "
            f"is {str(scenario.posterior).replace('Mixture of', 'a mixture of')}, which gives "
            f"{_figures(scenario, scenario.posterior)}."
        )
        if family.model.has_nuisance:
            yield _of_sd(scenario, scenario.posterior)
        if not has_closed_form(prior, family.model) and prior.continuous:
            yield "Its figures were found by numerical integration."
        if scenario.b_form:
            return
        if k.NULL in scenario and math.isfinite(log_factor := scenario.group.log_factor(scenario.tested)):
            yield (
                f"The Bayes factor for the {scenario.name_on(scenario.spoken_scale)} being exactly "
                f"{number(scenario[k.NULL], 6)}, against the prior, is {from_log(log_factor, 3)}."
            )
        if k.THRESHOLD in scenario:
            verdict = "reaches" if scenario.conclusion.holds(scenario.posterior) else "falls short of"
            yield (
                f"The posterior probability that {wording.claim(scenario)} is "
                f"{chance(float(scenario.conclusion.probability(scenario.posterior)), 4)}, which {verdict} the "
                f"{wording.stated_percent(scenario[k.CERTAINTY])} required."
            )


def _figures(scenario: Scenario, belief: Distribution) -> str:
    summary = summarise(scenario.asked_scale.view(belief), scenario[k.MASS], scenario[k.INTERVAL])
    name = "median" if summary.mean is None else wording.centre_name(scenario)
    centre = wording.figure(summary, name, getattr(summary, name), 3)
    return f"the {scenario.asked_name} a {name} of {centre} and {_interval(scenario, summary)}"


def _interval(scenario: Scenario, summary: Summary) -> str:
    kind = "highest-density" if scenario[k.INTERVAL] == "hdi" else "equal-tailed"
    return f"a {wording.stated_percent(scenario[k.MASS])} {kind} interval of {wording.interval_text(summary, 3)}"


def _of_sd(scenario: Scenario, belief: Distribution) -> str:
    summary = summarise(Joint(belief).sd, scenario[k.MASS], scenario[k.INTERVAL])
    assert summary.median is not None
    median, interval = wording.figure(summary, "median", summary.median, 3), wording.interval_text(summary, 3)
    return f"For the SD of one measurement it gives a median of {median} and an interval of {interval}."
