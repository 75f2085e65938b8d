"""A scenario's figures at full precision, as JSON and CSV."""

import csv
import io
import json
import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from explorer import views
from explorer.base.errors import InputError
from explorer.base.formatting import uncapitalised
from explorer.families.notation import written
from explorer.scenario import comparison, link, questions
from explorer.scenario import link_keys as k
from explorer.scenario.analysis import Analysis
from explorer.scenario.planning import Plan
from explorer.scenario.questions import range_ends
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import supposed_sd
from explorer.stats.conjugates import own_parameters
from explorer.stats.distributions.distribution import Distribution, probability_between
from explorer.stats.distributions.normal import Normal
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.elir import elir
from explorer.stats.summary import summarise
from explorer.stats.updating import has_closed_form
from explorer.views.sheet import Sheet
from explorer.views.wording import has_sample_sizes

_UNDEFINED = Normal(mean=0, sd=math.inf)  # stands for the contrast of improper distributions


def record(scenario: Scenario) -> dict[str, Any]:
    for group in scenario.groups:
        group.check_data_are_whole()
    asked, scenario, family = scenario, scenario.choosing(scenario.groups[0]), scenario.family
    entry: dict[str, Any] = {
        "app": family.name,
        "link": link.write(asked),
        "data": family.data.values(scenario.group.data),
        "prior": _described(scenario, scenario.group.prior),
    }
    if scenario.group.observed:
        entry["posterior"] = _described(scenario, scenario.group.posterior)
        tails = scenario.group.analysis.conflict_tails if scenario.group.prior.proper else (None, None)
        entry["prior_rules_out_estimate"] = scenario.group.analysis.ruled_out
        entry["conflict"] = dict(zip(("at_least", "at_most"), tails, strict=True))
    entry["log_marginal_likelihood"] = scenario.group.analysis.log_marginal if scenario.group.observed else None
    if family.model.has_nuisance:
        entry |= _other_sides(scenario)
    entry |= _answers(scenario, scenario.group.analysis)
    if scenario.group.compared:
        entry["pins"] = [_pin(scenario, *each) for each in scenario.group.compared]
    if scenario.has_two_groups:
        entry |= _two_groups(scenario)
    elif k.THRESHOLD in scenario and k.FUTURE in scenario:
        entry["plan"] = _plan(scenario)
    if views.view_of(scenario).has_own_numbers:
        entry["view"] = _view(asked)
    return _plain(entry)


def as_json(scenario: Scenario) -> str:
    return json.dumps(record(scenario), indent=2, allow_nan=False) + "\n"


