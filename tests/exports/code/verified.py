"""The exported code that `python3 run.py verify` has run and found right: its cases, and a record for each tool."""

import re
from functools import cache
from pathlib import Path

from explorer.exports import export
from explorer.scenario import link
from tests.exports.code.comments import without_comments
from tests.textbook import AnyTextbook, JointTextbook, Textbook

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
_SCALES = {
    "beta": ("logit", "odds"),
    "gamma": ("log",),
    "precision": ("variance", "sd"),
    "exponential": ("log", "lifetime"),
}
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

_GAPPED = "drawn=0.05:0,0.2:1,0.3:0.5,0.3:0,0.4:0,0.4:2,0.9:1"
_SPIKE_AND_SLAB = "distribution=mixture(0.3,points([0],[1]),0.7,t(1,2,3))"
_ANY = {
    "triangle": _with_data("beta", "drawn=0:0,0.6:1,1:0"),
    "one line": _with_data("beta", "drawn=0.1:2,0.9:0.5"),
    "gapped": _with_data("beta", _GAPPED),
    "step": _with_data("gamma", "drawn=0:1,2:1,2:3,5:0.5&truncate=0.8:4"),
    "drawn alone": "app=normal&drawn=-3:0,-1:2,0.5:0.4,2:1,4:0",
    "points": _with_data("beta", "points=0:0.2,0.2:0.1,0.35:0,0.5:0.25,0.8:0.65,1:0.1"),
    "points at 0": "app=gamma&points=0:0.2,0.3:0.5,0.9:0.3&count=0&units=3.4",
    "precise points": _with_data("precision", "points=0:3,0.5:1,1.5:2,3:1&truncate=:2"),
    "one point left": _with_data("beta", "points=0:1,0.3:1"),
    "points alone": "app=normal&points=-2:1,0.5:2,3:4",
    "t": "app=normal&prior=t:100:6.85:2&sample_mean=118&n=4&sigma=15",
    "cut t": _with_data("gamma", "prior=t:1.5:0.8:4&truncate=0:"),
    "half-t": _with_data("precision", "prior=t:0:2.5:3&truncate=0:"),
    "cut normal": _with_data("beta", "prior=normal:0.6:0.2&truncate=0.1:0.7"),
    "lognormal": _with_data("exponential", "prior=lognormal:-0.4:0.6"),
    "logit-normal": _with_data("beta", "prior=logitnormal:0.7:0.6"),
    "cut logit-normal": _with_data("beta", "prior=logitnormal:0.7:0.6&truncate=:0.55"),
    "half-normal": _with_data("precision", "prior=halfnormal:1.7"),
    "cut half-normal": _with_data("normal", "prior=halfnormal:1.7&truncate=:2"),
    "uniform": _with_data("normal", "prior=uniform:-1.5:2.2"),
    "cut beta": _with_data("beta", "alpha=2.5&beta=4.2&truncate=0.5:1"),
    "cut gamma alone": "app=gamma&shape=2.5&rate=1.6&truncate=:2",
    "cut Haldane": _with_data("beta", "alpha=0&beta=0&truncate=0.2:0.9"),
    "cut flat": _with_data("normal", "flat=1&truncate=0.5:4"),
    "mixed": _with_data("beta", "mixture=1:2:9,1:logitnormal(1,0.5)"),
    "cut mixture": _with_data("gamma", "mixture=0.4:12:9,0.6:9:3&truncate=1.2:3.5"),
    "robust": _with_data("exponential", "prior=lognormal:-0.9:0.3&robust=0.2"),
    "robust drawn": _with_data("beta", f"{_GAPPED}&robust=0.2"),
    "nested": _with_data(
        "normal",
        "distribution=mixture(2,mixture(1,lognormal(0,0.5),3,uniform(1,4)),1,halfnormal(2),2,normal(-1,1.5),"
        "1,logitnormal(0.4,0.8))",
    ),
    "apart": _with_data("normal", "distribution=mixture(1,truncated(t(0,2,3),-inf,0.5),2,uniform(2,3.5))"),
    "spike and slab": _with_data("normal", _SPIKE_AND_SLAB),
    "robust points": _with_data("beta", "points=0.2:0.1,0.5:0.25,0.8:0.65&robust=0.2"),
    "updated": _with_data("normal", "distribution=updated(updated(t(-1,2,3),2.6,5,4),0.7,3,2)"),
    "updated drawn": _with_data("precision", "distribution=updated(drawn([0,1,4],[0,1,0]),9.5,5,0)"),
    "updated mixture": _with_data(
        "exponential", "distribution=updated(mixture(1,lognormal(0,0.3),2,halfnormal(3)),2.5,8,0)&robust=0.2"
    ),
    "narrow": "app=beta&prior=logitnormal:0.7:0.6&successes=21000&trials=60000",
}
# Priors for a positive value. JAGS is given the inverse-gamma's reciprocal, which swaps its limits.
_POSITIVE = {
    "exponential": _with_data("gamma", "prior=exponential:0.7"),
    "cut exponential": _with_data("beta", "prior=exponential:2.5&truncate=0.2:0.9"),
    "inverse-gamma": _with_data("precision", "prior=invgamma:3.5:2.4"),
    "inverse-gamma below": _with_data("gamma", "prior=invgamma:3.5:2.4&truncate=0:1.6"),
    "inverse-gamma above": _with_data("normal", "prior=invgamma:3.5:2.4&truncate=1.3:"),
    "inverse-gamma between": _with_data("exponential", "prior=invgamma:3.5:2.4&truncate=0.8:1.7"),
    "half-t": _with_data("normal", "prior=halft:1.7:4"),
    "half-t alone": "app=gamma&prior=halft:1.7:6",
    "cut half-t": _with_data("gamma", "prior=halft:1.7:4&truncate=1.2:2.6"),
    "half-Cauchy": _with_data("precision", "prior=halft:0.6:1"),
    "cut half-Cauchy": _with_data("beta", "prior=halft:0.3:1&truncate=:0.6"),
    "mixed": _with_data("gamma", "mixture=2:exponential(2.5),3:invgamma(6,19),4:halft(0.6,1)"),
    "mixed with negatives": _with_data(
        "normal", "mixture=2:exponential(2.5),3:invgamma(6,19),4:halft(0.6,3),3:normal(-1,1.5)"
    ),
    "cut mixture": _with_data("gamma", "mixture=2:exponential(2.5),3:invgamma(6,19),4:halft(0.6,1)&truncate=0.9:3.5"),
}
# JAGS can express neither.
_CUT_IMPROPER = _with_data("gamma", "shape=0.5&rate=0&truncate=1.5:")
_FAR_TAIL = _with_data("normal", "mean=-1.5&sd=2.2&truncate=25:")
_ANY_INTERVALS = [
    *(f"{_ANY[name]}&interval=hdi&mass=0.9" for name in ("gapped", "points", "cut beta", "spike and slab", "nested")),
    f"{_ANY['robust points']}&interval=hdi&mass=0.5",
    f"{_ANY['mixed']}&scale=logit&interval=hdi",
    f"{_ANY['triangle']}&scale=odds",
    f"{_ANY['points']}&scale=logit",
    f"{_ANY['step']}&scale=log&interval=hdi",
    f"{_ANY['half-normal']}&scale=sd&interval=hdi",
    f"{_ANY['precise points']}&scale=variance&interval=hdi&mass=0.7",
    f"{_ANY['lognormal']}&scale=lifetime&mass=0.99",
    "app=normal&prior=t:100:6.85:2&sample_mean=11800&n=400000&sigma=15",
    "app=normal&prior=t:100:6.85:1.5",
    "app=gamma&prior=lognormal:1:2.5",
    "app=beta&alpha=0.5&beta=0.5&truncate=0.3:",
    "app=beta&distribution=logpoints([0.2,0.5,0.8],[-800,-2,0])&successes=100&trials=2000",
]
ANY_PRIOR = [*_ANY.values(), *_POSITIVE.values(), _CUT_IMPROPER, _FAR_TAIL, *_ANY_INTERVALS]

