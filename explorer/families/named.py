"""The distributions that can be named as a prior in any app whose range allows it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from explorer.base.keys import Number
from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.drawn import Uniform
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.distributions.half_normal import HalfNormal
from explorer.stats.distributions.logit_normal import LogitNormal
from explorer.stats.distributions.lognormal import LogNormal
from explorer.stats.distributions.normal import Normal
from explorer.stats.distributions.student import StudentT
from explorer.stats.numerics.whole_line import WholeLine

_STRAIGHT = WholeLine(-math.inf, math.inf, straight=True)
_LOG, _LOGIT = WholeLine(0, math.inf), WholeLine(0, 1)
FITTED_DF = 3.0


@dataclass(frozen=True, eq=False)
class Named:
    """`placed` gives the parameters that put it about at a centre and spread, measured along its `line`."""

    tag: str
    label: str
    parameters: tuple[Number, ...]
    build: Callable[..., Distribution]
    line: WholeLine
    placed: Callable[[float, float], tuple[float, ...]]
    density: str = ""  # LaTeX, in $x and the parameters' names

    def permits(self, values: tuple[float, ...]) -> bool:
        return all(key.permits(value) for key, value in zip(self.parameters, values, strict=True))


def _place(name: str, label: str, default: float = 0) -> Number:
    return Number(name, label, default, -1e15, 1e15)


def _spread(name: str, label: str) -> Number:
    return Number(name, label, 1, 1e-15, 1e15)


def _of_transformed(label: str, most_mu: float, most_sigma: float) -> tuple[Number, Number]:
    return (
        Number("mu", f"Mean of the {label}", 0, -most_mu, most_mu, slider=(-5, 5, 0.05)),
        Number("sigma", f"SD of the {label}", 1, 1e-6, most_sigma, slider=(0.02, 3, 0.02)),
    )


_BELL = r"\exp\left(-\frac{(%s-$mu)^2}{2\cdot$sigma^2}\right)"
_ROOT = r"\sqrt{2\pi}"

T = Named(
    StudentT.tag,
    "Student t",
    (
        _place("location", "Prior location"),
        _spread("scale", "Prior scale"),
        Number("df", "Degrees of freedom", FITTED_DF, 0.5, 1e6, slider=(1, 30, 0.5)),
    ),
    StudentT,
    _STRAIGHT,
    lambda centre, spread: (centre, spread, FITTED_DF),
    r"\frac{\Gamma(($df+1)/2)}{\Gamma($df/2)\cdot$scale\sqrt{$df\,\pi}}"
    r"\left(1+\frac{($x-$location)^2}{$df\cdot$scale^2}\right)^{-($df+1)/2}",
)
NORMAL = Named(
    Normal.tag,
    "Normal",
    (_place("mean", "Prior mean"), _spread("sd", "Prior SD")),
    Normal,
    _STRAIGHT,
    lambda centre, spread: (centre, spread),
    rf"\frac{{1}}{{$sd{_ROOT}}}\exp\left(-\frac{{($x-$mean)^2}}{{2\cdot$sd^2}}\right)",
)
LOGNORMAL = Named(
    LogNormal.tag,
    "Lognormal",
    _of_transformed("log", 35, 15),
    LogNormal,
    _LOG,
    lambda centre, spread: (centre, spread),
    rf"\frac{{1}}{{$sigma\,$x{_ROOT}}}" + _BELL % r"\log\,$x",
)
LOGIT_NORMAL = Named(
    LogitNormal.tag,
    "Logit-normal",
    _of_transformed("logit", 25, 1000),
    LogitNormal,
    _LOGIT,
    lambda centre, spread: (centre, spread),
    rf"\frac{{1}}{{$sigma\,$x(1-$x){_ROOT}}}" + _BELL % r"\text{logit}\,$x",
)
HALF_NORMAL = Named(
    HalfNormal.tag,
    "Half-normal",
    (_spread("sd", "SD of the whole normal"),),
    HalfNormal,
    _LOG,
    lambda centre, spread: (math.exp(centre + 0.6),),
    rf"\frac{{2}}{{$sd{_ROOT}}}\exp\left(-\frac{{$x^2}}{{2\cdot$sd^2}}\right)",
)
UNIFORM = Named(
    Uniform.tag,
    "Uniform",
    (_place("low", "Lowest value"), _place("high", "Highest value", 1)),
    Uniform.of,
    _STRAIGHT,
    lambda centre, spread: (centre - 1.5 * spread, centre + 1.5 * spread),
    r"\frac{1}{$high-$low}",
)
NAMED = (T, NORMAL, LOGNORMAL, LOGIT_NORMAL, HALF_NORMAL, UNIFORM)


def _beta_shapes(centre: float, spread: float) -> tuple[float, float]:
    return (1 + math.exp(centre)) / spread**2, (1 + math.exp(-centre)) / spread**2


def _shape_and_rate(centre: float, spread: float) -> tuple[float, float]:
    return spread**-2, math.exp(-centre) / spread**2


def conjugate(tag: str, parameters: tuple[Number, ...]) -> Named:
    """An app's own kind, within the app's limits. It is named only in order to be truncated, or fitted so."""
    return {
        Beta.tag: Named(tag, "Beta", parameters, Beta, _LOGIT, _beta_shapes),
        Gamma.tag: Named(tag, "Gamma", parameters, Gamma, _LOG, _shape_and_rate),
        Normal.tag: NORMAL,
    }[tag]
