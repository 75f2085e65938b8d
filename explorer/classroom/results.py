"""A revealed question: everyone's prior, their pool, who predicted the data best, and the running score."""

from itertools import islice

import numpy as np

from explorer.base.formatting import counted, listed, number, percent
from explorer.base.sharing import shared
from explorer.charts.chart import Chart
from explorer.charts.steady import Steady
from explorer.classroom.chart import CURVES_ON_A_PHONE, class_chart, off_the_chart, published_chart, students_chart
from explorer.classroom.room import Question, Room
from explorer.classroom.scores import (
    BEST_POINTS,
    POINTS_FOR_A_HALVING,
    Outcome,
    centres_of,
    outcome,
    published_outcome,
    scored,
    standings,
)
from explorer.stats.model import Data
from explorer.stats.numerics.arrays import Array
from explorer.stats.updating import HOPELESS
from explorer.views import wording
from explorer.views.sheet import Notes, Row, Sheet, Table

_LISTED = 10
_NAMED_WINNERS = 5
_shared_centres = shared(most=16)(centres_of)


def _prior_centres(question: Question) -> Array:
    subject = question.scenario.subject
    return _shared_centres(question.pool, subject.scale, subject.is_centred_on_median)


def _of_quantity(question: Question) -> str:
    """Return words that say which scale a figure is on, where there is a choice."""
    scenario = question.scenario
    return f" of the {scenario.subject.quantity}" if scenario.family.priors.other_scales else ""


def _centres(question: Question) -> str:
    return f"{wording.centre_name(question.scenario)}s{_of_quantity(question)}"


def for_lecturer(room: Room, question: Question) -> Sheet:
    if not question.entries:
        return _nobody(room, "")
    return _sheet(room, question, published_chart(question, room.question_numbered(question.repeats)).whole, "")


def preview(room: Room, data: Data, steady: Steady) -> Sheet:
    """The curves for data that are not published. They may be half entered, so nobody is ranked."""
    question = room.question
    if not (found := outcome(question, data)):
        return for_lecturer(room, question)
    sentence = (
        f"Preview: after {question.scenario.subject.describe(data)} the class's {_centres(question)} would be "
        f"{_extent(found.centres)}. Publish the data to see who predicted them best."
    )
    chart = class_chart(question, room.round_before, found, steady).whole
    return Sheet([chart], sentence, [_table(room, question, None, None), _notes(question, is_scored=False)])


def for_student(room: Room, question: Question, owner: str) -> Sheet:
    if not question.entries:
        return _nobody(room, owner)
    chart = students_chart(question, room.question_numbered(question.repeats), question.place_of(owner))
    return _sheet(room, question, chart, owner)


def _nobody(room: Room, owner: str) -> Sheet:
    return Sheet(sentence="Nobody submitted a prior.", blocks=_running_score(room, owner))


def _sheet(room: Room, question: Question, chart: Chart, owner: str) -> Sheet:
    found, own = published_outcome(question), question.place_of(owner)
    before, hidden = room.question_numbered(question.repeats), off_the_chart(question, chart.x)
    sentences = (
        "" if question is room.question else f"Round {question.round}, for reference.",
        _sentence(room, question, found),
        _own_result(question, found, own),
        f"In round {before.round} the priors' {_centres(before)} were {_extent(_prior_centres(before))}."
        if before and before.entries
        else "",
        f"{counted(hidden, 'priors')} {'lies' if hidden == 1 else 'lie'} off the chart." if hidden else "",
    )
    score = _running_score(room, owner)
    blocks = [*score, _table(room, question, found, own)]
    return Sheet([chart], " ".join(filter(None, sentences)), [*blocks, _notes(question, is_scored=bool(score))])


def _sentence(room: Room, question: Question, found: Outcome | None) -> str:
    means, scenario = _prior_centres(question), question.scenario
    if not found:
        centre, name = scenario.model.centre(question.pool), wording.centre_name(scenario)
        if scenario.subject.is_centred_on_median:
            centre = scenario.subject.scale.point(float(question.pool.quantile(0.5)))
        text = f"The pool of {counted(len(means), 'priors')} has {name} {number(centre, 3)}"
        if not scenario.subject.scale.is_natural:
            text += f" for the {scenario.subject.quantity}"
        if len(means) > 1:
            text += f"; their own {name}s are {_extent(means)}"
        return f"{text}. No prior gave the data any chance." if scenario.group.observed else f"{text}."
    after = _extent(found.centres)
    change = (
        f"The class's {_centres(question)} were {_extent(means)}. After {scenario.group.described} they are {after}."
    )
    return f"{change} {_winners(room, question, found)}".strip()