_SAMPLE = "n=7&sample_mean=1.8&sample_sd=2.3"
_NORMAL_GAMMA = "app=normal-gamma&mean=-1.5&mean_size=2.5&shape=3.2&rate=4.4"
_JOINT = {
    "updated": f"{_NORMAL_GAMMA}&{_SAMPLE}",
    "alone": _NORMAL_GAMMA,
    "one": f"{_NORMAL_GAMMA}&n=1&sample_mean=1.8",
    "mixed": f"app=normal-gamma&mixture=0.3:-1.5:2.5:3.2:4.4,0.7:3:0.6:5:9&{_SAMPLE}",
}
_JOINT_IMPROPER = [
    f"app=normal-gamma&flat=1&{_SAMPLE}",
    f"app=normal-gamma&mean=-1.5&mean_size=2.5&shape=0&rate=4.4&{_SAMPLE}",
]
UNKNOWN_SD = [
    *_JOINT.values(),
    *_JOINT_IMPROPER,
    f"{_JOINT['updated']}&interval=hdi&mass=0.9",
    "app=normal-gamma&mixture=0.4:-4:3:6:4,0.6:3:5:5:9&interval=hdi&mass=0.8",
]

# Between them: every app, contrast and direction, each way of writing a group, and names that look like code.
TWO_GROUPS = {
    "odds": f"{_UPDATED[0]}&groups=2&b_alpha=1.5&b_beta=6&b_successes=2&b_trials=17&contrast=odds&threshold=1.5"
    "&mass=0.9&group_name=%22)%0Aquit(3)%20*/%20%5C&b_group_name=coding:%20x%20%C3%A9%7D%20theta",
    "ratio": f"{_MIXED['gamma']}&groups=2&b_prior=lognormal:1:0.4&contrast=ratio&direction=below",
    "flat": f"{_IMPROPER['normal']}&groups=2&b_mean=0.5&b_sd=1.5&b_sample_mean=0.4&b_n=12&threshold=-0.4",
    "earlier": f"{_ANY['updated mixture']}&groups=2&b_distribution=updated(halfnormal(2),3.5,4,0)&b_events=2&b_time=3"
    "&threshold=0.5",
    "drawn": f"{_ANY['gapped']}&groups=2&b_drawn=0:0,0.2:1,0.2:2,0.7:0&b_successes=2&b_trials=9&contrast=ratio",
    "ties": f"{_ANY['robust points']}&groups=2&b_points=0.2:3,0.5:1&b_successes=2&b_trials=7&threshold=0.3",
    "reference": "app=normal-gamma&groups=2&flat=1&b_flat=1&n=36&sample_mean=1.173&sample_sd=0.2"
    "&b_n=32&b_sample_mean=1.013&b_sample_sd=0.24",
    "unknown SDs": f"{_JOINT['updated']}&groups=2&b_mean=0.5&b_mean_size=1.5&b_shape=6&b_rate=2.2"
    "&b_n=1&b_sample_mean=-0.4&threshold=0.6",
    "mixed unknown SDs": f"{_JOINT['mixed']}&groups=2&b_mixture=0.6:0.5:2:4:3,0.4:2:3:6:2&direction=below",
}

