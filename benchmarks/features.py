"""Each feature's first answer, by page, Python and command, on random inputs: python -m benchmarks.features"""

import random
from collections.abc import Callable
from functools import partial
from statistics import median

import explorer
from benchmarks.calls import python
from benchmarks.common import heading, milliseconds, row
from tests.pages import Page

Feature = Callable[[int], str]  # a link, for a size of 1 or 10 times the usual
answer: Callable[[str], Page] = Page  # as the server would, without a browser


def shapes(prefix: str = "") -> str:
    return f"{prefix}alpha={random.uniform(2, 9):.3f}&{prefix}beta={random.uniform(4, 14):.3f}"


def data(times: int, prefix: str = "") -> str:
    return f"{prefix}successes={random.randint(6, 15) * times}&{prefix}trials={30 * times}&posterior=1"


def plain(times: int) -> str:
    return f"{shapes()}&{data(times)}"


def asking(view: str, scene: Feature = plain) -> Feature:
    return lambda times: f"{scene(times)}&{view}&future={30 * times}"


def both(times: int) -> str:
    return f"groups=2&{plain(times)}&{shapes('b_')}&{data(times, 'b_').removesuffix('&posterior=1')}"


def rows(count: int, each: Callable[[float], str]) -> str:
    return ",".join(each((place + 1) / (count + 1)) for place in range(count))


def component(_: float) -> str:
    return f"1:{random.uniform(2, 9):.2f}:{random.uniform(4, 14):.2f}"


def height(at: float) -> str:
    return f"{at:.4f}:{random.uniform(1, 3):.2f}"


RULE = "threshold=0.3&suppose=0.5&truth=0.45&width=0.1"
FEATURES: dict[str, Feature] = {
    "Explore": plain,
    "Range, test and highest density": lambda n: f"{plain(n)}&range=1&from=0.2&to=0.5&null=0.5&interval=hdi",
    "Mixture, of 3": lambda n: f"mixture={rows(3 * n, component)}&{data(n)}",
    "Drawn, 20 points": lambda n: f"drawn={rows(20 * n, height)}&{data(n)}",
    "Discrete, 20 values": lambda n: f"points={rows(20 * n, height)}&{data(n)}",
    "Logit-normal": lambda n: f"prior=logitnormal:{random.uniform(-1, 0):.3f}:1&{data(n)}",
    "Unknown SD": lambda n: f"app=normal-gamma&n={8 * n}&sample_mean={random.random():.3f}&sample_sd=2&posterior=1",
    "Ratio, with two pins": lambda n: (
        f"app=ratio&median=1&log_sd=0.3&estimate={random.uniform(0.6, 0.9):.3f}&se={0.3 / n**0.5}&posterior=1"
        "&pins=1:0:0.19;1:-0.31:0.19"
    ),
    "Ratio, plan": lambda n: (
        f"app=ratio&median={random.uniform(0.6, 0.8):.3f}&log_sd=0.3&unit_se=2&view=plan&future={300 * n}"
        "&threshold=1&direction=below"
    ),
    "Ratio, from 8 studies": lambda n: (
        f"app=ratio&view=elicit&source=studies&earlier={rows(8 * n, lambda _: f'{random.uniform(0.5, 1.1):.2f}:0.2')}"
    ),
    "Half-t prior for an SD": lambda n: (
        f"app=precision&prior=halft:{random.uniform(1, 3):.3f}:3&prior_scale=sd&scale=sd&n={10 * n}"
        f"&sum_squares={25 * n}&posterior=1"
    ),
    "Derivation": lambda n: f"{plain(n)}&view=derivation",
    "Gibbs, 2,000 draws": lambda n: (
        f"app=normal&view=gibbs&n=8&sample_mean={random.random():.3f}&sample_sd=2&draws={2000 * n}"
    ),
    "Elicit, 5 experts": lambda n: (
        f"view=elicit&judged=0.25:0.2,0.5:{random.uniform(0.25, 0.4):.3f},0.75:0.5&experts={rows(5 * n, component)}"
    ),
    "Earlier studies, 8": lambda n: (
        f"view=elicit&source=studies&earlier={rows(8 * n, lambda _: f'{random.randint(10, 30)}:80')}"
    ),
    **{
        f"What if, {name}": asking(f"view=whatif&question={name}&{RULE}")
        for name in ("tipping", "predict", "strength", "map")
    },
    **{
        f"Plan, {name}": asking(f"view=plan&curve={name}&{RULE}")
        for name in ("assurance", "critical", "power", "width")
    },
    "Two groups": both,
    "Two groups, no difference": lambda n: f"{both(n)}&contrast_test=1",
    "Two groups, unknown SDs": lambda n: (
        f"app=normal-gamma&groups=2&flat=1&n={8 * n}&sample_mean={random.random():.3f}&sample_sd=2"
        f"&b_flat=1&b_n={9 * n}&b_sample_mean=0&b_sample_sd=3"
    ),
    **{
        f"Two groups, {name}": asking(f"view=whatif&question={name}&threshold=0&suppose=0.5&b_suppose=0.3", both)
        for name in ("tipping", "strength", "map")
    },
    **{
        f"Two groups, {name}": asking(f"view=plan&curve={name}&threshold=0&truth=0.5&b_truth=0.3", both)
        for name in ("assurance", "power", "risk")
    },
}


def typical(use: Callable[[str], object], feature: Feature, times: int, repeats: int) -> float:
    return median(milliseconds(partial(use, feature(times)), 1) for _ in range(repeats))


def main() -> None:
    uses: dict[str, tuple[Callable[[str], object], int]] = {
        "Page": (answer, 5),
        "Python": (explorer.results, 5),
        "Command": (lambda link: python("-m", "explorer", "export", link, "--format", "json"), 1),
    }
    floors = {name: typical(use, plain, 1, 5 * repeats) for name, (use, repeats) in uses.items()}
    heading("Usual size; ten times it", *(f"{name}, against Explore's {ms:.3g} ms" for name, ms in floors.items()))
    for title, feature in FEATURES.items():
        cells = (
            "; ".join(f"{typical(use, feature, times, repeats) / floors[name]:.1f}×" for times in (1, 10))
            for name, (use, repeats) in uses.items()
        )
        row(title, *cells)


if __name__ == "__main__":
    main()
