"""Phrases and table cells that several views share."""

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised, counted, number, percent, rounded, uncertain
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.mixture import Belief, Mixture
from explorer.stats.scales import Scale
from explorer.stats.summary import Summary


def axis_title(scenario: Scenario, scale: Scale | None = None) -> str:
    symbol = scenario.family.words.symbol
    if scale and not scale.is_natural:
        named = scenario[k.NAME] and scale is scenario.asked_scale
        return capitalised(scenario.asked_name) if named else scale.axis.format(symbol)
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


def sample_size(scenario: Scenario, belief: Belief) -> float:
    try:
        return float(scenario.family.sample_size(scenario.family.reduced(belief), scenario.data.known))
    except InputError:  # a mixture with all its weight at the two ends, like the limit of a beta worth nothing
        return 0.0


def worth(scenario: Scenario, belief: Belief) -> str:
    size = counted(rounded(sample_size(scenario, belief), 3), scenario.sizes_name)
    return f"{size} with a known SD of {number(scenario.data.known, 6)}" if scenario.family.needs_known else size


def probability_between(belief: Belief, low: float, high: float) -> float:
    """0 or 1 only where it is truly so, and not by rounding."""
    floor, ceiling = belief.support
    if high <= max(floor, low) or ceiling <= low:
        return 0.0
    if low <= floor and ceiling <= high:
        return 1.0
    return uncertain(belief.between(max(low, -1e150), min(high, 1e150)))


def sample_size_definition(scenario: Scenario) -> str:
    matched = ", for the single distribution with the mixture's mean and SD" * isinstance(scenario.prior, Mixture)
    return f"{scenario.family.words.sample_size}{matched}"


def vague_weight(scenario: Scenario, posterior: Belief) -> str:
    assert isinstance(posterior, Mixture)
    return f"the vague component's weight goes from {percent(scenario[k.ROBUST])} to {percent(posterior.weights[-1])}"
