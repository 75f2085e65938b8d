"""The exported code that `python3 run.py verify` has run and found right: its cases, and a record for each tool."""

import re
from pathlib import Path

from explorer.exports import export
from explorer.scenario import link

RECORDS = Path(__file__).with_name("records")

# No datum is 1 or equal to another, so that a wrong operator or name changes the answer.
_DATA = {
    "beta": "successes=3&trials=11",
    "gamma": "count=7&units=3.4",
    "normal": "sample_mean=1.8&n=7&sigma=3",
    "precision": "sum_squares=4.6&n=7",
    "exponential": "events=6&time=4.3",
}


def _with_data(app, prior):
    return f"app={app}&{prior}&{_DATA[app]}"


_PRIORS = {
    "beta": "alpha=2.5&beta=4.2",
    "gamma": "shape=2.5&rate=1.6",
    "normal": "mean=-1.5&sd=2.2",
    "precision": "shape=3&rate=4",
    "exponential": "shape=1.8&rate=2.7",
}
_ALONE = {app: f"app={app}&{prior}" for app, prior in _PRIORS.items()}
_UPDATED = [_with_data(app, prior) for app, prior in _PRIORS.items()]
_MIXED = {
    "beta": _with_data("beta", "alpha=12&beta=7&robust=0.2"),
    "gamma": _with_data("gamma", "shape=12&rate=3&robust=0.2"),
    "normal": _with_data("normal", "mixture=0.5:-1:1.5,0.3:2:0.8,0.2:4:2"),
    "precision": _with_data("precision", "mixture=0.3:9:4,0.7:3:5"),
    "exponential": _with_data("exponential", "shape=8&rate=12&robust=0.3"),
}
_IMPROPER = {
    "beta": _with_data("beta", "alpha=0&beta=0.5"),
    "gamma": _with_data("gamma", "shape=0.5&rate=0"),
    "normal": _with_data("normal", "flat=1"),
    "precision": _with_data("precision", "shape=0&rate=0"),
    "exponential": _with_data("exponential", "shape=0&rate=2.7"),
}
_MIXED_ALONE = "app=beta&mixture=0.3:3:9,0.7:8:4"
_ALL_CENSORED = "app=exponential&shape=1.8&rate=2.7&events=0&time=4.3"
_PROPER = [*_ALONE.values(), *_UPDATED, *_MIXED.values(), _MIXED_ALONE, _ALL_CENSORED]
_SCALES = {"beta": ("logit", "odds"), "gamma": ("log",), "precision": ("variance", "sd"), "exponential": ("log",)}
_INTERVALS = [
    *(
        _with_data(app, f"{_PRIORS[app]}&scale={scale}&interval={interval}&mass=0.9")
        for app, scales in _SCALES.items()
        for scale in scales
        for interval in ("equal", "hdi")
    ),
    *(f"{query}&interval=hdi" for query in _UPDATED),
    _with_data("precision", "shape=3&rate=4&robust=0.3&scale=log&interval=hdi"),
    # Highest-density regions in two pieces, and at the ends of the range.
    "app=normal&mixture=0.4:-3:1,0.6:4:0.5&interval=hdi&mass=0.8",
    "app=beta&alpha=0.6&beta=0.8&interval=hdi&mass=0.8",
    "app=gamma&shape=0.6&rate=2&interval=hdi",
]
CASES = {
    "r": [*_PROPER, *_IMPROPER.values(), *_INTERVALS],
    "jags": _PROPER,  # it cannot express an improper prior
    "pymc": [*_PROPER, *_IMPROPER.values()],
    # Each is a compilation, so beyond the likelihoods one app stands for all that share its kind of prior.
    "stan": [
        *_UPDATED,
        *(_MIXED_ALONE, _ALONE["gamma"], _ALONE["normal"]),
        *(_MIXED["precision"], _MIXED["normal"]),
        *(_IMPROPER["beta"], _IMPROPER["exponential"], _IMPROPER["normal"]),
    ],
}


def exported(tool, query):
    return export(link.parse(query), tool).decode()


def recorded(tool):
    """The verified code, by query."""
    path = RECORDS / f"{tool}.txt"
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    _, *pieces = re.split(r"^==== (.*)\n", text, flags=re.MULTILINE)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def record(tool, query, code):
    """Cases that are no longer listed are dropped."""
    codes = recorded(tool) | {query: code}
    text = "Written by `python3 run.py verify` as each case passes. Do not edit.\n"
    text += "".join(f"==== {case}\n{codes[case]}" for case in CASES[tool] if case in codes)
    (RECORDS / f"{tool}.txt").write_text(text, encoding="utf-8", newline="\n")