CASES = {
    "r": [*_PROPER, *_IMPROPER.values(), *_INTERVALS, *ANY_PRIOR, *UNKNOWN_SD],
    "jags": [*_PROPER, *_ANY.values(), *_POSITIVE.values(), *_JOINT.values()],  # it cannot express an improper prior
    "pymc": [
        *_PROPER,
        *_IMPROPER.values(),
        *_ANY.values(),
        *_POSITIVE.values(),
        _CUT_IMPROPER,
        _FAR_TAIL,
        *_JOINT.values(),
        *_JOINT_IMPROPER,
    ],
    # Each is a compilation, so beyond the likelihoods one app stands for all that share its kind of prior.
    "stan": [
        *_UPDATED,
        *(_MIXED_ALONE, _ALONE["gamma"], _ALONE["normal"]),
        *(_MIXED["precision"], _MIXED["normal"]),
        *(_IMPROPER["beta"], _IMPROPER["exponential"], _IMPROPER["normal"]),
        *(_ANY[name] for name in ("gapped", "points", "precise points", "points at 0", "cut t", "cut logit-normal")),
        *(_ANY[name] for name in ("half-normal", "cut Haldane", "nested", "apart", "spike and slab", "robust drawn")),
        *(_ANY["updated"], _ANY["updated mixture"]),
        *(_POSITIVE[name] for name in ("exponential", "cut exponential", "inverse-gamma", "inverse-gamma above")),
        *(_POSITIVE[name] for name in ("half-t", "cut half-t", "half-Cauchy", "mixed with negatives", "cut mixture")),
        *(_JOINT["updated"], _JOINT["one"], _JOINT["mixed"], *_JOINT_IMPROPER),
    ],
}
CASES["r"] += TWO_GROUPS.values()
CASES["jags"] += [query for name, query in TWO_GROUPS.items() if name not in ("flat", "reference")]
CASES["pymc"] += TWO_GROUPS.values()
CASES["stan"] += [
    TWO_GROUPS[name] for name in ("odds", "drawn", "ties", "reference", "unknown SDs", "mixed unknown SDs")
]


def cases(tool, *, groups):
    return [query for query in CASES[tool] if (query in TWO_GROUPS.values()) == (groups == 2)]


def textbook(query):
    return (JointTextbook if query in UNKNOWN_SD else AnyTextbook if query in ANY_PRIOR else Textbook)(query)


def exported(tool, query):
    return export(link.parse(query), tool).decode()


def recorded(tool):
    """The verified code, by query."""
    path = RECORDS / f"{tool}.txt"
    return _by_query(path.read_text(encoding="utf-8") if path.exists() else "")


@cache
def _by_query(text):
    _, *pieces = re.split(r"^==== (.*)\n", text, flags=re.MULTILINE)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def is_verified(tool, query, code):
    """Whether this is the recorded code, comments aside."""
    verified = recorded(tool).get(query)
    if verified is None:
        return False
    return code == verified or without_comments(tool, code) == without_comments(tool, verified)


def record(tool, query, code):
    """Cases that are no longer listed are dropped."""
    codes = recorded(tool) | {query: code}
    text = "Written by `python3 run.py verify` as each case passes. Do not edit.\n"
    text += "".join(f"==== {case}\n{codes[case]}" for case in CASES[tool] if case in codes)
    (RECORDS / f"{tool}.txt").write_text(text, encoding="utf-8", newline="\n")
