"""The exported code that `python3 run.py verify` has run and found right: its cases, and a record for each tool."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from explorer.exports import export
from explorer.families.notation import written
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
    "effect": "estimate=1.8&se=1.3",
    "ratio": "estimate=0.6&se=0.35",
}


def _with_data(app, prior):
    return f"app={app}&{prior}&{_DATA[app]}"


_PRIORS = {
    "beta": "alpha=2.5&beta=4.2",
    "gamma": "shape=2.5&rate=1.6",
    "normal": "mean=-1.5&sd=2.2",
    "precision": "shape=3&rate=4",
    "exponential": "shape=1.8&rate=2.7",
    "effect": "mean=-1.5&sd=2.2",
    "ratio": "median=1.3&log_sd=0.45",
}
_ALONE = {app: f"app={app}&{prior}" for app, prior in _PRIORS.items()}
_UPDATED = [_with_data(app, prior) for app, prior in _PRIORS.items()]
_MIXED = {
    "beta": _with_data("beta", "alpha=12&beta=7&robust=0.2"),
    "gamma": _with_data("gamma", "shape=12&rate=3&robust=0.2"),
    "normal": _with_data("normal", "mixture=0.5:-1:1.5,0.3:2:0.8,0.2:4:2"),
    "precision": _with_data("precision", "mixture=0.3:9:4,0.7:3:5"),
    "exponential": _with_data("exponential", "shape=8&rate=12&robust=0.3"),
    "effect": _with_data("effect", "mean=-1.5&sd=0.8&robust=0.2&unit_se=5"),
    "ratio": _with_data("ratio", "median=1.3&log_sd=0.15&robust=0.2&unit_se=2"),
}
_IMPROPER = {
    "beta": _with_data("beta", "alpha=0&beta=0.5"),
    "gamma": _with_data("gamma", "shape=0.5&rate=0"),
    "normal": _with_data("normal", "flat=1"),
    "precision": _with_data("precision", "shape=0&rate=0"),
    "exponential": _with_data("exponential", "shape=0&rate=2.7"),
    "effect": _with_data("effect", "flat=1"),
    "ratio": _with_data("ratio", "flat=1"),
}
_MIXED_ALONE = "app=beta&mixture=0.3:3:9,0.7:8:4"
_ALL_CENSORED = "app=exponential&shape=1.8&rate=2.7&events=0&time=4.3"
PUBLISHED = {
    "effect": "app=effect&mean=0&sd=2.2&estimate=-1.8&ci=-4.1:0.5",
    "ratio": "app=ratio&median=1&log_sd=0.19133&estimate=0.76&ci=0.63:0.9",
}
_STUDIES = {
    "effect": "app=effect&studies=28:15,8:10&heterogeneity=10&estimate=-3&se=9",
    "ratio": _with_data("ratio", "studies=0.8:0.2,1.4:0.3&heterogeneity=0.25"),
}
_PROPER = [
    *_ALONE.values(),
    *_UPDATED,
    *_MIXED.values(),
    _MIXED_ALONE,
    _ALL_CENSORED,
    *PUBLISHED.values(),
    *_STUDIES.values(),
    _with_data("ratio", "mixture=0.7:0.1:0.2,0.3:-0.6:0.4"),
]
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
    f"{_MIXED['ratio']}&interval=hdi",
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
_ESTIMATES = {
    "t": _with_data("effect", "prior=t:-0.5:0.8:3"),
    "updated": _with_data("effect", "distribution=updated(t(-1,2,3),2.6,5,4)&unit_se=6"),
    "spike and slab": _with_data("effect", _SPIKE_AND_SLAB),
    "robust t": _with_data("effect", "prior=t:-0.5:0.4:5&robust=0.2&unit_se=5"),
    "mixed": _with_data("effect", "mixture=0.6:0:0.7,0.4:t(2.5,1.5,4)"),
    "drawn": _with_data("effect", "drawn=-3:0,-1:2,0.5:0.4,2:1,4:0"),
    "points": _with_data("effect", "points=-2:1,0:4,2.5:2"),
    "cut": "app=effect&mean=-1.5&sd=2.2&truncate=0:&estimate=1.8&ci=-0.7:4.3",
    "t ratio": _with_data("ratio", "prior=t:1.1:0.3:4&truncate=0:"),
    "drawn ratio": "app=ratio&drawn=0:0.5,0.8:2,1.2:1,2:0&estimate=0.76&ci=0.48:1.2",
    "points ratio": _with_data("ratio", "points=0.5:1,0.8:2,1:4,1.25:1"),
    "half-t ratio": _with_data("ratio", "prior=halft:0.8:4"),
    "cut ratio": _with_data("ratio", "median=1.3&log_sd=0.45&truncate=:0.9"),
    "cut flat ratio": _with_data("ratio", "flat=1&truncate=0.4:2.5"),
    "null ratio": _with_data("ratio", "distribution=mixture(0.4,points([0.5,1],[1,3]),0.6,lognormal(-0.2,0.5))"),
    "updated ratio": _with_data("ratio", "distribution=updated(halfnormal(2),1.4,5,0.9)"),
    # Within a mixture, the likelihood of the earlier estimate is written as a density of the ratio.
    "updated ratios": _with_data(
        "ratio", "distribution=mixture(2,updated(exponential(0.7),1.4,5,1.6),1,uniform(0.2,0.9))"
    ),
    "robust ratio": _with_data("ratio", "drawn=0.7:0,1.2:1,1.6:0&robust=0.2&unit_se=2"),
}


def _for(scale, prior):
    return _with_data("exponential" if scale == "lifetime" else "precision", f"prior_scale={scale}&{prior}")


# Priors that are stated for the SD, the variance or the lifetime.
RESCALED = {
    "half-normal": "app=precision&prior=halfnormal:1&prior_scale=sd&n=10&sum_squares=25&scale=sd",
    "half-Cauchy": _for("sd", "prior=halft:0.6:1"),
    "uniform": _for("sd", "prior=uniform:0:1.2"),
    "cut t": _for("sd", "prior=t:0.4:0.8:3&truncate=0:1.1"),
    "cut inverse-gamma": _for("sd", "prior=invgamma:3.5:2.4&truncate=0.7:"),
    "gapped": _for("sd", "drawn=0.3:0,0.6:1,0.8:0.5,0.8:0,0.9:0,0.9:2,1.6:1"),
    "variance": _for("variance", "prior=exponential:2.5"),
    "variance alone": "app=precision&prior_scale=variance&prior=gamma:6.5:3&scale=variance",
    "lifetime": _for("lifetime", "prior=gamma:4.5:3&scale=lifetime"),
    "exponential": _for("sd", "prior=exponential:1.6"),
    "uniform variance": _for("variance", "prior=uniform:0.3:1.4"),
    "half-t lifetime": _for("lifetime", "prior=halft:0.6:4"),
    "drawn lifetime": _for("lifetime", "drawn=0:0,0.5:2,0.9:0.7,2:0"),
    "points": _for("sd", "points=0.5:1,0.8:2,1.25:3"),
    # The app holds these as a lognormal or a gamma of the parameter itself.
    "lognormal": _for("sd", "prior=lognormal:0.2:0.3"),
    "cut lognormal": _for("lifetime", "prior=lognormal:0.2:0.6&truncate=:0.9"),
    "inverse-gamma": _for("variance", "prior=invgamma:3.5:2.4"),
    "cut inverse-gamma lifetime": _for("lifetime", "prior=invgamma:3.5:2.4&truncate=0.7:"),
    "mixed": _for("sd", "mixture=2:halfnormal(0.6),3:lognormal(0.2,0.3),1:halft(0.5,3)"),
    "mixed variances": _for("variance", "mixture=2:invgamma(6,2),3:invgamma(5,7)"),
    "apart": _for("sd", "mixture=2:uniform(0.4,0.7),3:truncated(lognormal(0.2,0.3),0.9,inf)"),
    "cut outside": _with_data("precision", "distribution=truncated(sd(halfnormal(0.7)),0.9,2.6)"),
    "updated": _with_data("precision", "distribution=updated(sd(exponential(1.6)),9.5,5,0)"),
    "with a value": _with_data("precision", "distribution=mixture(1,points([2],[1]),2,sd(halfnormal(1.7)))"),
    "robust": _for("sd", "prior=halfnormal:0.4&robust=0.2"),
    "cut mixture": _for("lifetime", "mixture=2:halfnormal(0.6),3:invgamma(6,7),1:uniform(0.5,0.9)&truncate=0.4:1.5"),
    "mixed scales": _with_data(
        "precision",
        "distribution=mixture(2,updated(sd(halft(0.6,3)),9.5,5,0),1,variance(logitnormal(0.4,0.8)),"
        "1,sd(drawn([0.4,0.7,1.5],[0,2,0])),1,variance(truncated(normal(0.5,0.4),0,inf)),1,sd(invgamma(6,4)))",
    ),
}
_FLAT_IN_SD = _for("sd", "shape=1&rate=0")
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
    f"{_ESTIMATES['half-t ratio']}&interval=hdi",
    f"{RESCALED['robust']}&scale=sd&interval=hdi",
    "app=precision&prior_scale=sd&prior=halfnormal:1.7&scale=sd",
]
_FOR_ANY_TOOL = [*_ANY.values(), *_POSITIVE.values(), *_ESTIMATES.values(), *RESCALED.values()]
ANY_PRIOR = [*_FOR_ANY_TOOL, _FLAT_IN_SD, _CUT_IMPROPER, _FAR_TAIL, *_ANY_INTERVALS]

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
    "lifetimes": f"{RESCALED['lifetime']}&groups=2&b_prior_scale=lifetime&b_prior=halfnormal:2&b_events=3&b_time=5"
    "&contrast=ratio",
    "one lifetime": f"{_UPDATED[4]}&groups=2&b_prior_scale=lifetime&b_mixture=1:halfnormal(2),2:uniform(0.5,3)"
    "&b_events=3&b_time=5",
    "reference": "app=normal-gamma&groups=2&flat=1&b_flat=1&n=36&sample_mean=1.173&sample_sd=0.2"
    "&b_n=32&b_sample_mean=1.013&b_sample_sd=0.24",
    "unknown SDs": f"{_JOINT['updated']}&groups=2&b_mean=0.5&b_mean_size=1.5&b_shape=6&b_rate=2.2"
    "&b_n=1&b_sample_mean=-0.4&threshold=0.6",
    "mixed unknown SDs": f"{_JOINT['mixed']}&groups=2&b_mixture=0.6:0.5:2:4:3,0.4:2:3:6:2&direction=below",
}

CASES = {
    "r": [*_PROPER, *_IMPROPER.values(), *_INTERVALS, *ANY_PRIOR, *UNKNOWN_SD],
    "jags": [*_PROPER, *_FOR_ANY_TOOL, *_JOINT.values()],  # it cannot express an improper prior
    "pymc": [
        *_PROPER,
        *_IMPROPER.values(),
        *_FOR_ANY_TOOL,
        _FLAT_IN_SD,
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
        *(PUBLISHED["ratio"], _IMPROPER["ratio"], _MIXED["ratio"], _STUDIES["effect"]),
        *(_ESTIMATES[name] for name in ("updated", "null ratio", "updated ratio", "updated ratios")),
        *(_ESTIMATES[name] for name in ("robust t", "cut", "drawn ratio", "points ratio")),
        *(RESCALED[name] for name in ("half-normal", "cut t", "gapped", "variance", "cut outside", "updated")),
        *(RESCALED[name] for name in ("with a value", "robust", "cut mixture", "mixed scales")),
        *(RESCALED[name] for name in ("lognormal", "inverse-gamma", "mixed", "apart")),
        _FLAT_IN_SD,
        *(_JOINT["updated"], _JOINT["one"], _JOINT["mixed"], *_JOINT_IMPROPER),
    ],
}
CASES["r"] += TWO_GROUPS.values()
CASES["jags"] += [query for name, query in TWO_GROUPS.items() if name not in ("flat", "reference")]
CASES["pymc"] += TWO_GROUPS.values()
CASES["stan"] += [
    TWO_GROUPS[name] for name in ("odds", "drawn", "ties", "lifetimes", "reference", "unknown SDs", "mixed unknown SDs")
]


def cases(tool, *, groups):
    return [query for query in CASES[tool] if (query in TWO_GROUPS.values()) == (groups == 2)]


def textbook(query):
    if query in UNKNOWN_SD:
        return JointTextbook(query)
    kind = AnyTextbook if query in ANY_PRIOR else Textbook
    is_fitted = query in _STUDIES.values() or query.startswith(RESCALED["robust"])
    return kind(_with_components(query) if is_fitted else query)


def _with_components(query):
    """Where the app finds a component by fitting, the textbook is told the mixture, and checks all that follows."""
    scenario, rows = link.parse(query), []
    for weight, part in scenario.group.prior.components:
        is_conjugate = scenario.model.is_conjugate(part)
        rows.append(f"{weight}:{':'.join(map(written, part.arguments)) if is_conjugate else written(part)}")
    stating = ("studies", "heterogeneity", "prior", "prior_scale", "robust")
    kept = {name: value for name, value in parse_qsl(query) if name not in stating}
    return urlencode(kept | {"mixture": ",".join(rows)})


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
