"""Slider to chart in real Chromium, beside the baseline: python -m benchmarks.page"""

import random
import time
from collections.abc import Callable
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.common import FULL_BETA, app, baseline, heading, megabytes, row
from tests import chromium

# From the pointer event's own timestamp to the change in the page.
WATCH = """(target) => {
  window.lags = []; window.moves = 0; window.movedAt = 0; window.redrawn = new Set();
  addEventListener("pointermove", (event) => { window.movedAt = event.timeStamp; window.moves++; }, true);
  const chart = document.querySelector(target);
  const picture = () => chart.querySelector("img")?.src ?? chart.innerHTML;
  let shown = picture();
  new MutationObserver(() => {
    const now = performance.now();
    if (shown === (shown = picture())) return;
    window.lags.push(now - window.movedAt);
    window.redrawn.add(window.moves);
  }).observe(chart, { subtree: true, childList: true, attributes: true, characterData: true });
}"""
DATA = {
    "beta": ("mode=0.2&concentration=8&successes=3&trials=5", "mode"),
    "gamma": ("mode=2&rate=1&count=10&units=6", "mode"),
    "normal": ("n=8&sample_mean=2", "mean"),
    "effect": ("mean=0&sd=3&estimate=2&se=1.5", "mean"),
    "ratio": ("median=1&log_sd=0.4&estimate=0.76&se=0.1", "median"),
    "precision": ("n=10&sum_squares=14", "shape"),
    "exponential": ("events=6&time=20", "shape"),
}
PINS = "pins=1:2:3;1:5:2;1:9:9;1:1.5:6;1:20:11"
FREEHAND = ",".join(f"{step / 50}:{random.uniform(0.5, 1) * step * (50 - step):.0f}" for step in range(51))
SEEN = "successes=3&trials=5&posterior=1"
OTHER_PRIORS = {  # each with a slider to drag
    "Drawn, 51 points": (f"drawn={FREEHAND}&{SEEN}", "successes"),
    "Discrete, 101 values": (f"points={','.join(f'{step / 100}:1' for step in range(101))}&{SEEN}", "successes"),
    "Student t": ("app=normal&prior=t:0:1:4&n=8&sample_mean=2&posterior=1", "prior.0.0"),
    "Logit-normal": (f"prior=logitnormal:0:1&{SEEN}", "prior.0.1"),
    "Lognormal": ("app=gamma&prior=lognormal:0:1&count=10&units=6&posterior=1", "prior.0.1"),
    "Half-t for an SD": (
        "app=precision&prior=halft:2:5&prior_scale=sd&scale=sd&ask=sd&n=10&sum_squares=25&posterior=1",
        "prior.0.0",
    ),
    "Truncated beta": (f"mode=0.2&concentration=8&truncate=0.1:0.8&{SEEN}", "mode"),
    "Beta mixed with a logit-normal": (f"mixture=1:2:9,1:logitnormal(1,0.5)&{SEEN}", "successes"),
    "Unknown SD": ("app=normal-gamma&n=8&sample_mean=2&sample_sd=1.5&posterior=1", "mean"),
}
ARMS = "mode=0.3&concentration=8&successes=9&trials=20&b_successes=4&b_trials=18&limit=20"
RATES = "mode=2&rate=1&count=10&units=6&b_count=5&b_units=7"
TWO_GROUPS = {  # each with a slider of the data and one of the prior
    **{f"Beta, {name}": (f"{ARMS}&contrast={name}", "successes", "mode") for name in ("difference", "ratio", "odds")},
    "Beta, robust control from studies": (f"{ARMS}&b_studies=23:107,12:44,19:51&b_robust=0.2", "successes", "mode"),
    "Gamma, ratio": (f"app=gamma&{RATES}&contrast=ratio", "count", "mode"),
    "Normal": ("app=normal&n=8&sample_mean=2&sigma=3&b_n=9&b_sample_mean=0", "sample_mean", "mean"),
}
VIEWS = {
    "Elicit, quantiles": ("view=elicit&lowest=0&highest=1&judged=0.25:0.05,0.5:0.3,0.75:0.9", "judged.1.1"),
    "Elicit, interval": ("view=elicit&method=interval&lowest=0&highest=1&lower=0.05", "upper"),
    "What if, tipping point": ("view=whatif", "mode"),
    "What if, predictions": ("view=whatif&question=predict", "mode"),
    "What if, prior strength": ("view=whatif&question=strength", "mode"),
    "What if, map": ("view=whatif&question=map", "threshold"),
    **{f"Plan, {name}": (f"view=plan&curve={name}", "threshold") for name in ("assurance", "critical", "power")},
    "Plan, width": ("view=plan&curve=width", "mode"),
}


