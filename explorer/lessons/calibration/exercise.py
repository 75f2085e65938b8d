"""The exercise on the page. In the link, `step` is the set's seed and `answer` holds the intervals so far."""

import math
import random
from dataclasses import dataclass

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.base.keys import Number
from explorer.lessons.answers import typed_number
from explorer.lessons.calibration.puzzles import COUNT, Puzzle, puzzles
from explorer.lessons.calibration.score import Interval, Score
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario

NAME, TITLE = "calibration", "How sure should you be?"
ENDS = tuple(Number("", label, math.nan, k.ANSWERED.low, k.ANSWERED.high) for label in ("Low end", "High end"))


@dataclass(frozen=True)
class Round:
    seed: int
    intervals: tuple[Interval, ...]

    @classmethod
    def of(cls, scenario: Scenario) -> "Round":
        ends = scenario[k.ANSWER]
        intervals = tuple(zip(ends[::2], ends[1::2], strict=False))
        if len(ends) % 2 or len(intervals) > COUNT or any(low >= high for low, high in intervals):
            raise InputError(f"answer must be up to {COUNT} intervals here, each a low end and then a high one.")
        return cls(int(scenario[k.STEP]), intervals)

    @property
    def puzzle(self) -> Puzzle | None:
        """The one to judge now."""
        return puzzles(self.seed)[len(self.intervals)] if len(self.intervals) < COUNT else None

    @property
    def score(self) -> Score | None:
        """No truth is told until the end, so that each judgement stands alone."""
        return None if self.puzzle else Score(puzzles(self.seed), self.intervals)

    @property
    def next_seed(self) -> int:
        return self.seed % int(k.STEP.high) + 1


def begun(scenario: Scenario, seed: float | None) -> Scenario:
    """The rest of the scenario stays, for when the exercise is closed."""
    seed = seed or random.randint(1, int(k.STEP.high))
    view = None if scenario[k.VIEW] == "class" else scenario.get(k.VIEW)
    return scenario.changed({k.LESSON: NAME, k.STEP: seed, k.ANSWER: None, k.VIEW: view})


def with_interval(scenario: Scenario, place: str, texts: list[str]) -> Scenario:
    """`place` counts the intervals before it, so that one that is sent twice is not taken for the next."""
    now = Round.of(scenario)
    if not now.puzzle or place != str(len(now.intervals)) or len(texts) != len(ENDS):
        return scenario
    low, high = (typed_number(text, key, is_share=False) for text, key in zip(texts, ENDS, strict=True))
    if low >= high:
        raise InputError(f"The low end ({number(low, 10)}) must be below the high end ({number(high, 10)}).")
    return scenario.changed({k.ANSWER: (*scenario[k.ANSWER], low, high)})
