"""Quantities to judge. Each is simulated with some evidence about it, and has the interval that the evidence gives."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.random import RandomState
from scipy import special

from explorer.stats.numerics.arrays import Array

SURE = 0.9
_TAILS = np.array([(1 - SURE) / 2, (1 + SURE) / 2])


@dataclass(frozen=True)
class Puzzle:
    title: str
    setting: str
    shown: tuple[tuple[str, str], ...]  # the evidence, as labels and figures
    question: str
    truth: float
    reference: tuple[float, float]  # by a standard method, from what is shown


def _list(values: Iterable[float]) -> str:
    return ", ".join(f"{value:.0f}" for value in values)


def _ends(ends: Array) -> tuple[float, float]:
    return round(float(ends.min())), round(float(ends.max()))


def _around(centre: float, error: float, df: int) -> tuple[float, float]:
    return _ends(centre + error * special.stdtrit(df, _TAILS))


def _chi_squared(df: int) -> Array:
    return 2 * special.gammaincinv(df / 2, _TAILS)


def _share(rng: RandomState) -> Puzzle:
    good, size = rng.randint(100, 901), rng.randint(12, 41)
    seen = rng.hypergeometric(good, 1000 - good, size)
    return Puzzle(
        "Seeds",
        "A sack holds 1,000 seeds. You sow a few, picked at random.",
        (("Sown", str(size)), ("Sprouted", str(seen))),
        "How many of the 1,000 would sprout?",
        good,
        _ends(1000 * special.betaincinv(seen + 1, size - seen + 1, _TAILS)),
    )


def _mean(rng: RandomState) -> Puzzle:
    mean = rng.randint(130, 220)
    weights = rng.normal(mean, rng.uniform(12, 28), 5).round()
    return Puzzle(
        "Apples",
        "You weigh five apples, picked at random from a lorry load.",
        (("Weights in grams", _list(weights)),),
        "What is the mean weight of the whole load, in grams?",
        mean,
        _around(weights.mean(), weights.std(ddof=1) / math.sqrt(5), 4),
    )


def _next(rng: RandomState) -> Puzzle:
    times = rng.normal(rng.uniform(55, 90), rng.uniform(6, 12), 8).round()
    return Puzzle(
        "The ferry",
        "A ferry's crossing time varies from day to day, with no pattern.",
        (("The last seven, in minutes", _list(times[:7])),),
        "How many minutes will the next crossing take?",
        times[7],
        _around(times[:7].mean(), times[:7].std(ddof=1) * math.sqrt(1 + 1 / 7), 6),
    )


def _spread(rng: RandomState) -> Puzzle:
    sd = rng.randint(12, 50)
    volumes = rng.normal(rng.uniform(600, 800), sd, 6).round()
    return Puzzle(
        "Bottles",
        "A worn machine fills bottles unevenly. You measure six.",
        (("Contents in ml", _list(volumes)),),
        "What is the SD of all its bottles, in ml? About two in three are within one SD of the mean.",
        sd,
        _ends(volumes.std(ddof=1) * np.sqrt(5 / _chi_squared(5))),
    )


def _largest(rng: RandomState) -> Puzzle:
    fleet = round(math.exp(rng.uniform(math.log(150), math.log(2500))))
    seen = rng.choice(fleet, 4, replace=False) + 1
    return Puzzle(
        "Taxis",
        "A city's taxis are numbered 1, 2, 3 and so on, with no gaps. Four pass you at random.",
        (("Their numbers", _list(seen)),),
        "How many taxis are there?",
        fleet,
        _ends(seen.max() / _TAILS ** (1 / 4)),
    )


def _population(rng: RandomState) -> Puzzle:
    fish, marked, caught = rng.randint(200, 700), rng.randint(70, 110), rng.randint(40, 70)
    again = rng.hypergeometric(marked, fish - marked, caught)
    return Puzzle(
        "Fish",
        "You tag some fish in a pond and let them go. Once they have mixed, you net a second catch.",
        (("Tagged", str(marked)), ("Second catch", str(caught)), ("Of those, with a tag", str(again))),
        "How many fish are in the pond?",
        fish,
        _ends(marked / special.betaincinv(again + 1, caught - again + 1, _TAILS)),
    )


def _total(rng: RandomState) -> Puzzle:
    counts = rng.poisson(rng.uniform(6, 20), 13)
    expected = 10 * counts[:3].mean()
    return Puzzle(
        "Call-outs",
        "A lift engineer is called out at random, at a steady rate.",
        (("Calls in each of three weeks", _list(counts[:3])),),
        "How many calls will there be in the next ten weeks together?",
        counts[3:].sum(),
        _ends(expected + special.ndtri(_TAILS) * math.sqrt(expected * (1 + 10 / 3))),
    )


def _lifetime(rng: RandomState) -> Puzzle:
    mean = rng.randint(60, 400)
    lives = np.ceil(rng.exponential(mean, 6))
    return Puzzle(
        "Fuses",
        "These fuses blow at random, whatever their age. You run six until they blow.",
        (("Days that they lasted", _list(lives)),),
        "What is the mean life of all such fuses, in days?",
        mean,
        _ends(2 * lives.sum() / _chi_squared(12)),
    )


def _trend(rng: RandomState) -> Puzzle:
    years, later = np.arange(1.0, 7), 10
    pairs = (rng.uniform(200, 400) + rng.uniform(8, 30) * np.append(years, later) + rng.normal(0, 22, 7)).round()
    slope, start = np.polyfit(years, pairs[:6], 1)
    scatter = math.sqrt(np.square(pairs[:6] - start - slope * years).sum() / 4)
    error = scatter * math.sqrt(1 + 1 / 6 + (later - years.mean()) ** 2 / (6 * years.var()))
    return Puzzle(
        "Terns",
        "A colony grows along a straight line, with good and bad years scattered about it.",
        (("Pairs in years 1 to 6", _list(pairs[:6])),),
        f"How many pairs will there be in year {later}?",
        pairs[6],
        _around(start + slope * later, error, 4),
    )


def _difference(rng: RandomState) -> Puzzle:
    usual, gain, sd = rng.uniform(200, 300), rng.randint(-15, 60), rng.uniform(15, 30)
    old, new = (rng.normal(mean, sd, 4).round() for mean in (usual, usual + gain))
    return Puzzle(
        "Wheat",
        "Two kinds of wheat are each grown on four plots, chosen at random.",
        (("Old kind, in kg a plot", _list(old)), ("New kind", _list(new))),
        "Over very many plots, how many kg more would the new kind give on average? Less is negative.",
        gain,
        _around(new.mean() - old.mean(), math.sqrt((old.var(ddof=1) + new.var(ddof=1)) / 4), 6),
    )


_KINDS: tuple[Callable[[RandomState], Puzzle], ...] = (
    *(_share, _mean, _next, _spread, _largest),
    *(_population, _total, _lifetime, _trend, _difference),
)
COUNT = len(_KINDS)


@lru_cache(maxsize=64)
def puzzles(seed: int) -> tuple[Puzzle, ...]:
    """One of each kind. NumPy keeps RandomState's numbers the same in every release, so a link keeps its meaning."""
    rng = RandomState(seed)
    return tuple(_KINDS[place](rng) for place in rng.permutation(COUNT))
