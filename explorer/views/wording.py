"""Phrases and table cells that several views share."""

from explorer.base.formatting import capitalised, counted, number, percent, rounded
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.scales import Scale
from explorer.stats.summary import Summary


def axis_title(scenario: Scenario, scale: Scale | None = None) -> str:
    symbol = scenario.family.words.symbol
    if scale and not scale.is_natural:
        named = scenario[k.NAME] and scale is scenario.asked_scale
        formula = scale.formula.format(symbol)
        return (
            capitalised(scenario.asked_name)
            if named
            else formula
            if scale.formula_is_title
            else f"{scale.label}, {formula}"
        )
    return f"{capitalised(scenario.parameter_name)}, {symbol}"


def claim(scenario: Scenario) -> str:
    return f"the {scenario.asked_name} is {scenario[k.DIRECTION]} {number(scenario[k.THRESHOLD], 6)}"


def short_claim(scenario: Scenario) -> str:
    sign, scale = ">" if scenario[k.DIRECTION] == "above" else "<", scenario.asked_scale
    symbol = scenario.family.words.symbol if scale.is_natural else scale.label
    return f"P({symbol} {sign} {number(scenario[k.THRESHOLD], 6)})"


def centre_name(scenario: Scenario) -> str:
    """The mean of a variance or an SD may be infinite, so the median stands in."""
    return "mean" if scenario.asked_scale.is_natural else "median"


def of_parameter(scenario: Scenario) -> str:
    """For a figure on the family's own scale, where it could be taken for one on another."""
    return f" {scenario.parameter_name}" if len(scenario.family.judged_scales) > 1 else ""


def interval_heading(scenario: Scenario) -> str:
    return f"{stated_percent(scenario[k.MASS])} {'HDI' if scenario[k.INTERVAL] == 'hdi' else 'interval'}"


def stated_percent(probability: float) -> str:
    """One that the user typed, with all its digits."""
    return percent(probability, 6)


def figure(summary: Summary, name: str | int, value: float, digits: int = 4) -> str:
    if name not in summary.unresolved:
        return number(value, digits, spread=summary.spread)
    return "< 1e-300" if value == 0 else "> 1 − 1e-16" if value == 1 else number(value)


def interval_text(summary: Summary, digits: int = 4) -> str:
    return ", or ".join(
        f"{figure(summary, 2 * piece, low, digits)} to {figure(summary, 2 * piece + 1, high, digits)}"
        for piece, (low, high) in enumerate(summary.interval or ())
    )


def summary_cells(summary: Summary) -> list[str]:
    """Mean, SD, mode, median and interval of a proper distribution."""
    assert summary.median is not None and summary.modes is not None
    endless = "none (heavy tail)"
    modes = [figure(summary, "mode", mode) for mode in summary.modes]
    return [
        endless if summary.mean is None else figure(summary, "mean", summary.mean),
        endless if summary.sd is None else number(summary.sd),
        "none (flat)" if not modes else " and ".join(modes) if len(modes) < 4 else f"{len(modes)} peaks",
        figure(summary, "median", summary.median),
        interval_text(summary),
    ]


def worth(scenario: Scenario, belief: Distribution) -> str:
    size = counted(rounded(scenario.group.sample_size(belief), 3), scenario.sizes_name)
    return f"{size} with a known SD of {number(scenario.data.known, 6)}" if scenario.family.data.needs_known else size


def sample_size_definition(scenario: Scenario) -> str:
    definition, prior = scenario.family.words.sample_size, scenario.prior
    if scenario.model.is_conjugate(prior):
        return definition
    if prior.is_mixture:
        return f"{definition}, for the single distribution with the mixture's mean and SD"
    return f"{definition}, for the {scenario.model.kind.name.lower()} distribution with the same mean and SD"


def vague_weight(scenario: Scenario, posterior: Distribution) -> str:
    before, after = scenario[k.ROBUST], posterior.components[-1][0]
    return f"the vague component's weight goes from {percent(before)} to {percent(after)}"