def as_csv(scenario: Scenario) -> str:
    """The numbers behind the view's chart, with its answers repeated on every row; for Explore, its table."""
    if (sheet := views.answered(scenario)).numbers:
        each = zip(*sheet.numbers.values(), strict=True)
        return csv_text([[*sheet.numbers, *sheet.answers], *(_plain([*row, *sheet.answers.values()]) for row in each)])
    if scenario.has_two_groups:
        return csv_text(_two_group_rows(scenario))
    beliefs = {"prior": scenario.group.prior}
    if scenario.group.observed:
        beliefs |= {
            "likelihood": scenario.group.analysis.likelihood(scenario.scale),
            "posterior": scenario.group.posterior,
        }
    for place, (_, pin) in enumerate(scenario.group.compared, 1):
        beliefs |= {
            f"pin {place} prior": pin,
            f"pin {place} posterior": scenario.group.analysis.with_prior(pin).posterior,
        }
    if scenario.model.has_nuisance:
        for name in ("prior", "posterior"):
            if (belief := beliefs.get(name)) and belief.proper:
                beliefs |= {f"sd {name}": Joint(belief).sd, f"next observation {name}": Joint(belief).next_observation}
    asked = list(_asked_cells(scenario, scenario.group.analysis, "prior"))
    groups = {"": scenario.group.analysis} | {
        f"pin {at} ": scenario.group.analysis.with_prior(pin) for at, (_, pin) in enumerate(scenario.group.compared, 1)
    }
    cells = {
        f"{whose}{side}": _asked_cells(scenario, group, side)
        for whose, group in groups.items()
        for side in ("prior", "posterior")
    }
    of_points = ["value", "probability"] if any(belief.has_atoms for belief in beliefs.values()) else []
    names = [f"parameter_{name}" for name in scenario.model.kind.parameter_names]
    figures = ["scale", "proper", "mean", "sd", "median", "mode", "mass", "interval_low", "interval_high"]
    of_range = ["range_from", "range_to", "range_probability"] if scenario.asked_range else []
    rows: list[Sequence[Any]] = [
        ["component", "distribution", *names, *figures, "sample_size", *of_range, *asked, *of_points]
    ]
    for name, belief in beliefs.items():
        summary = summarise(shown := scenario.scale.view(belief), scenario[k.MASS], scenario[k.INTERVAL])
        parameters = own_parameters(scenario.model, belief).values() or [None] * len(names)
        start = [
            name,
            scenario.subject.name_of(belief, scenario.scale) if scenario.group.priors.stated_for else str(belief),
            *parameters,
            scenario.scale.name,
            summary.proper,
            summary.mean,
            summary.sd,
            summary.median,
        ]
        size = scenario.group.data.size if name == "likelihood" else scenario.group.analysis.sample_size(belief)
        end: list[float | None] = [size if _has_unit_of_size(scenario) else None]
        if ends := scenario.asked_range:
            end += [*ends, probability_between(shown, *range_ends(scenario, shown)) if summary.proper else None]
        end += [cells.get(name, {}).get(column) for column in asked]
        modes, pieces = summary.modes or (), summary.interval or ()
        points = np.column_stack(shown.atoms).tolist() if summary.proper else []
        # A further mode, piece of the interval or discrete value takes a further row.
        for mode, piece, point in zip_longest(modes or [None], pieces, points):
            more = (point or (None, None))[: len(of_points)]
            rows.append(_plain([*start, mode, scenario[k.MASS], *(piece or (None, None)), *end, *more]))
    return csv_text(rows)


def _two_group_rows(scenario: Scenario) -> list[Sequence[Any]]:
    """A further mode or piece of the interval takes a further row."""
    figures = ["proper", "mean", "sd", "median"]
    rows: list[Sequence[Any]] = [
        [
            "group",
            "component",
            "distribution",
            *figures,
            "mode",
            "mass",
            "interval_low",
            "interval_high",
            "threshold",
            "probability",
        ]
    ]
    sides = ("prior", "posterior") if any(group.observed for group in scenario.groups) else ("prior",)
    listed: list[tuple[str, str, Distribution, float | None]]
    listed = [(group.name, side, getattr(group, side), None) for group in scenario.groups for side in sides]
    listed += [
        (
            scenario.contrast.name,
            side,
            comparison.contrast_of(scenario, side) or _UNDEFINED,
            comparison.probability(scenario, side),
        )
        for side in sides
    ]
    if scenario.model.has_nuisance:
        beliefs = [(name, side, belief) for name, side, belief, _ in listed[: -len(sides)] if belief.proper]
        listed += [(name, f"sd {side}", Joint(belief).sd, None) for name, side, belief in beliefs]
    factor = [_equality(scenario)["bayes_factor"]] if scenario[k.CONTRAST_TEST] else []
    rows[0] = [*rows[0], *["no_difference_bayes_factor"] * len(factor)]
    for name, side, belief, probability in listed:
        summary = summarise(belief, scenario[k.MASS], scenario[k.INTERVAL])
        start = [
            name,
            side,
            "" if belief is _UNDEFINED or probability is not None else str(belief),
            *(getattr(summary, figure) for figure in figures),
        ]
        end = [None if probability is None else comparison.rule(scenario).threshold, probability]
        end += [None if probability is None else each for each in factor]
        for mode, piece in zip_longest(summary.modes or [None], summary.interval or ()):
            rows.append(_plain([*start, mode, scenario[k.MASS], *(piece or (None, None)), *end]))
    return rows


