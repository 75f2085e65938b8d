"""How someone's intervals did, against what chance allows."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from explorer.base.formatting import chance, number, percent
from explorer.lessons.calibration.puzzles import COUNT, SURE, Puzzle

Interval = tuple[float, float]
OUTCOMES = ("Too sure", "About right", "Too cautious")
CHANCES = [math.comb(COUNT, held) * SURE**held * (1 - SURE) ** (COUNT - held) for held in range(COUNT + 1)]
_RARE = 0.05
FEWEST_BY_CHANCE = next(held for held in range(COUNT + 1) if sum(CHANCES[: held + 1]) >= _RARE)
_NARROW, _WIDE = 0.7, 2  # in widths of the reference interval


def side(interval: Interval, truth: float) -> str:
    """Where the interval was."""
    return "Too low" if interval[1] < truth else "Too high" if interval[0] > truth else "Held"


@dataclass(frozen=True)
class Score:
    puzzles: Sequence[Puzzle]
    intervals: Sequence[Interval]

    @property
    def sides(self) -> list[str]:
        return [side(interval, each.truth) for each, interval in zip(self.puzzles, self.intervals, strict=True)]

    @property
    def held(self) -> int:
        return self.sides.count("Held")

    @property
    def held_by_reference(self) -> int:
        return sum(side(each.reference, each.truth) == "Held" for each in self.puzzles)

    @property
    def width(self) -> float:
        """The median, in widths of the reference. Ten hits or misses say little, and this says much more."""
        return statistics.median(
            (high - low) / max(each.reference[1] - each.reference[0], 1)
            for each, (low, high) in zip(self.puzzles, self.intervals, strict=True)
        )

    @property
    def outcome(self) -> int:
        """Among OUTCOMES, counted from 1. Misses that the reference shares are the data's fault."""
        if self.width < _NARROW or self.held < min(FEWEST_BY_CHANCE, self.held_by_reference):
            return 1
        return 3 if self.width > _WIDE else 2

    @property
    def against_chance(self) -> str:
        perfect = f"Someone who is right {percent(SURE)} of the time"
        if self.held == COUNT:
            return f"{perfect} gets all {COUNT} in {chance(CHANCES[-1], 2)} of rounds, so chance allows it."
        tail = chance(sum(CHANCES[: self.held + 1]), 2)
        verdict = "chance is a poor explanation" if self.held < FEWEST_BY_CHANCE else "chance allows it"
        return f"{perfect} gets {self.held}{' or fewer' * bool(self.held)} in {tail} of rounds, so {verdict}."

    @property
    def against_reference(self) -> str:
        return (
            f"Yours were typically {_times(self.width)} as wide as the intervals that standard methods give "
            f"from the same evidence. Those held {self.held_by_reference} of {COUNT}."
        )

    @property
    def advice(self) -> str:
        if self.width < _NARROW:
            luck = "You were lucky: your" if self.held >= FEWEST_BY_CHANCE else "Your"
            return (
                f"{luck} intervals are too narrow for the evidence. Start from the ends, not from a best guess. For "
                "each end, imagine hearing that the truth is beyond it. If you can easily explain how, move it out."
            )
        if self.outcome == 1:
            return (
                "Your intervals were wide enough, but often in the wrong place. Work out a rough estimate before you "
                "set the ends, and allow that the truth may reach further on one side."
            )
        if self.outcome == 3:
            return (
                "Your intervals are wider than the evidence needs, and a prior like that wastes what you know. Bring "
                "each end in until you would expect the truth beyond it 1 time in 20."
            )
        luck = "This was an unlucky set, even for the standard methods. " * (self.held < FEWEST_BY_CHANCE)
        return f"{luck}Your widths suit the evidence. Ten quantities can show only large faults, so try another set."


def _times(ratio: float) -> str:
    return "about" if 0.95 <= ratio <= 1.05 else f"{number(ratio, 2)} times"
