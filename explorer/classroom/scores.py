"""Who predicted the data best: in one question, and over the lecture."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from explorer.classroom.room import Question, Room
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.model import Data
from explorer.stats.numerics.arrays import Array, Integers
from explorer.stats.updating import updated_mixture

BEST_POINTS, POINTS_FOR_A_HALVING = 100, 10


@dataclass(frozen=True)
class Outcome:
    """In the pool's posterior, each weight is in proportion to how well that prior predicted the data."""

    posterior: Mixture
    log_marginals: Array
    ranks: Integers  # from 1; equal priors share one

    @property
    def points(self) -> Integers:
        """A log score, under which it pays to say what one believes. The floor keeps one blunder from deciding."""
        halvings = (self.log_marginals.max() - self.log_marginals) / math.log(2)
        return np.maximum(BEST_POINTS - POINTS_FOR_A_HALVING * halvings, 0).round().astype(int)


class Standing(NamedTuple):
    rank: int
    points: int


@lru_cache(maxsize=128)
def outcome(question: Question, data: Data) -> Outcome | None:
    model = question.scenario.model
    if not (question.entries and model.observed(data)):
        return None
    posterior, logs = updated_mixture(question.pool, model, data)
    return Outcome(posterior, logs, _ranks(logs)) if posterior.proper else None


def scored(room: Room) -> dict[Question, Outcome]:
    revealed = (question for question in room.questions if question.stage == "revealed")
    return {question: found for question in revealed if (found := outcome(question, question.scenario.data))}


@lru_cache(maxsize=16)
def standings(room: Room) -> dict[str, Standing]:
    """By owner, the best first."""
    totals: Counter[str] = Counter()
    for question, found in scored(room).items():
        totals.update({entry.owner: won for entry, won in zip(question.entries, found.points.tolist(), strict=True)})
    best_first = dict(totals.most_common())
    ranks = _ranks(np.array([*best_first.values()])).tolist()
    return {owner: Standing(rank, points) for rank, (owner, points) in zip(ranks, best_first.items(), strict=True)}


def _ranks(scores: Array) -> Integers:
    return np.searchsorted(np.sort(-scores), -scores) + 1