class Probe:
    def __init__(self, page: Page, url: str, handle: str, track: str, chart: str, ready: str) -> None:
        self.page = page
        page.goto(url)
        page.wait_for_selector(ready)
        page.locator(track).scroll_into_view_if_needed()
        page.wait_for_timeout(300)
        area, grip = page.locator(track).bounding_box(), page.locator(handle).bounding_box()
        assert area and grip
        self.left, self.width, self.y = area["x"], area["width"], grip["y"] + grip["height"] / 2
        page.mouse.move(grip["x"] + grip["width"] / 2, self.y)
        page.mouse.down()
        page.wait_for_timeout(500)
        page.evaluate(WATCH, chart)

    def lag(self, moves: int) -> float:
        """The median, over single moves to places not chosen in advance."""
        lags = []
        self.page.mouse.move(self.left + self.width * 0.2, self.y)
        self.page.wait_for_timeout(900)
        for move in range(moves):
            self.page.evaluate("lags.length = 0")
            self.page.mouse.move(
                self.left + self.width * (random.uniform(0.4, 0.5) - move % 2 * 0.25), self.y + random.uniform(-9, 9)
            )
            self.page.wait_for_function("lags.length", polling=50)
            lags.append(self.page.evaluate("lags[0]"))
            self.page.wait_for_timeout(30)
        return median(lags)

    def redrawn_share(self) -> float:
        """Of the pointer moves in a three-second drag at 60 a second."""
        self.page.evaluate("moves = 0; redrawn.clear()")
        start = time.perf_counter()
        for move in range(180):
            self.page.mouse.move(self.left + self.width * (0.1 + 0.8 * abs(move % 90 - 45) / 45), self.y)
            time.sleep(max(start + (move + 1) / 60 - time.perf_counter(), 0))
        return self.page.evaluate("redrawn.size / moves")


def other_priors(probe: Callable[..., Probe], slow: float, quick: float) -> None:
    heading("Other priors", "Explore, against the plain page", "Slowest in What if", "In Plan, for 30", "For 300")
    for name, (query, key) in OTHER_PRIORS.items():
        lag = probe(query.replace("trials=5", "trials=10"), key).lag(20)
        cells = [f"{lag:.0f} ms ({lag / quick:.1f}×)"]
        for tab, size in (("What if", 30), ("Plan", 30), ("Plan", 300)):
            views = (view for title, (view, _) in VIEWS.items() if title.startswith(tab))
            handles = (
                (view, "mass" if "width" in view else "future" if "predict" in view else "certainty") for view in views
            )
            lag = max(probe(f"{query}&{view}&future={size}", handle).lag(7) for view, handle in handles)
            cells.append(f"{lag:.0f} ms ({slow / lag:.1f}× faster)")
        row(name, *cells)
    for name in ("Drawn, 51 points", "Discrete, 101 values"):
        lag = probe(OTHER_PRIORS[name][0], "").lag(30)
        row(f"{name}, on the chart", f"{lag:.0f} ms ({lag / quick:.1f}×)", "", "", "")


