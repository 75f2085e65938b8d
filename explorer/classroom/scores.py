"""Who predicted the data best: in one question, and over the lecture."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from propcache.api import cached_property

from explorer.base.sharing import shared
from explorer.classroom.room import Question, Room
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.model import Data
from explorer.stats.numerics.arrays import Array, Integers
from explorer.stats.scales import Scale
from explorer.stats.updating import HOPELESS, updated_mixture

BEST_POINTS, POINTS_FOR_A_HALVING = 100, 10
_TIE = 1e-7  # Log marginal likelihoods are integrated to about this, so closer ones cannot be told apart.


@dataclass(frozen=True)
class Outcome:
    """In the pool's posterior, each weight is in proportion to how well that prior predicted the data."""

    data: Data
    posterior: Mixture
    centres: Array  # of each person's posterior
    log_marginals: Array
    merits: Array  # the same, but that a prior which came after the data has none

    @cached_property
    def ranks(self) -> Integers:
        """From 1; equally good predictions share one."""
        return _ranks(self.merits)

    @property
    def points(self) -> Integers:
        """A log score, under which it pays to say what one believes. The floor keeps one blunder from deciding."""
        halvings = (max(self.merits.max(), HOPELESS) - self.merits) / math.log(2)
        return np.maximum(BEST_POINTS - POINTS_FOR_A_HALVING * halvings, 0).round().astype(int)


class Standing(NamedTuple):
    rank: int
    points: int


@shared(most=8)  # Few are kept, since 200 posteriors that were integrated take about 10 MB.
def published_outcome(question: Question) -> Outcome | None:
    return outcome(question, question.scenario.group.data)


def outcome(question: Question, data: Data) -> Outcome | None:
    model = question.scenario.model
    if not (question.entries and model.observed(data)):
        return None
    posterior, logs = updated_mixture(question.pool, model, data)
    merits = np.where([entry.is_late for entry in question.entries], -math.inf, logs)
    if not posterior.proper:
        return None
    subject = question.scenario.subject
    return Outcome(data, posterior, centres_of(posterior, subject.scale, subject.is_centred_on_median), logs, merits)


def centres_of(mixture: Mixture, scale: Scale, is_median: bool) -> Array:
    """Return each component's median on the scale, or else its mean wherever it has one."""
    if is_median:
        return scale.points(mixture.stack.quantile(0.5))
    means = mixture.means
    return means if np.isfinite(means).all() else np.where(np.isfinite(means), means, mixture.stack.quantile(0.5))


def scored(room: Room) -> dict[Question, list[int]]:
    """Return the points for each entry. A further round counts only if it has other data, which nobody had seen."""
    first = {
        (room.number_of(question), question.scenario.group.data): question
        for question in reversed(room.questions)
        if question.stage == "revealed"
    }
    return {question: points for question in first.values() if (points := _points(question))}


@shared(most=256)
def _points(question: Question) -> list[int]:
    found = published_outcome(question)
    return found.points.tolist() if found else []


@shared(most=16)
def standings(room: Room) -> dict[str, Standing]:
    """By owner, the best first."""
    totals: Counter[str] = Counter()
    for question, points in scored(room).items():
        totals.update({entry.owner: won for entry, won in zip(question.entries, points, strict=True)})
    best_first = dict(totals.most_common())
    ranks = _ranks(np.array([*best_first.values()])).tolist()
    return {owner: Standing(rank, points) for rank, (owner, points) in zip(ranks, best_first.items(), strict=True)}


def _ranks(scores: Array) -> Integers:
    """Each rank is one more than the number of scores that are clearly higher."""
    return np.searchsorted(np.sort(-scores), -scores - _TIE) + 1
