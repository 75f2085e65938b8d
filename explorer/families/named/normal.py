"""The normal prior, and those that are normal after a transformation."""

import math

from explorer.base.keys import Number
from explorer.families.named.kind import (
    LOG_LINE,
    LOGIT_LINE,
    STRAIGHT_LINE,
    Named,
    Spelling,
    Through,
    place_key,
    spread_key,
)
from explorer.stats.distributions.half_normal import HalfNormal
from explorer.stats.distributions.logit_normal import LogitNormal
from explorer.stats.distributions.lognormal import LogNormal
from explorer.stats.distributions.normal import Normal

_BELL = r"\exp\left(-\frac{(%s-$mu)^2}{2\cdot$sigma^2}\right)"
_ROOT = r"\sqrt{2\pi}"


def _keys_of_transformed(label: str, most_mu: float, most_sigma: float) -> tuple[Number, Number]:
    return (
        Number("mu", f"Mean of the {label}", 0, -most_mu, most_mu, slider=(-5, 5, 0.05)),
        Number("sigma", f"SD of the {label}", 1, 1e-6, most_sigma, slider=(0.02, 3, 0.02)),
    )


NORMAL = Named(
    Normal.tag,
    "Normal",
    (place_key("mean", "Prior mean"), spread_key("sd", "Prior SD")),
    Normal,
    STRAIGHT_LINE,
    lambda centre, spread: (centre, spread),
    density=rf"\frac{{1}}{{$sd{_ROOT}}}\exp\left(-\frac{{($x-$mean)^2}}{{2\cdot$sd^2}}\right)",
    spelling=Spelling(
        scipy="stats.norm({0}, {1})",
        r=("norm", "mean = {0}, sd = {1}"),
        pymc=("Normal", "mu={0}, sigma={1}"),
        stan=("normal", "{0}, {1}"),
        jags="dnorm({0}, 1 / {1}^2)",
        caution="JAGS takes a precision, 1 / SD^2; SciPy, R, PyMC and Stan take the SD.",
    ),
    public_name="Normal",
    about="An infinite SD is the flat, improper limit.",
)
LOGNORMAL = Named(
    LogNormal.tag,
    "Lognormal",
    _keys_of_transformed("log", 35, 15),
    LogNormal,
    LOG_LINE,
    lambda centre, spread: (centre, spread),
    density=rf"\frac{{1}}{{$sigma\,$x{_ROOT}}}" + _BELL % r"\log\,$x",
    spelling=Spelling(
        scipy="stats.lognorm({1}, scale=np.exp({0}))",
        r=("lnorm", "meanlog = {0}, sdlog = {1}"),
        pymc=("LogNormal", "mu={0}, sigma={1}"),
        stan=("lognormal", "{0}, {1}"),
        jags="dlnorm({0}, 1 / {1}^2)",
        log_kernel="-{log}({x})",
        caution="A lognormal is given by the mean and SD of the logarithm. In place of that SD, JAGS takes 1 / SD^2.",
    ),
    public_name="LogNormal",
    about="Its logarithm is Normal(mu, sigma).",
)
LOGIT_NORMAL = Named(
    LogitNormal.tag,
    "Logit-normal",
    _keys_of_transformed("logit", 25, 1000),
    LogitNormal,
    LOGIT_LINE,
    lambda centre, spread: (centre, spread),
    density=rf"\frac{{1}}{{$sigma\,$x(1-$x){_ROOT}}}" + _BELL % r"\text{logit}\,$x",
    # Only PyMC has it. The others are given the distribution of the logit.
    spelling=Spelling(
        scipy="stats.norm({0}, {1})",
        r=("norm", "mean = {0}, sd = {1}"),
        pymc=("LogitNormal", "mu={0}, sigma={1}"),
        stan=("normal", "{0}, {1}"),
        jags="dnorm({0}, 1 / {1}^2)",
        logs={
            "scipy": "stats.norm({0}, {1}).logpdf(special.logit({x})) - np.log({x} * (1 - {x}))",
            "r": "dnorm(qlogis({x}), mean = {0}, sd = {1}, log = TRUE) - log({x} * (1 - {x}))",
            "stan": "normal_lpdf(logit({x}) | {0}, {1}) - log({x} * (1 - {x}))",
        },
        jags_through=Through("log_odds", "logit({})", "ilogit({})", falls=False),
    ),
    public_name="LogitNormal",
    about="Its logit is Normal(mu, sigma).",
)
HALF_NORMAL = Named(
    HalfNormal.tag,
    "Half-normal",
    (spread_key("sd", "SD of the whole normal"),),
    HalfNormal,
    LOG_LINE,
    lambda centre, spread: (math.exp(centre + 0.6),),
    density=rf"\frac{{2}}{{$sd{_ROOT}}}\exp\left(-\frac{{$x^2}}{{2\cdot$sd^2}}\right)",
    spelling=Spelling(
        scipy="stats.halfnorm(scale={0})",
        r=("norm", "sd = {0}"),
        pymc=("HalfNormal", "sigma={0}"),
        stan=("normal", "0, {0}"),
        jags="dnorm(0, 1 / {0}^2)",
        logs={"r": "log(2) + dnorm({x}, sd = {0}, log = TRUE)", "stan": "log(2) + normal_lpdf({x} | 0, {0})"},
        is_half=True,
    ),
    public_name="HalfNormal",
    about="The size of a Normal(0, sd). That argument is kept as `scale`, since `sd` is the half's own, smaller SD.",
)
