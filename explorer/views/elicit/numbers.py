"""Elicit's rows for the CSV. `row` says what each is: a judgement, feedback, an expert, the pool or the consensus."""

from collections.abc import Iterator
from typing import Any

from explorer.scenario import fitting, records
from explorer.scenario import link_keys as k
from explorer.scenario.fitting import Fit
from explorer.scenario.methods import method_of
from explorer.scenario.panel import Entry
from explorer.scenario.records import Record
from explorer.scenario.scenario import Scenario
from explorer.stats.conjugates import own_parameters
from explorer.stats.distributions.distribution import Distribution
from explorer.views.elicit import experts, feedback

Cells = dict[str, Any]


def of_boxes(scenario: Scenario, fit: Fit) -> list[Cells]:
    accepted = (
        _feedback(scenario.subject.quantity, fit, accepted=True) if records.is_accepted(scenario.group.draft) else []
    )
    return [*_judgements(fit), *accepted]


def of_panel(scenario: Scenario) -> list[Cells]:
    panel = scenario.group.panel
    rows: list[Cells] = []
    for entry, share in zip(panel.entries, experts.shares(scenario.group), strict=True):
        rows += _of_entry(scenario, entry, "expert", share)
    if panel.experts:
        figures = _figures(scenario, panel.pool, panel.reduced_pool)
        rows.append({"expert": "Pool", "weight": 1.0, **figures, "row": "pool"})
    if len(panel.experts) > 1 and panel.averaged:
        figures = _figures(scenario, panel.averaged.prior, panel.averaged.prior)
        rows.append({"expert": "Averaged quantiles", "weight": 1.0, **figures, "row": "averaged"})
    if consensus := panel.consensus:
        rows += _of_entry(scenario, consensus, "consensus", None)
    return rows


def _of_entry(scenario: Scenario, entry: Entry, kind: str, share: float | None) -> Iterator[Cells]:
    figures = _figures(scenario, entry.belief, entry.belief) if entry.belief else {}
    own = {"expert": entry.name, "weight": share, **figures, "row": kind}
    if not (record := entry.record):
        yield own | {"record": entry.fault or "fit only"}
        return
    yield own | {"record": "judgements", **_said(record)}
    statements = _feedback(scenario.subject.name_on(record.said.scale), record.fit, accepted=record.accepted)
    for row in (*_judgements(record.fit), *statements):
        yield {"expert": entry.name, "asked_scale": record.said[k.ASK], **row}


def _figures(scenario: Scenario, belief: Distribution, single: Distribution | None) -> Cells:
    asked = scenario.subject.scale.view(belief)
    parameters = own_parameters(scenario.model, single)
    return {
        **{f"parameter_{key}": value for key, value in parameters.items()},
        "scale": scenario[k.ASK],
        "mean": float(asked.mean),
        "sd": float(asked.sd),
        "distribution": str(belief),
    }


def _said(record: Record) -> Cells:
    said = record.said
    is_chips = k.CHIPS in method_of(said).answers
    return {
        "method": method_of(said).name,
        "asked_scale": said[k.ASK],
        "lowest": said.get(k.LOWEST),
        "highest": said.get(k.HIGHEST),
        "hard_limits": "yes" if said[k.HARD] else "no",
        "fitted_with": said[k.FIT],
        "said": f"Chips: {experts.chips_in_words(said)}." if is_chips else fitting.as_stated(said),
        "also_said": " ".join(experts.also_said(said)),
        "feedback_accepted": _verdict(record.accepted),
    }


def _judgements(fit: Fit) -> list[Cells]:
    return [
        {"judgement": each.what, "asked": each.asked, "achieved": each.achieved, "row": "judgement"}
        for each in fit.comparisons
    ]


def _feedback(name: str, fit: Fit, *, accepted: bool) -> list[Cells]:
    verdict = _verdict(accepted)
    return [
        {"row": "feedback", "statement": each, "feedback_accepted": verdict} for each in feedback.statements(name, fit)
    ]


def _verdict(accepted: bool) -> str:
    """Silence is not a no."""
    return "yes" if accepted else "not recorded"
