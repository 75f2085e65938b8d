"""Plan and What if under mixtures, beside a plain plan: python -m benchmarks.heavy [seed] [words in a row's name]"""

import random
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from statistics import median

from benchmarks.common import heading, row
from tests.pages import Page

APPS = ("beta", "gamma", "normal", "precision", "exponential", "normal-gamma")
SIZES = (30, 300, 100_000)
PAGES = {
    **{curve: f"view=plan&curve={curve}" for curve in ("assurance", "critical", "power", "width")},
    **{question: f"view=whatif&question={question}" for question in ("tipping", "predict", "strength", "map")},
}
NAMED = {
    "Four rare-event betas": "mixture=1:2:40000,1:3:60000,1:1:30000,1:5:90000&view=plan",
    "Plain width": PAGES["width"],
}
answer: Callable[[str], Page] = Page  # as the server would, without a browser


def component(app: str, rng: random.Random, *, rare: bool) -> str:
    shape = rng.uniform(1, 6) if rare else rng.uniform(2, 30)
    other = shape * (rng.uniform(1e4, 4e4) if rare else rng.uniform(0.7, 4))
    if app == "normal":
        numbers = [shape / other, shape**0.5 / other]
    elif app == "normal-gamma":
        numbers = [shape / other, rng.uniform(1, 20), shape + 1, rng.uniform(1, 9)]
    else:
        numbers = [shape, other]
    return ":".join(f"{number:.3g}".replace("+", "") for number in (rng.uniform(1, 3), *numbers))


def priors(app: str, rng: random.Random) -> Iterator[tuple[str, str]]:
    for kind, count in (("rare", rng.randint(2, 6)), ("pool of 20", 20), ("pool of 200", 200), ("pool of 500", 500)):
        for key, rest in (("mixture", ""), ("design", ""), ("mixture", "&robust=0.2")):
            rows = ",".join(component(app, rng, rare=kind == "rare") for _ in range(count - bool(rest)))
            yield kind, f"app={app}&{key}={rows}{rest}"


def seconds(query: str) -> float:
    """Of processor time, so that other work on the machine does not count."""
    start = time.process_time()
    answer(query)
    return time.process_time() - start


def peak_megabytes(query: str) -> float:
    tracemalloc.start()
    answer(query)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def cases(seed: int) -> dict[str, list[str]]:
    """Each prior is asked each question, at a size that the page accepts."""
    rng, found = random.Random(seed), {name: [query] for name, query in NAMED.items()}
    for app in APPS:
        for kind, prior in priors(app, rng):
            largest = {"rare": 100_000, "pool of 20": 10_000}.get(kind, 1000)
            for name, page in PAGES.items():
                if "design=" not in prior or "plan" in page:
                    size = min(rng.choice(SIZES), largest)
                    found.setdefault(f"{name.capitalize()}, {kind}", []).append(f"{prior}&{page}&future={size}")
    return found


def main(seed: str = "1", words: str = "") -> None:
    for page in PAGES.values():  # SciPy's parts are imported when first used
        answer(f"mixture={','.join(f'1:{shape}:9' for shape in range(1, 9))}&{page}&future=900")
    plain = median(seconds(f"view=plan&alpha={2 + place / 10}&beta=3") for place in range(15))
    heading(f"Page (against a plain plan, {1000 * plain:.1f} ms)", "Median", "Worst", "Its app", "Its peak memory")
    for name, queries in sorted(cases(int(seed)).items()):
        if words in name:
            costs = {query: seconds(query) / plain for query in queries}
            worst = max(queries, key=costs.__getitem__)
            ratios = (f"{ratio:.0f}×" for ratio in (median(costs.values()), costs[worst]))
            row(name, *ratios, answer(worst).scenario.family.name, f"{peak_megabytes(worst):.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
