"""The methods paragraph, ready to paste into a protocol."""

import math
from collections.abc import Iterator, Sequence

from explorer.base.formatting import chance, from_log, listed, number
from explorer.exports.sections import OfferedSection, conventions
from explorer.scenario import comparison
from explorer.scenario import link_keys as k
from explorer.scenario.actions.effects import has_sceptic_and_enthusiast
from explorer.scenario.provenance import provenance
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.summary import Summary, summarise
from explorer.stats.updating import has_closed_form
from explorer.views import wording
from explorer.views.groups import equality
from explorer.views.groups import wording as of_two

_MOST_SPELT_OUT = 8
_PLANS = [k.REPORT[name] for name in ("tipping", "plan", "power", "effect", "risk")]
_CONVENTIONS = {
    k.MASS: "the {} level of the intervals",
    k.CERTAINTY: "the certainty of {}",
    k.NULL_WEIGHT: "the tested value's prior probability of {}",
    k.ASSURANCE: "the wanted assurance of {}",
    k.POWER: "the wanted power of {}",
}


def sentences(scenario: Scenario, sections: Sequence[OfferedSection]) -> Iterator[str]:
    for each in scenario.for_each_group:
        yield from _of_prior(each)
    if has_sceptic_and_enthusiast(scenario):
        yield (
            f"We took {number(scenario[k.WORTHWHILE], 6)} as the worthwhile effect. The sceptical prior is centred on "
            "no effect, with 5% beyond that value, and the enthusiastic prior on that value, with 5% beyond no effect."
        )
    if scenario.has_two_groups:
        yield from _of_contrast(scenario, "prior", "The two priors are independent, and give")
    for section in sections:
        yield from section.declared.methods(scenario)
    for each in scenario.for_each_group:
        yield from _of_posterior(each)
    if scenario.has_two_groups and any(group.observed for group in scenario.groups):
        yield from _of_contrast(scenario, "posterior", "The posteriors give")
        if scenario[k.CONTRAST_TEST]:
            yield equality.sentence(scenario, comparison.equality(scenario))
    if scenario.has_two_groups and scenario.model.has_nuisance and any(each.key in _PLANS for each in sections):
        yield f"The planning figures take the SDs as known: {wording.supposed_sds(scenario)}."


def unconfirmed(scenario: Scenario) -> str:
    """Return a sentence that names the conventions which the report states and the user never chose."""
    keys = (key for key in conventions(scenario) if key not in scenario)
    named = [_CONVENTIONS[key].format(wording.stated_percent(scenario[key])) for key in keys]
    return f"Left at the app's convention, and not chosen for this study: {listed(named)}." if named else ""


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


def _spelt_out(scenario: Scenario, stated: Distribution) -> str:
    """Name a prior so that a reader could use it, with the order of a conjugate prior's parameters."""
    if stated.tag in ("drawn", "points"):
        return f"the points tabled above, {stated},"
    if not has_closed_form(scenario.group.stated_prior, scenario.model) or len(stated.components) > _MOST_SPELT_OUT:
        return str(stated)
    first, named = stated.components[0][1], str(stated)
    if stated.is_mixture:
        named = " + ".join(f"{number(weight, 3)} × {part}" for weight, part in stated.components)
    if "(" not in str(first) or scenario.model.is_ratio:  # A flat prior has none, and a lognormal names its own.
        return named
    return f"{named} (parameters: {listed(first.parameters)})"


