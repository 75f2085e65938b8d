"""The derivation where the prior is not conjugate, so that the product's area is summed or integrated."""

import math

from explorer.families import named
from explorer.families.family import Family
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.transformed import Rescaled
from explorer.stats.distributions.truncated import Truncated
from explorer.views import bayes_tables, wording
from explorer.views.derivation.latex import alone, exponential, filled, term
from explorer.views.sheet import Block, Formula, Sheet, Step

_WORDS = {
    "drawn": "Straight lines join the points, and the area under them, A, scales it.",
    "points": "Each value's weight, as a share of all the weights.",
    "mixture": "A weighted sum of its components.",
    "updated": "An earlier prior times the likelihood of the earlier data, scaled to area 1.",
}
_ON_SCALE = {"sd": "$x^{-1/2}", "variance": "1/$x", "lifetime": "1/$x"}
_OTHER = "p_0($x)"  # as for a prior on another scale that is truncated on this one
_FORMULAS = {
    "drawn": r"\frac{1}{A}\left(h_i+(h_{i+1}-h_i)\frac{$x-x_i}{x_{i+1}-x_i}\right)",
    "points": r"\frac{w($x)}{\sum_j w_j}",
    "mixture": r"\sum_k w_k\,p_k($x)",
    "updated": r"\frac{p(\text{earlier}\mid $x)\,p_0($x)}{p(\text{earlier})}",
}


def show(scenario: Scenario) -> Sheet:
    group = scenario.group
    family, analysis, seen = scenario.family, group.analysis, group.observed
    prior, x = analysis.prior, family.words.symbol
    numbers = {name: term(value) for name, value in family.data.values(group.data).items() if seen}
    given, likelihood = rf"p({x}\mid\text{{data}})", rf"p(\text{{data}}\mid {x})"
    low, high = map(alone, prior.support)

    def total(of: str) -> str:
        summed, integrated = rf"\sum_{{{x}}} {of}", rf"\int_{{{low}}}^{{{high}}} {of}\,d{x}"
        return integrated if not prior.has_atoms else f"{summed}+{integrated}" if prior.continuous else summed

    log_marginal, done = analysis.log_marginal, seen and analysis.posterior.proper
    marginal = exponential(log_marginal) if seen and log_marginal is not None else ""
    how = "No formula gives it for this prior, so it is found by numerical integration."
    how = how if prior.continuous else "That is the total of the table's Product column."
    mean = float(analysis.posterior.mean) if done else math.inf
    with_data = filled(family.formulas.likelihood, numbers) if seen else ""
    blocks: list[Block] = [
        Step(
            "Likelihood",
            "How probable the data are at each value of the parameter.",
            [
                Formula(
                    f"{likelihood} = {filled(family.formulas.likelihood, family.formulas.symbols)}",
                    f"= {with_data}" * seen,
                )
            ],
        ),
        _prior_step(family, prior),
        Step(
            "Bayes' theorem",
            "Multiply them, value by value. There is no shortcut through the prior's parameters.",
            [Formula(rf"{given} = \frac{{{likelihood}\,p({x})}}{{p(\text{{data}})}}")],
        ),
        Step(
            "Marginal likelihood",
            f"All of that product, added up. {how if prior.proper else 'Under an improper prior it is undefined.'}",
            [Formula(r"p(\text{data}) = " + total(rf"{likelihood}\,p({x})"), marginal and f"= {marginal}")],
        ),
        Step(
            "Posterior",
            "Divide the product by that total. Every figure is then another such total, as the mean is here."
            + ("" if done or not seen else f" {wording.flaw(analysis.posterior)}."),
            [
                Formula(
                    rf"{given} = \frac{{{likelihood}\,p({x})}}{{p(\text{{data}})}}",
                    rf"= \frac{{{with_data}\,p({x})}}{{{marginal}}}" if done and marginal else "",
                ),
                Formula(
                    rf"E({x}\mid\text{{data}}) = " + total(rf"{x}\,{given}"), f"= {alone(mean)}" * math.isfinite(mean)
                ),
            ],
        ),
    ]
    if prior.is_mixture:
        blocks.append(bayes_tables.components_table(analysis))
    elif not prior.continuous:
        blocks.insert(3, bayes_tables.values_table(analysis, x))
    sentence = "Add some data, and each step is repeated with your numbers."
    if seen:
        sentence = f"From {prior} and {group.described} to the posterior. Your numbers are in blue."
    return Sheet(sentence=sentence, blocks=blocks)


def _prior_step(family: Family, prior: Distribution) -> Step:
    x = family.words.symbol
    if not isinstance(prior, Rescaled):
        return _density_step(prior, x)
    scale = family.scale_named(prior.tag)
    step, formula = _density_step(prior.source, "u"), _ON_SCALE[scale.name].replace("$x", x)
    change = Formula(rf"p({x}) = p(u)\left|\frac{{du}}{{d{x}}}\right|,\quad u = {formula}")
    text = f"It is stated for the {scale.noun}, u. {step.text} The slope of u turns that into a density for {x}."
    return Step(step.title, text, [*step.formulas, change])


def _density_step(prior: Distribution, x: str) -> Step:
    whole = prior.arguments[0] if prior.tag == Truncated.tag else prior
    assert isinstance(whole, Distribution)
    tag, name = whole.tag.removeprefix("log") if whole.has_atoms else whole.tag, "p" if whole is prior else "f"
    numbers = {"x": x} | {key: term(float(value)) for key, value in whole.parameters.items()}
    symbols = {key: rf"\text{{{key}}}" for key in numbers} | {"x": x, "mu": "m", "sigma": "s"}
    symbols |= {"alpha": "α", "beta": "β"}
    density = named.BY_TAG[tag].density if tag in named.BY_TAG else _FORMULAS.get(tag, _OTHER)
    in_numbers = f"= {filled(density, numbers)}" if tag in named.BY_TAG and whole.proper else ""
    formulas = [Formula(f"{name}({x}) = {filled(density, symbols)}", in_numbers)]
    text = _WORDS.get(tag, f"{whole}.")
    if whole is not prior:
        low, high = map(alone, prior.support)
        kept = whole.between(*prior.support) if whole.proper else 0
        cut = rf"p({x}) = \frac{{f({x})}}{{\int_{{{low}}}^{{{high}}} f({x})\,d{x}}}"
        formulas.append(Formula(cut, rf"= \frac{{f({x})}}{{{alone(kept)}}}" if kept > 1e-12 else ""))
        text += " It is 0 outside its limits, and what is left inside them is scaled up."
    return Step("Prior", text, formulas)
