"""The derivation for a conjugate prior, or a mixture of them."""

import math

from explorer.base.formatting import number
from explorer.scenario.group import Group
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.numerics.arrays import Floats
from explorer.stats.scales import LOG_RATIO
from explorer.views.bayes_tables import components_table
from explorer.views.derivation.latex import alone, exponential, filled, term
from explorer.views.sheet import Block, Formula, Row, Sheet, Step, Table


def show(scenario: Scenario) -> Sheet:
    group = scenario.group
    family, data, formulas = scenario.family, group.data, scenario.family.formulas
    prior = max(group.prior.components, key=lambda part: part[0])[1]
    analysis = group.analysis.with_prior(prior)
    posterior = analysis.posterior
    x = family.words.symbol

    symbols = dict(formulas.symbols)
    symbols |= {f"new_{name}": f"{{{symbols[name]}^{{*}}}}" for name in prior.parameters}
    values = {**prior.parameters, **family.data.values(data)}
    values |= {f"new_{name}": value for name, value in posterior.parameters.items()}
    numbers = {name: term(float(value)) for name, value in values.items() if math.isfinite(value)}

    def both(left: str, right: str, known: bool, result: str = "") -> Formula:
        in_numbers = f"= {filled(right, numbers)}{result}" if known else ""
        return Formula(f"{left} = {filled(right, symbols)}", in_numbers)

    seen, whole = group.observed, group.observed and prior.proper
    log_marginal = analysis.log_marginal
    improper = "" if prior.proper else " This prior is improper: it has the shape but no such constant."
    undefined = "" if prior.proper else " Under an improper prior it is undefined."
    endless = " Here the area is infinite, so the posterior is improper." if seen and not posterior.proper else ""
    updates = [
        both(symbols[new], rule, seen and len(numbers) == len(values), f" = {alone(float(values[new]))}")
        for new, rule in zip((f"new_{name}" for name in prior.parameters), formulas.updates, strict=True)
    ]
    every = f"{x},{formulas.nuisance}".strip(",")
    given, likelihood = rf"p({every}\mid\text{{data}})", rf"p(\text{{data}}\mid {every})"
    product, marginal = filled(formulas.product, symbols), filled(formulas.marginal, symbols)
    weighted = whole and analysis.estimate is not None and math.isfinite(posterior.mean)
    is_ratio = scenario.model.is_ratio
    averaged, centre = (rf"\log\,{x}", LOG_RATIO.view(posterior)) if is_ratio else (x, posterior)
    mean = f" = {alone(float(centre.mean))}" if weighted else ""
    blocks: list[Block] = [
        Step(
            "Likelihood",
            "How probable the data are at each value of the parameter.",
            [both(likelihood, formulas.likelihood, seen)],
        ),
        Step(
            "Prior",
            f"It depends on the parameter in the same way as the likelihood, which makes it conjugate.{improper}",
            [both(f"p({every})", formulas.prior, prior.proper)],
        ),
        Step(
            "Bayes' theorem",
            "Multiply them and collect the terms in the parameter. Starred letters are the updated values.",
            [
                Formula(rf"{given} = \frac{{{likelihood}\,p({every})}}{{p(\text{{data}})}}"),
                both(rf"{likelihood}\,p({every})", formulas.product, whole),
                *updates,
            ],
        ),
        Step(
            "Marginal likelihood",
            f"The area under that product, which is known because it has the prior's form.{undefined}",
            [both(r"p(\text{data})", formulas.marginal, whole, f" = {exponential(log_marginal or 0)}")],
        ),
        Step(
            "Posterior",
            "Divide the product by its area. Their common factor cancels, and leaves the prior's form with new values."
            + endless,
            [
                Formula(rf"{given} = \frac{{\displaystyle {product}}}{{\displaystyle {marginal}}}"),
                both(given, formulas.posterior, seen and posterior.proper),
            ],
        ),
        _hyperparameters(scenario, prior, posterior),
        Step(
            f"The posterior mean{' of the logarithm' if is_ratio else ''} is a weighted average",
            "Of the prior mean and the maximum-likelihood estimate, each weighted by its share of the information.",
            [both(rf"E({averaged}\mid\text{{data}})", formulas.average, weighted, mean)],
        ),
        Step(
            "Fisher information and the Jeffreys prior",
            "The information is the expected curvature of the log likelihood. A prior proportional to its square "
            "root gives the same answers on every scale.",
            [
                Formula(rf"I({x}) = -E\left[\frac{{d^2}}{{d{x}^2}}\log\,{likelihood}\right]"),
                both(f"I({x})", formulas.information, data.size > 0),
                Formula(rf"p({x}) \propto \sqrt{{I({x})}} \propto {formulas.jeffreys}"),
            ],
        ),
        *_mixture_weights(group),
    ]
    if seen:
        sentence = f"How {prior} and {group.described} give {posterior}. Your numbers are in blue."
    else:
        sentence = "Add some data, and each step is repeated with your numbers."
    if group.prior.is_mixture:
        sentence += " This is the mixture's heaviest component; each of the others updates in the same way."
    return Sheet(sentence=sentence, blocks=blocks)


def _hyperparameters(scenario: Scenario, prior: Distribution, posterior: Distribution) -> Table:
    formulas = scenario.family.formulas

    def shown(value: Floats) -> str:
        return number(float(value), 6) if math.isfinite(value) else "unbounded"

    rows = [
        Row([f"{name}, {formulas.symbols[name]}", shown(before), shown(posterior.parameters[name]), meaning])
        for (name, before), meaning in zip(prior.parameters.items(), formulas.meanings, strict=True)
    ]
    for name, meaning, value in formulas.derived:
        rows.append(Row([name, shown(value(prior)), shown(value(posterior)), meaning]))
    return Table("Hyperparameters", ["Hyperparameter", "Prior", "Posterior", "Meaning"], rows)


def _mixture_weights(group: Group) -> list[Block]:
    if not group.prior.is_mixture:
        return []
    return [
        Step(
            "A mixture's weights",
            "Each weight is multiplied by its component's marginal likelihood.",
            [Formula(r"w_k^{*} = \frac{w_k\,p_k(\text{data})}{\sum_j w_j\,p_j(\text{data})}")],
        ),
        components_table(group.analysis),
    ]