def two_groups(probe: Callable[..., Probe], slow: float, quick: float) -> None:
    heading("Two groups, in Explore", "Dragging the data", "Dragging the prior", "Against the plain page")
    for name, (query, data, prior) in TWO_GROUPS.items():
        lags = [probe(f"groups=2&{query}", key).lag(20) for key in (data, prior)]
        row(name, *(f"{lag:.0f} ms" for lag in lags), " and ".join(f"{lag / quick:.1f}×" for lag in lags))
    heading("Two groups' planned answer, at 300 a group", "Slider to chart", "Against the baseline")
    for name, (query, _, _) in TWO_GROUPS.items():
        lag = probe(f"groups=2&{query}&view=plan&future=300", "certainty").lag(6)
        row(name, f"{lag:.0f} ms", f"{slow / lag:.1f}× faster")
    heading("A prior from earlier studies", "Heterogeneity to chart", "Against the baseline")
    for count in (8, 80):
        sizes = [random.randint(20, 150) for _ in range(count)]
        for name in ("beta", "gamma", "normal"):
            studies = ",".join(f"{round(size * random.uniform(0.15, 0.4))}:{size}" for size in sizes)
            query = f"app={name}&view=elicit&source=studies&earlier={studies}" + "&sigma=30" * (name == "normal")
            lag = probe(query, "earlier_heterogeneity").lag(8)
            row(f"{name.capitalize()}, {count} studies", f"{lag:.0f} ms", f"{slow / lag:.1f}× faster")


def main() -> None:
    with sync_playwright() as playwright, app() as ours, baseline() as stock:
        browser = chromium.launch(playwright)
        page, stock_page = (browser.new_page(viewport={"width": 1366, "height": 768}) for _ in range(2))

        def probe(query: str, key: str, chart: str = "#chart") -> Probe:
            page.mouse.up()
            slider = f'[id="range-{key}"]' if key else "[data-pad]"
            return Probe(page, f"{ours.url}?{query}", slider, slider, chart, "body[data-idle]")

        theirs = Probe(stock_page, stock.url, ".irs-handle", ".irs-line", "#chart", "#chart img")
        plain = probe(FULL_BETA, "mode")
        loaded = page.evaluate("performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)")
        # In turns, so that both see the same machine, whose speed changes from one minute to the next.
        slow, quick = map(median, zip(*((theirs.lag(4), plain.lag(30)) for _ in range(7)), strict=True))
        slow_share, share = theirs.redrawn_share(), plain.redrawn_share()
        stock_page.close()
        heading("Beta page", "Baseline", "Prior Explorer", "Ratio")
        row("Slider move to new chart", f"{slow:.0f} ms", f"{quick:.1f} ms", f"{slow / quick:.0f}× faster")
        row("Pointer moves redrawn in a drag", f"{slow_share:.0%}", f"{share:.0%}", "")
        row("First load", "", f"{loaded / 1000:.0f} KB", "")
        row("Memory", f"{megabytes(stock):.0f} MB", f"{megabytes(ours):.0f} MB", "")

        heading("Five priors pinned", "Slider to chart", "Against the plain Beta page")
        for name, (query, key) in DATA.items():
            lag = probe(f"app={name}&{query}&posterior=1&{PINS}", key).lag(30)
            row(name.capitalize(), f"{lag:.1f} ms", f"{lag / quick:.2f}×")

        other_priors(probe, slow, quick)
        two_groups(probe, slow, quick)

        heading(
            "View (times faster than the baseline)",
            "Study of 30",
            "300",
            "100,000",
            "30, robust prior",
            "30, Precision",
        )
        for name, (query, key) in VIEWS.items():
            runs = [
                (f"{FULL_BETA}&{query}&{extra}", key)
                for extra in ("future=30", "future=300", "future=100000", "robust=0.2")
            ]
            runs.append((f"app=precision&{DATA['precision'][0]}&{query}", key.replace("mode", "shape")))
            lags = [probe(*run).lag(8) for run in runs]
            row(name, *(f"{lag:.0f} ms ({slow / lag:.1f}×)" for lag in lags))
        for name, lag in (
            ("Explore, highest density", probe(f"{FULL_BETA}&interval=hdi", "mode").lag(8)),
            ("Derivation", probe(f"{FULL_BETA}&view=derivation", "mode", "#blocks").lag(8)),
            ("Gibbs, 2,000 draws", probe("app=normal&view=gibbs&n=8&draws=2000", "mean").lag(8)),
        ):
            row(name, f"{lag:.0f} ms ({slow / lag:.1f}×)", "", "", "", "")


if __name__ == "__main__":
    main()
