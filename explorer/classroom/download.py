"""A room's results as a spreadsheet: a row for each prior of each question."""

import math
from collections.abc import Iterator

from explorer.base.formatting import rounded
from explorer.classroom.room import Question, Room
from explorer.classroom.scores import published_outcome, scored, standings
from explorer.exports.tables import csv_text
from explorer.families.notation import written
from explorer.stats.conjugates import own_parameters
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.updating import HOPELESS

_Row = dict[str, float | str]
_LAST = ("log_marginal_likelihood", "rank", "prior", "question", "round", "points", "total_points")


def as_csv(room: Room) -> str:
    rows = [row for question in room.questions for row in _rows(room, question)]
    used = dict.fromkeys(["nickname", "prior", *(name for row in rows for name in row)])
    headings = [*(name for name in used if name not in _LAST), *filter(used.__contains__, _LAST)]
    return csv_text([headings, *([_cell(row.get(name, "")) for name in headings] for row in rows)])


def _rows(room: Room, question: Question) -> Iterator[_Row]:
    scenario = question.scenario
    found, totals = published_outcome(question), standings(room)
    points = scored(room).get(question)
    for place, entry in enumerate(question.entries):
        prior = question.prior_at(place)
        row: _Row = {"nickname": room.names[entry.owner], **_figures("prior", prior, question)}
        if found:
            after = _figures("posterior", found.posterior.components[place][1], question)
            row |= scenario.family.data.values(scenario.group.data)
            row |= after if found.log_marginals[place] > HOPELESS else dict.fromkeys(after, "")
            row |= {"log_marginal_likelihood": found.log_marginals[place], "rank": found.ranks[place]}
        row |= {"points": points[place]} if points else {}
        row |= {"total_points": totals[entry.owner].points} if entry.owner in totals else {}
        yield row | {"prior": written(prior), "question": question.text, "round": question.round}


def _figures(prefix: str, belief: Distribution, question: Question) -> _Row:
    """Empty where this distribution has no such figure."""
    model, subject = question.scenario.model, question.scenario.subject
    own = {**own_parameters(model, belief), "mean": belief.mean, "sd": belief.sd}
    row: _Row = {name: float(own.get(name, math.nan)) for name in (*model.kind.parameter_names, "mean", "sd")}
    if not subject.scale.is_natural:  # These are what the students were asked about.
        asked = subject.scale.view(belief)
        row |= {f"{subject.scale.name}_mean": float(asked.mean), f"{subject.scale.name}_sd": float(asked.sd)}
        row[f"{subject.scale.name}_median"] = float(asked.quantile(0.5))
    elif model.is_ratio:
        row["median"] = float(belief.quantile(0.5))
    return {f"{prefix}_{name}": figure for name, figure in row.items()}


def _cell(value: float | str) -> float | str:
    if isinstance(value, str) or not math.isfinite(value):
        return value if isinstance(value, str) else ""
    return int(value) if abs(value) < 1e15 and value == int(value) else rounded(float(value), 14)
