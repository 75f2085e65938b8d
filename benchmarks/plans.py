"""Whole answers to random realistic plans, beside the baseline: python -m benchmarks.plans [seed] [count]"""

import gc
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import _lru_cache_wrapper
from statistics import median
from typing import TypeVar
from urllib.parse import parse_qs, urlencode

import numpy as np
from playwright.sync_api import sync_playwright
from scipy import special

from benchmarks.common import baseline, heading, row
from benchmarks.page import Probe
from explorer import views
from explorer.base import sharing
from explorer.base.errors import InputError
from explorer.scenario import link
from tests import chromium

T = TypeVar("T")
Keys = dict[str, str | float]

CONTRASTS = {
    "beta": ("difference", "ratio", "odds"),
    "gamma": ("difference", "ratio"),
    "exponential": ("difference", "ratio"),
    "normal": ("difference",),
}
PRIORS = ("conjugate", "mixture", "robust", "drawn", "named", "discrete", "studies")
FEWEST, MOST = 10, 100_000  # in a group
ROUNDS = 7  # of timing the baseline


def pick(rng: np.random.Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def written(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.6g}"


def joined(*values: str | float) -> str:
    return ":".join(map(written, values))


def query(keys: Keys) -> str:
    return urlencode({name: written(value) for name, value in keys.items()}, safe=":,")


@dataclass(frozen=True)
class Setting:
    """What is measured, and its usual value.

    Effects and the widths of priors are steps on the scale that suits the app: the logit of a probability, the
    logarithm of a rate, or a normal mean in units of the known SD.
    """

    app: str
    usual: float
    sigma: float = 1

    def moved(self, value: float, step: float) -> float:
        if self.app == "beta":
            return float(special.expit(special.logit(value) + step))
        if self.app == "normal":
            return value + step * self.sigma
        return float(value * np.exp(step))

    def standard_error(self, size: float) -> float:
        """Return the standard error of one group's estimate, as a step."""
        information = {"beta": self.usual * (1 - self.usual), "gamma": self.usual}.get(self.app, 1)
        return float((size * information) ** -0.5)

    def conjugate(self, centre: float, spread: float) -> Keys:
        """Return the parameters of the conjugate prior with that mean, whose SD is about a step of `spread`."""
        events = spread**-2
        if self.app == "beta":
            return {"alpha": events / (1 - centre), "beta": events / centre}
        if self.app == "normal":
            return {"mean": centre, "sd": spread * self.sigma}
        return {"shape": events, "rate": events / centre}

    def data(self, rng: np.random.Generator, truth: float, size: int) -> Keys:
        """Return a simulated study, with the result first."""
        if self.app == "beta":
            return {"successes": str(rng.binomial(size, truth)), "trials": size}
        if self.app == "gamma":
            return {"count": str(rng.poisson(size * truth)), "units": size}
        if self.app == "exponential":
            return {"time": rng.gamma(size, 1 / truth), "events": size}
        return {"sample_mean": rng.normal(truth, self.sigma / size**0.5), "n": size}

    @property
    def known(self) -> Keys:
        return {"sigma": self.sigma} if self.app == "normal" else {}


def random_setting(rng: np.random.Generator, size: int) -> Setting:
    """Events are rare only in a study that is large enough to expect a few."""
    app = pick(rng, list(CONTRASTS))
    if app == "beta":
        return Setting(app, log_uniform(rng, max(3 / size, 0.005), 0.8))
    if app == "gamma":
        return Setting(app, log_uniform(rng, max(5 / size, 0.005), 50))
    if app == "exponential":
        return Setting(app, log_uniform(rng, 0.001, 2))
    sigma = log_uniform(rng, 0.1, 50)
    return Setting(app, sigma * rng.uniform(-2, 8), sigma)


def random_prior(rng: np.random.Generator, setting: Setting, kind: str, centre: float, spread: float) -> Keys:
    if kind == "conjugate":
        return setting.conjugate(centre, spread)
    if kind == "robust":
        return {**setting.conjugate(centre, spread), "robust": pick(rng, (0.1, 0.2, 0.5))}
    if kind == "mixture":
        components = []
        for _ in range(rng.integers(2, 5)):
            part = setting.conjugate(setting.moved(centre, rng.normal(0, spread)), spread * rng.uniform(0.5, 1.4))
            components.append(joined(rng.uniform(0.1, 1), *part.values()))
        return {"mixture": ",".join(components)}
    if kind in ("drawn", "discrete"):
        scores = np.linspace(-3, 3, rng.integers(5, 22))
        heights = np.exp(-(scores**2) / 2) * rng.uniform(0.7, 1.3, len(scores))
        values = [setting.moved(centre, score * spread) for score in scores]
        if kind == "drawn":
            heights[[0, -1]] = 0
        return {"drawn" if kind == "drawn" else "points": ",".join(map(joined, values, heights))}
    if kind == "studies":
        studies = []
        for size in rng.integers(30, 300, rng.integers(3, 9)).tolist():
            truth = setting.moved(centre, rng.normal(0, spread / 2))
            studies.append(joined(*setting.data(rng, truth, size).values()))
        return {"studies": ",".join(studies), "robust": pick(rng, (0, 0.2))}
    if setting.app == "beta":
        return {"prior": joined("logitnormal", special.logit(centre), spread)}
    if setting.app == "normal":
        return {"prior": joined("t", centre, spread * setting.sigma, pick(rng, (1, 3, 4, 7)))}
    return {"prior": joined("lognormal", np.log(centre), spread)}


def random_rule(rng: np.random.Generator, sign: int) -> Keys:
    return {"direction": "above" if sign > 0 else "below", "certainty": pick(rng, (0.8, 0.9, 0.95, 0.975))}


def of_control(keys: Keys) -> Keys:
    return {f"b_{name}": value for name, value in keys.items()}


@dataclass(frozen=True)
class Trial:
    """Two groups, with the keys for their priors and for the rule. The control's true value is the usual one."""

    setting: Setting
    keys: Keys
    size: int
    control_size: int
    truth: float


def random_trial(rng: np.random.Generator) -> Trial:
    """The effect is 2 to 3.5 standard errors beyond the threshold, as it is in a study of a sensible size."""
    allocation = pick(rng, (1, 1, 1, 1.5, 2, 3))
    control_size = round(log_uniform(rng, FEWEST, MOST / allocation))
    size = min(round(control_size * allocation), MOST)
    setting = random_setting(rng, control_size)
    usual = setting.usual

    sign = pick(rng, (1, -1))
    standard_error = np.hypot(setting.standard_error(size), setting.standard_error(control_size))
    effect = sign * rng.uniform(2, 3.5) * standard_error
    margin = pick(rng, (0, 0, -0.5, 0.3)) * effect  # none, for non-inferiority, or for a worthwhile gain
    truth, at_threshold = setting.moved(usual, margin + effect), setting.moved(usual, margin)
    contrast = pick(rng, CONTRASTS[setting.app])
    if contrast == "difference":
        threshold = at_threshold - usual if margin else 0
    elif contrast == "ratio":
        threshold = at_threshold / usual
    else:
        threshold = np.exp(margin)

    # Only the control has earlier studies, and the first group's prior is often a plain one.
    control_kinds = PRIORS[:-1] if setting.app == "exponential" else PRIORS
    first_kind = pick(rng, ("conjugate", *PRIORS[:-1]))
    first = random_prior(rng, setting, first_kind, pick(rng, (usual, truth)), rng.uniform(0.3, 1))
    control = random_prior(rng, setting, pick(rng, control_kinds), usual, log_uniform(rng, 0.08, 0.7))
    keys: Keys = {"app": setting.app, "groups": 2, "contrast": contrast, "threshold": threshold}
    keys |= random_rule(rng, sign) | first | setting.known | of_control(control | setting.known)
    return Trial(setting, keys, size, control_size, truth)


def two_group_plan(rng: np.random.Generator) -> str:
    trial = random_trial(rng)
    curve = pick(rng, ("assurance", "power", "risk", "effect"))
    keys: Keys = trial.keys | {"view": "plan", "curve": curve, "future": trial.size, "b_future": trial.control_size}
    if curve == "assurance":
        keys["assurance"] = pick(rng, (0.3, 0.4, 0.5, 0.7))
    if curve in ("power", "effect"):
        keys |= {"power": pick(rng, (0.8, 0.9)), "b_truth": trial.setting.usual}
    if curve == "power":
        keys["truth"] = trial.truth
    return query(keys)


def two_group_question(rng: np.random.Generator) -> str:
    trial = random_trial(rng)
    setting = trial.setting
    question = pick(rng, ("tipping", "strength", "map"))
    keys: Keys = trial.keys | {"view": "whatif", "question": question}
    if question == "tipping":
        keys |= {"suppose": trial.truth, "b_suppose": setting.usual}
        keys |= {"future": trial.size, "b_future": trial.control_size}
    else:
        keys |= setting.data(rng, trial.truth, trial.size)
        keys |= of_control(setting.data(rng, setting.usual, trial.control_size))
    return query(keys)


def one_group_plan(rng: np.random.Generator) -> str:
    """Return an ordinary plan, which has a conjugate or a robust prior and a size of up to 1,000."""
    size = round(log_uniform(rng, FEWEST, 1000))
    setting = random_setting(rng, size)
    sign = pick(rng, (1, -1))
    standard_error = setting.standard_error(size)
    truth = setting.moved(setting.usual, sign * rng.uniform(2, 3.5) * standard_error)
    curve = pick(rng, ("assurance", "critical", "power", "width", "effect"))

    keys: Keys = {"app": setting.app, "view": "plan", "curve": curve, "future": size}
    keys |= random_prior(rng, setting, pick(rng, ("conjugate", "robust")), truth, rng.uniform(0.2, 0.8)) | setting.known
    if curve == "width":
        half_width = rng.uniform(1.5, 2.5) * standard_error
        return query(keys | {"width": setting.moved(truth, half_width) - setting.moved(truth, -half_width)})
    keys |= {"threshold": setting.usual} | random_rule(rng, sign)
    if curve == "assurance":
        keys["assurance"] = pick(rng, (0.4, 0.5, 0.7))
    if curve in ("power", "effect"):
        keys["power"] = pick(rng, (0.8, 0.9))
    if curve == "power":
        keys["truth"] = truth
    return query(keys)


GENERATORS: dict[str, Callable[[np.random.Generator], str]] = {
    "Two-group plans": two_group_plan,
    "Two-group What if": two_group_question,
    "One-group plans": one_group_plan,
}


@dataclass(frozen=True)
class Timing:
    family: str
    link: str
    milliseconds: float
    refusal: str = ""

    @property
    def kinds(self) -> tuple[str, str]:
        """Return the rows of the table in which this counts."""
        keys = parse_qs(self.link)
        if "groups" in keys:
            detail = (keys.get("curve") or keys["question"])[0]
        else:
            detail = "robust" if "robust" in keys else "conjugate"
        return self.family, f"{self.family}, {detail}"


def empty_caches() -> None:
    """Forget every result. A cache with no limit is left, since it holds constants that a server makes only once."""
    for results in sharing.CACHES:
        results.clear()
    modules = [module for name, module in sys.modules.items() if name.startswith("explorer.")]
    for module in modules:
        for value in vars(module).values():
            if isinstance(value, _lru_cache_wrapper) and value.cache_info().maxsize:
                value.cache_clear()
    gc.collect()


def timed(family: str, text: str) -> Timing:
    empty_caches()
    try:
        scenario = link.parse(text)
        start = time.perf_counter()
        views.answered(scenario)
    except InputError as error:
        return Timing(family, text, 0, str(error))
    return Timing(family, text, 1000 * (time.perf_counter() - start))


def report(timings: Sequence[Timing], slow: float) -> None:
    answered = [timing for timing in timings if not timing.refusal]
    times = defaultdict(list)
    for timing in answered:
        for kind in timing.kinds:
            times[kind].append(timing.milliseconds)
    heading(f"Whole answer (against the baseline's {slow:.0f} ms)", "Links", "Median", "90th percentile", "Worst")
    for kind in sorted(times):
        figures = np.percentile(times[kind], [50, 90, 100])
        row(kind, len(times[kind]), *(f"{figure:.0f} ms ({figure / slow:.2f}×)" for figure in figures))

    print("\nThe slowest links:")
    for timing in sorted(answered, key=lambda timing: -timing.milliseconds)[:5]:
        print(f"- {timing.milliseconds:.0f} ms: {timing.link}")
    refused = [timing for timing in timings if timing.refusal]
    print(f"\nRefused: {len(refused)} of {len(timings)}.")
    for timing in refused:
        print(f"- {timing.refusal} {timing.link}")


def main(seed: int | None = None, count: int = 100) -> None:
    if seed is None:
        seed = int(np.random.default_rng().integers(1_000_000))
    print(f"Seed {seed}, with {count} links of each family.", flush=True)
    rng = np.random.default_rng(seed)
    links = [(family, generate(rng)) for _ in range(count) for family, generate in GENERATORS.items()]
    # The first answer of each family pays for imports, which a running server has done already.
    for family, text in links[: len(GENERATORS)]:
        timed(family, text)

    timings: list[Timing] = []
    lags = []
    with sync_playwright() as playwright, baseline() as stock:
        page = chromium.launch(playwright).new_page(viewport={"width": 1366, "height": 768})
        theirs = Probe(page, stock.url, ".irs-handle", ".irs-line", "#chart", "#chart img")
        # In turns, so that both see the same machine, whose speed changes from one minute to the next.
        for turn in range(ROUNDS):
            lags.append(theirs.lag(4))
            timings += [timed(family, text) for family, text in links[turn::ROUNDS]]
    report(timings, median(lags))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
