"""Phrases and table cells that several views share."""

import math

from explorer.base.formatting import capitalised, counted, in_its_place, number, percent, rounded
from explorer.scenario import link_keys as k
from explorer.scenario.analysis import STRONG_CONFLICT, Analysis
from explorer.scenario.group import Group
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import supposed_sd
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.elir import elir
from explorer.stats.model import Data
from explorer.stats.scales import Scale
from explorer.stats.summary import Summary

_ENDLESS = "none (heavy tail)"


def axis_title(scenario: Scenario, scale: Scale | None = None) -> str:
    symbol = scenario.family.words.symbol
    if scale and not scale.is_natural:
        named = k.NAME in scenario and scale is scenario.subject.named_scale
        formula = scale.formula.format(symbol)
        return (
            capitalised(scenario.subject.name_on(scale))
            if named
            else formula
            if scale.formula_is_title
            else f"{scale.label}, {formula}"
        )
    return f"{in_its_place(capitalised(scenario.subject.parameter))}, {symbol}"


def for_group(scenario: Scenario) -> str:
    """Return words that say whose something is, where there are two groups."""
    return f" for {scenario.group.name}" if scenario.has_two_groups else ""


def your_prior(group: Group) -> str:
    return "the example prior" if group.has_example_prior else "your prior"


def names_in_use(scenario: Scenario) -> str:
    """Shows which name is which, and whether it fits."""
    return f"Name what is counted in the plural, as in “{scenario.subject.describe(Data(3, 10, sample_sd=1))}”."


def claim(scenario: Scenario) -> str:
    return f"the {scenario.subject.quantity} is {scenario[k.DIRECTION]} {number(scenario[k.THRESHOLD], 6)}"


def short_claim(scenario: Scenario) -> str:
    sign, scale = ">" if scenario[k.DIRECTION] == "above" else "<", scenario.subject.scale
    symbol = scenario.family.words.symbol if scale.is_natural else scale.label
    return f"P({symbol} {sign} {number(scenario[k.THRESHOLD], 6)})"


def centre_name(scenario: Scenario) -> str:
    return "median" if scenario.subject.is_centred_on_median else "mean"


def of_parameter(scenario: Scenario) -> str:
    """For a figure on the family's own scale, where it could be taken for one on another."""
    return f" {scenario.subject.parameter}" if len(scenario.family.judged_scales) > 1 else ""


def interval_heading(scenario: Scenario) -> str:
    return f"{stated_percent(scenario[k.MASS])} {'HDI' if scenario[k.INTERVAL] == 'hdi' else 'interval'}"


def stated_percent(probability: float) -> str:
    """One that the user typed, with all its digits."""
    return percent(probability, 6)


def on_scale(scenario: Scenario) -> str:
    plain = scenario.scale.is_natural and len(scenario.family.judged_scales) == 1
    return "" if plain else f" on the {scenario.scale.label} scale"


def value(x: float, digits: int = 4, *, spread: float | None = None) -> str:
    """One that can be infinite, as the probability 1 is on the logit scale."""
    return number(x, digits, spread=spread) if math.isfinite(x) else "∞" if x > 0 else "−∞"


def moment(x: float, *, spread: float | None = None) -> str:
    return number(x, spread=spread) if math.isfinite(x) else _ENDLESS


def flaw(belief: Distribution) -> str:
    """Why it has no figures."""
    return (
        "Undefined: the prior gives these data no chance"
        if belief.has_atoms or belief.is_mixture
        else "Improper: its area is infinite"
    )


def figure(summary: Summary, name: str | int, x: float, digits: int = 4) -> str:
    if name not in summary.unresolved:
        return value(x, digits, spread=summary.spread)
    return "< 1e-300" if x == 0 else "> 1 − 1e-16" if x == 1 else number(x)


def interval_text(summary: Summary, digits: int = 4) -> str:
    pieces = [
        (figure(summary, 2 * piece, low, digits), figure(summary, 2 * piece + 1, high, digits), low == high)
        for piece, (low, high) in enumerate(summary.interval or ())
    ]
    if len(pieces) > 3:
        return f"{len(pieces)} pieces from {pieces[0][0]} to {pieces[-1][1]}"
    return ", or ".join(
        low if is_one and not summary.unresolved else f"{low} to {high}" for low, high, is_one in pieces
    )


def summary_cells(summary: Summary) -> list[str]:
    """Mean, SD, mode, median and interval of a proper distribution."""
    assert summary.median is not None and summary.modes is not None
    stretches = (summary.plateaus.get(mode, (mode,)) for mode in summary.modes)
    modes = [" to ".join(figure(summary, "mode", end) for end in ends) for ends in stretches]
    return [
        _ENDLESS if summary.mean is None else figure(summary, "mean", summary.mean),
        _ENDLESS if summary.sd is None else number(summary.sd),
        "none (flat)" if not modes else " and ".join(modes) if len(modes) < 4 else f"{len(modes)} peaks",
        figure(summary, "median", summary.median),
        interval_text(summary),
    ]


def worth(scenario: Scenario, belief: Distribution) -> str:
    size = counted(rounded(scenario.group.analysis.sample_size(belief) or 0, 3), scenario.subject.sizes)
    keys, known = scenario.family.data, number(scenario.group.data.known_sd, 6)
    if keys.needs_known_sd:
        return f"{size} with a known SD of {known}"
    return f"{size} with an SE of {known} from each" if keys.known_sd else size


def by_elir(scenario: Scenario, belief: Distribution) -> str:
    """To follow the sample size by moments."""
    size = elir(belief, scenario.model, scenario.group.data.known_sd)
    return "" if size is None else f", or {number(size, 3)} by the expected local-information ratio (ELIR)"


def sample_size_definition(scenario: Scenario, prior: Distribution) -> str:
    definition = scenario.family.words.sample_size
    if scenario.model.is_conjugate(prior):
        return definition
    of = " in logarithms" if scenario.model.is_ratio else ""
    return f"{definition}, for the single distribution with the mixture's mean and SD{of}"


def no_sample_size(scenario: Scenario) -> str:
    return (
        f"Only a {scenario.model.kind.name.lower()} prior acts like earlier data, so this one has no sample size: how "
        "hard it pulls depends on where the data fall."
    )


def vague_weight(scenario: Scenario, posterior: Distribution) -> str:
    before, after = scenario[k.ROBUST], posterior.components[-1][0]
    return f"the vague component's weight goes from {percent(before)} to {percent(after)}"


def has_sample_sizes(group: Group) -> bool:
    """What a prior for a mean is worth in observations cannot be said until the known SD is there."""
    return bool(group.sigma) or not group.family.data.known_sd


def conflict(scenario: Scenario, analysis: Analysis) -> str:
    """Return a sentence if the data conflict strongly with the prior. In a lesson it would give a prediction away."""
    if scenario[k.LESSON] or not (surprise := analysis.surprise):
        return ""
    if scenario.family.words.result_is_amount:  # A large sum of squares or total time points to a small parameter.
        surprise = surprise.replace("a result", scenario.family.words.a_result)
    return (
        f"The data{for_group(scenario)} conflict strongly with the prior, which gave {surprise} a chance of less "
        f"than {stated_percent(STRONG_CONFLICT)}."
    )


def supposed_sds(scenario: Scenario) -> str:
    """Give the SD that is taken as known in each of two groups, and where it comes from."""
    phrases = []
    for group in scenario.groups:
        sd, source = supposed_sd(group)
        figure = f"{number(sd, 3)} ({source})" if source else number(sd, 6)
        phrases.append(f"{figure} for {group.name}")
    return " and ".join(phrases)
