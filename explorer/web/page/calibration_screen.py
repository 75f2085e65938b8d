"""The calibration exercise, which takes the whole page."""

import numpy as np

from explorer.base.formatting import number, percent
from explorer.charts.axis import Axis
from explorer.charts.chart import Bars, Chart, Dot, Mark
from explorer.lessons.calibration import exercise
from explorer.lessons.calibration.puzzles import COUNT, SURE
from explorer.lessons.calibration.score import CHANCES, Interval, Score
from explorer.views.sheet import Row, Sheet, Table
from explorer.web.page.companion import Screen
from explorer.web.page.templating import macro


def screen(now: exercise.Round) -> Screen:
    if not (score := now.score):
        return Screen([], Sheet(), macro("calibration", "question")(exercise, now, COUNT, percent(SURE)))
    board = macro("calibration", "results")(exercise, now, score, COUNT)
    return Screen([], Sheet([_chart(score)], blocks=[_table(score)]), board)


def _chart(score: Score) -> Chart:
    marks: list[Mark] = [
        Bars(np.linspace(-0.5, COUNT + 0.5, COUNT + 2), np.array(CHANCES), "likelihood"),
        Dot(score.held, CHANCES[score.held], "posterior", "You"),
    ]
    x = Axis(f"Intervals that hold, if each has a {percent(SURE)} chance", -0.5, COUNT + 0.5, whole=True)
    y = Axis("Rounds", 0, 1.2 * max(CHANCES), percent=True)
    return Chart(f"Chart of what chance allows: {score.against_chance}", x, y, marks)


def _table(score: Score) -> Table:
    rows = [
        Row([each.title, _span(given), number(each.truth), side, _span(each.reference)])
        for each, given, side in zip(score.puzzles, score.intervals, score.sides, strict=True)
    ]
    return Table("Your intervals", ["Quantity", "You said", "Truth", "Result", "Standard method"], rows)


def _span(interval: Interval) -> str:
    return " to ".join(number(end, 10) for end in interval)