def _winners(room: Room, question: Question, found: Outcome) -> str:
    ranked = zip(question.entries, found.ranks, found.merits, strict=True)
    winners = [room.names[entry.owner] for entry, rank, merit in ranked if rank == 1 and merit > HOPELESS]
    if len(winners) > _NAMED_WINNERS:
        return f"{len(winners)} people tied for the best prediction of the data."
    if len(winners) > 1:
        return f"{listed(winners)} tied for the best prediction of the data."
    return f"{winners[0]} predicted the data best." if winners else ""


def _own_result(question: Question, found: Outcome | None, own: int | None) -> str:
    if own is None:
        return ""
    if question.entries[own].is_late:
        return "Yours came after the data, so it scores nothing."
    if found:
        place = f"You are number {found.ranks[own]} of {len(question.entries)}"
        tied = int((found.ranks == found.ranks[own]).sum()) - 1
        return f"{place}, tied with {counted(tied, 'others')}." if tied else f"{place}."
    return f"Yours is {number(_prior_centres(question)[own], 3)}."


def _extent(means: Array) -> str:
    low, high = (number(end, 3, spread=np.ptp(means) * 10) for end in (means.min(), means.max()))
    return f"all {low}" if low == high else f"{low} to {high}"


def _running_score(room: Room, owner: str) -> list[Table]:
    if len(room.first_rounds) < 2 or not (table := standings(room)):
        return []
    shown = dict.fromkeys([*islice(table, _LISTED), *([owner] if owner in table else [])])
    rows = [
        Row([f"{table[each].rank}. {room.names[each]}{' (you)' * (each == owner)}", str(table[each].points)])
        for each in shown
    ]
    return [Table(f"Running score, after {counted(len(scored(room)), 'questions')}", ["Who", "Points"], rows)]


def _table(room: Room, question: Question, found: Outcome | None, own: int | None) -> Table:
    order = np.argsort(found.ranks, kind="stable") if found else np.arange(len(question.entries))
    rows = []
    for place in dict.fromkeys([*order[:_LISTED].tolist(), *([] if own is None else [own])]):
        name = room.names[question.entries[place].owner] + " (you)" * (place == own)
        cells = [
            name,
            question.scenario.subject.name_of(question.pool.components[place][1]),
            number(_prior_centres(question)[place]),
        ]
        if found:
            share = found.posterior.weights[place]
            cells[0] = f"{name}, after the data" if question.entries[place].is_late else f"{found.ranks[place]}. {name}"
            is_out = found.log_marginals[place] <= HOPELESS
            cells += ["ruled out", "0%"] if is_out else [number(found.centres[place]), percent(max(share, 1e-9))]
        rows.append(Row(cells))
    mean = wording.centre_name(question.scenario) + _of_quantity(question)
    headings = ["Who", "Prior", f"Prior {mean}", *([f"Posterior {mean}", "Weight in the pool"] if found else [])]
    more = f": the first {_LISTED} of {len(order)}" if len(order) > _LISTED else ""
    return Table(("Best predictions" if found else "Priors") + more, headings, rows)


def _notes(question: Question, *, is_scored: bool) -> Notes:
    notes = (
        f"Each faint curve is one person's; students see up to {CURVES_ON_A_PHONE} of them. "
        "The pool is the average of all.",
        "A prior predicts well when it gave the data a high probability (its marginal likelihood). "
        "That takes being near the truth, and being bold.",
        f"In each question the best prediction scores {BEST_POINTS} points. Others score {POINTS_FOR_A_HALVING} fewer "
        "for each halving of that probability, down to 0." * is_scored,
        "Stems are the probabilities of single values. Beside them, a curve gives the probability of a short stretch."
        * question.pool.has_atoms,
    )
    return Notes("Notes", tuple(filter(None, notes)))