def _asked_cells(scenario: Scenario, analysis: Analysis, side: str) -> dict[str, float | None]:
    """The answers to the questions, for the row of a prior or a posterior."""
    found, cells = _answers(scenario, analysis), {}
    if "range" in found:
        cells["range_bayes_factor"] = found["range"]["bayes_factor"]
    if test := found.get("test"):
        cells |= {"null": scenario[k.NULL], "null_probability": test[side], "null_bayes_factor": test["bayes_factor"]}
    if "quantile" in found:
        belief = scenario.scale.view(getattr(analysis, side))
        at = float(belief.quantile(scenario[k.QUANTILE])) if belief.proper else None
        cells |= {"quantile_probability": scenario[k.QUANTILE], "quantile": at}
    return cells


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()


def _described(scenario: Scenario, belief: Distribution) -> dict[str, Any]:
    entry = _named(scenario, belief)
    if belief.is_mixture:
        entry["components"] = [
            {"weight": weight, **_named(scenario, part), "parameters": dict(part.parameters)}
            for weight, part in belief.components
        ]
        if _has_unit_of_size(scenario) and (size := elir(belief, scenario.model, scenario.group.data.known_sd)):
            entry["elir"] = size
    else:
        entry["parameters"] = dict(belief.parameters)
    if belief.has_atoms and belief.proper:
        entry["points"] = np.column_stack(belief.atoms).tolist()
    return entry | _figures(scenario, belief) | {"sample_size": _sample_size(scenario, belief)}


def _has_unit_of_size(scenario: Scenario) -> bool:
    """A known SD that is left out has its default, but the SE from one participant has none."""
    return scenario.family.data.needs_known_sd or has_sample_sizes(scenario.group)


def _sample_size(scenario: Scenario, belief: Distribution) -> float | None:
    return scenario.group.analysis.sample_size(belief) if _has_unit_of_size(scenario) else None


def _named(scenario: Scenario, belief: Distribution) -> dict[str, Any]:
    """Where the app does not imply its kind."""
    return {} if has_closed_form(belief, scenario.model) else {"distribution": written(belief)}


def _figures(scenario: Scenario, belief: Distribution) -> dict[str, Any]:
    summary = summarise(belief, scenario[k.MASS], scenario[k.INTERVAL])
    entry = {name: getattr(summary, name) for name in ("proper", "mean", "sd", "median", "modes", "interval")}
    if summary.unresolved:
        entry["beyond_floating_point"] = sorted(
            {name if name == "median" else "interval" for name in summary.unresolved}
        )
    return entry


def _two_groups(scenario: Scenario) -> dict[str, Any]:
    second = scenario.groups[1]
    chosen = scenario.choosing(second)
    own = {"prior": _described(chosen, second.prior), "data": scenario.family.data.values(second.data)}
    own |= {"posterior": _described(chosen, second.posterior)} if second.observed else {}
    sides = ("prior", "posterior") if scenario.group.observed or second.observed else ("prior",)
    contrast: dict[str, Any] = {"kind": scenario.contrast.name, "threshold": comparison.rule(scenario).threshold}
    for side in sides:
        contrast[side] = _figures(scenario, comparison.contrast_of(scenario, side) or _UNDEFINED)
    contrast["prior_probability"] = comparison.probability(scenario, "prior")
    contrast["probability"] = comparison.probability(scenario, sides[-1])
    if scenario[k.CONTRAST_TEST]:
        contrast["test"] = _equality(scenario)
    if scenario.model.has_nuisance:
        own |= _other_sides(chosen)
    entry = {"b": own, "contrast": contrast}
    if k.FUTURE in scenario.groups[0]:
        try:
            _check_are_given(scenario)
            plan = Plan(scenario)
            entry["plan"] = {"assurance": plan.assurance, "false_positive_rate": plan.false_positive_rate}
            entry["plan"] |= {} if plan.power is None else {"power": plan.power}
        except InputError as error:
            entry["plan"] = {"assurance": None, "reason": str(error)}
    return entry