def _of_prior(scenario: Scenario) -> Iterator[str]:
    group = scenario.group
    known = wording.has_sample_sizes(group)
    prior, family = group.prior, scenario.family
    scale, stated = scenario.as_stated(group.stated_prior)
    role = "informative part of the prior" if scenario[k.ROBUST] else "prior"
    purpose = f"{role} for the {scenario.subject.name_on(scale)}{wording.for_group(scenario)}"
    named = _spelt_out(scenario, stated)
    if group.has_example_prior:
        yield f"No {purpose} has been chosen, so these figures are for the app's example, {named}."
    else:
        yield f"We used {named} as the {purpose}."
    for other in dict.fromkeys((scale, scenario.subject.named_scale)):
        if not other.is_natural:
            yield f"The {scenario.subject.name_on(other)} is {other.formula.format(scenario.subject.parameter)}."
    if origin := provenance(group):
        yield origin
    if scenario[k.ROBUST]:
        vague = scenario.subject.name_of(group.statement.vague, scale)
        yield f"For robustness it was mixed with a vague component, {vague}, of weight {number(scenario[k.ROBUST])}."
    if not prior.proper:
        yield "This prior is improper."
    elif known and (size := group.analysis.sample_size(prior)) is not None:
        yield (
            f"The prior gives {_figures(scenario, prior)}, and has an equivalent sample size of "
            f"{number(size, 3)} ({wording.sample_size_definition(scenario, prior)}){wording.by_elir(scenario, prior)}."
        )
    else:
        yield f"The prior gives {_figures(scenario, prior)}."
    if family.model.has_nuisance and prior.proper:
        yield _of_sd(scenario, prior)
    if known or not family.data.needs_known_sd:
        default = " (the app's default, since none was given)" if group.lacks_known_sd else ""
        yield f"The likelihood is {family.words.likelihood.format(known=number(group.sigma, 6))}{default}."


def _of_posterior(scenario: Scenario) -> Iterator[str]:
    group = scenario.group
    prior, family = group.prior, scenario.family
    if group.observed and group.posterior.proper:
        yield (
            f"With the data{wording.for_group(scenario)}, {group.described}, the posterior "
            f"is {scenario.subject.name_of(group.posterior).replace('Mixture of', 'a mixture of')}, which gives "
            f"{_figures(scenario, group.posterior)}."
        )
        if family.data.result in family.data.with_units and family.data.result not in scenario:
            yield f"That {family.words.results} is the app's default, since none was given."
        if family.model.has_nuisance:
            yield _of_sd(scenario, group.posterior)
        if not has_closed_form(prior, family.model) and prior.continuous:
            yield "Its figures were found by numerical integration."
        if scenario.has_two_groups:
            return
        if k.NULL in scenario and math.isfinite(log_factor := group.analysis.log_factor(scenario.tested)):
            yield (
                f"The Bayes factor for the {scenario.subject.name_on(scenario.spoken_scale)} being exactly "
                f"{number(scenario[k.NULL], 6)}, against the prior, is {from_log(log_factor, 3)}."
            )
        if k.THRESHOLD in scenario:
            verdict = "reaches" if scenario.conclusion.holds(group.posterior) else "falls short of"
            yield (
                f"The posterior probability that {wording.claim(scenario)} is "
                f"{chance(float(scenario.conclusion.probability(group.posterior)), 4)}, which {verdict} the "
                f"{wording.stated_percent(scenario[k.CERTAINTY])} required."
            )


def _figures(scenario: Scenario, belief: Distribution) -> str:
    summary = summarise(scenario.subject.scale.view(belief), scenario[k.MASS], scenario[k.INTERVAL])
    name = "median" if summary.mean is None else wording.centre_name(scenario)
    centre = wording.figure(summary, name, getattr(summary, name), 3)
    return f"the {scenario.subject.quantity} a {name} of {centre} and {_interval(scenario, summary)}"


def _interval(scenario: Scenario, summary: Summary) -> str:
    kind = "highest-density" if scenario[k.INTERVAL] == "hdi" else "equal-tailed"
    return f"a {wording.stated_percent(scenario[k.MASS])} {kind} interval of {wording.interval_text(summary, 3)}"


def _of_sd(scenario: Scenario, belief: Distribution) -> str:
    summary = summarise(Joint(belief).sd, scenario[k.MASS], scenario[k.INTERVAL])
    assert summary.median is not None
    median, interval = wording.figure(summary, "median", summary.median, 3), wording.interval_text(summary, 3)
    return f"For the SD of one measurement it gives a median of {median} and an interval of {interval}."
