"""A scenario's figures at full precision, as JSON and CSV."""

import csv
import io
import json
import math
from collections.abc import Iterable, Sequence
from typing import Any

from explorer import views
from explorer.base.errors import InputError
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import planned
from explorer.stats.distributions.distribution import Distribution, probability_between
from explorer.stats.summary import summarise
from explorer.views.sheet import Sheet


def record(scenario: Scenario) -> dict[str, Any]:
    family = scenario.family
    entry: dict[str, Any] = {
        "app": family.name,
        "link": link.write(scenario),
        "data": family.data.values(scenario.data),
        "prior": _described(scenario, scenario.prior),
    }
    if scenario.observed:
        entry["posterior"] = _described(scenario, scenario.posterior)
        tails = scenario.group.conflict_tails if scenario.prior.proper else (None, None)
        entry["conflict"] = dict(zip(("at_least", "at_most"), tails, strict=True))
    entry["log_marginal_likelihood"] = scenario.group.log_marginal if scenario.observed else None
    if scenario.has_plan:
        entry["plan"] = _plan(scenario)
    if views.view_of(scenario).has_own_numbers:
        entry["view"] = _view(scenario)
    return _plain(entry)


def as_json(scenario: Scenario) -> str:
    return json.dumps(record(scenario), indent=2, allow_nan=False) + "\n"


def as_csv(scenario: Scenario) -> str:
    """The numbers behind the view's chart, with its answers repeated on every row; for Explore, its table."""
    if (sheet := views.answered(scenario)).numbers:
        points = zip(*sheet.numbers.values(), strict=True)
        return csv_text(
            [[*sheet.numbers, *sheet.answers], *(_plain([*row, *sheet.answers.values()]) for row in points)]
        )
    beliefs = {"prior": scenario.prior}
    if scenario.observed:
        beliefs |= {
            "likelihood": scenario.group.likelihood(scenario.scale),
            "posterior": scenario.posterior,
        }
    for place, pin in enumerate(scenario.pins, 1):
        beliefs |= {f"pin {place} prior": pin, f"pin {place} posterior": scenario.group.with_prior(pin).posterior}
    names = [f"parameter_{name}" for name in scenario.model.kind.parameter_names]
    figures = ["scale", "proper", "mean", "sd", "median", "mode", "mass", "interval_low", "interval_high"]
    of_range = ["range_from", "range_to", "range_probability"] if scenario.asked_range else []
    rows: list[Sequence[Any]] = [["component", "distribution", *names, *figures, "sample_size", *of_range]]
    for name, belief in beliefs.items():
        summary = summarise(scenario.scale.view(belief), scenario[k.MASS], scenario[k.INTERVAL])
        parameters = belief.parameters.values() if scenario.model.is_conjugate(belief) else [None] * len(names)
        start = [
            name,
            str(belief),
            *parameters,
            scenario.scale.name,
            summary.proper,
            summary.mean,
            summary.sd,
            summary.median,
        ]
        size = scenario.data.size if name == "likelihood" else scenario.group.sample_size(belief)
        end: list[float | None] = [size]
        if ends := scenario.asked_range:
            end += [*ends, probability_between(scenario.scale.view(belief), *ends) if summary.proper else None]
        modes, pieces = summary.modes or (), summary.interval or ()
        # A further mode or piece of the interval takes a further row.
        for place in range(max(len(modes), len(pieces), 1)):
            piece = pieces[place] if place < len(pieces) else (None, None)
            mode = modes[place] if place < len(modes) else None
            rows.append(_plain([*start, mode, scenario[k.MASS], *piece, *end]))
    return csv_text(rows)


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()


def _described(scenario: Scenario, belief: Distribution) -> dict[str, Any]:
    summary = summarise(belief, scenario[k.MASS], scenario[k.INTERVAL])
    entry: dict[str, Any]
    if belief.is_mixture:
        entry = {
            "components": [
                {"weight": weight, "parameters": dict(part.parameters)} for weight, part in belief.components
            ]
        }
    else:
        entry = {"parameters": dict(belief.parameters)}
    entry |= {name: getattr(summary, name) for name in ("proper", "mean", "sd", "median", "modes", "interval")}
    entry["sample_size"] = scenario.group.sample_size(belief)
    if summary.unresolved:
        entry["beyond_floating_point"] = sorted(
            {name if name == "median" else "interval" for name in summary.unresolved}
        )
    return entry


def _view(scenario: Scenario) -> dict[str, Any]:
    try:
        sheet = views.answered(scenario)
    except InputError as error:
        sheet = Sheet(sentence=str(error))
    return {"sentence": sheet.sentence, "table": dict(sheet.numbers), "answers": dict(sheet.answers)}


def _plan(scenario: Scenario) -> dict[str, Any]:
    try:
        if scenario.design_prior.proper:
            plan = planned(scenario)
            return {"critical": plan.critical, "assurance": plan.assurance}
        # What would convince does not depend on the prior that generates the data.
        design = scenario.family.priors.packed(scenario.family.priors.example)
        stand_in = scenario.showing(design=design)
        return {"critical": planned(stand_in).critical, "assurance": None, "reason": "The prior is improper."}
    except InputError as error:
        return {"critical": None, "assurance": None, "reason": str(error)}


def _plain(item: Any) -> Any:
    """Whole numbers without a point, and None for what is not finite."""
    if isinstance(item, dict):
        return {name: _plain(value) for name, value in item.items()}
    if isinstance(item, list | tuple):
        return [_plain(value) for value in item]
    if isinstance(item, float):
        return None if not math.isfinite(item) else int(item) if item.is_integer() and abs(item) < 1e15 else float(item)
    return item