def _equality(scenario: Scenario) -> dict[str, Any]:
    test = comparison.equality(scenario)
    with np.errstate(over="ignore"):
        entry = {"bayes_factor": float(np.exp(test.log_factor)), "log_bayes_factor": test.log_factor}
    return entry | ({"reason": test.reason} if test.reason else {})


def _other_sides(scenario: Scenario) -> dict[str, Any]:
    """Where the SD is unknown. The next observation is the posterior's, which with no data is the prior."""
    group = scenario.group

    def side(belief: Distribution, name: str) -> dict[str, Any]:
        return _figures(scenario, getattr(Joint(belief), name) if belief.proper else belief)

    beliefs = {"prior": group.prior, **({"posterior": group.posterior} if group.observed else {})}
    sigma = {name: side(belief, "sd") for name, belief in beliefs.items()}
    return {"sigma": sigma, "next": side(group.posterior, "next_observation")}


def _answers(scenario: Scenario, analysis: Analysis) -> dict[str, Any]:
    entry: dict[str, Any] = {}
    asked = {"range": scenario.asked_range and questions.of_range, "test": k.NULL in scenario and questions.of_value}
    for name, question in asked.items():
        if question:
            odds = question(scenario, analysis)
            entry[name] = {"prior": odds.before, "posterior": odds.after, "bayes_factor": odds.bayes_factor}
            entry[name]["log_bayes_factor"] = odds.log_factor
            entry[name] |= {"reason": questions.why_no_factor(analysis)} if math.isnan(odds.log_factor) else {}
    if k.QUANTILE in scenario:
        beliefs = {"prior": analysis.prior, "posterior": analysis.posterior}
        p = scenario[k.QUANTILE]
        entry["quantile"] = {name: float(each.quantile(p)) if each.proper else None for name, each in beliefs.items()}
    return entry


def _pin(scenario: Scenario, name: str, prior: Distribution) -> dict[str, Any]:
    analysis = scenario.group.analysis.with_prior(prior)
    entry: dict[str, Any] = {"name": name, "prior": _described(scenario, prior)}
    if analysis.observed:
        entry |= {
            "posterior": _described(scenario, analysis.posterior),
            "log_marginal_likelihood": analysis.log_marginal,
        }
    return entry | _answers(scenario, analysis)


def _view(scenario: Scenario) -> dict[str, Any]:
    try:
        sheet = views.answered(scenario)
    except InputError as error:
        sheet = Sheet(sentence=str(error))
    return {"sentence": sheet.sentence, "table": dict(sheet.numbers), "answers": dict(sheet.answers)}


def _plan(scenario: Scenario) -> dict[str, Any]:
    try:
        _check_are_given(scenario)
        if math.isnan(supposed_sd(scenario.group)[0]):
            raise InputError(f"With no proper prior for the SD, a plan needs {k.SUPPOSE_SD.name}.")
        plan = Plan(scenario)
        found = {"critical": plan.critical, "assurance": plan.assurance}
        return found | ({"reason": "The prior is improper."} if plan.assurance is None else {})
    except InputError as error:
        return {"critical": None, "assurance": None, "reason": str(error)}


def _check_are_given(scenario: Scenario) -> None:
    for group in scenario.groups:
        if group.lacks_prior:
            raise InputError("A plan needs your own prior.")
        if (known := group.family.data.known_sd) and not has_sample_sizes(group):
            raise InputError(f"A plan needs your own {uncapitalised(known.label)}.")


def _plain(item: Any) -> Any:
    """Whole numbers without a point, and None for what is not finite."""
    if isinstance(item, dict):
        return {name: _plain(value) for name, value in item.items()}
    if isinstance(item, list | tuple):
        return [_plain(value) for value in item]
    if isinstance(item, float):
        return None if not math.isfinite(item) else int(item) if item.is_integer() and abs(item) < 1e15 else float(item)
    return item
