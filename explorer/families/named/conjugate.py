"""The beta and gamma priors. Each app gives them its own limits."""

import math

from explorer.families.form import shape_key
from explorer.families.named.kind import LOG_LINE, LOGIT_LINE, Named, Spelling, spread_key
from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.gamma import Gamma

BETA = Named(
    Beta.tag,
    "Beta",
    (shape_key("alpha", "Prior alpha", 1), shape_key("beta", "Prior beta", 1)),
    Beta,
    LOGIT_LINE,
    lambda centre, spread: ((1 + math.exp(centre)) / spread**2, (1 + math.exp(-centre)) / spread**2),
    density=r"\frac{$x^{$alpha-1}(1-$x)^{$beta-1}}{\text{B}($alpha,$beta)}",
    spelling=Spelling(
        scipy="stats.beta({0}, {1})",
        r=("beta", "shape1 = {0}, shape2 = {1}"),
        pymc=("Beta", "alpha={0}, beta={1}"),
        stan=("beta", "{0}, {1}"),
        jags="dbeta({0}, {1})",
        log_kernel="({0} - 1) * {log}({x}) + ({1} - 1) * {log}(1 - {x})",
    ),
    public_name="Beta",
    about="A shape of 0 is improper.",
)
GAMMA = Named(
    Gamma.tag,
    "Gamma",
    (shape_key("shape", "Prior shape", 1), spread_key("rate", "Prior rate")),
    Gamma,
    LOG_LINE,
    lambda centre, spread: (spread**-2, math.exp(-centre) / spread**2),
    density=r"\frac{$rate^{$shape}}{\Gamma($shape)}\,$x^{$shape-1}e^{-$rate\,$x}",
    spelling=Spelling(
        scipy="stats.gamma({0}, scale=1 / {1})",
        r=("gamma", "shape = {0}, rate = {1}"),
        pymc=("Gamma", "alpha={0}, beta={1}"),
        stan=("gamma", "{0}, {1}"),
        jags="dgamma({0}, {1})",
        log_kernel="({0} - 1) * {log}({x}) - {1} * {x}",
        caution="SciPy takes a scale, 1 / rate; R, PyMC, Stan and JAGS take the rate.",
    ),
    public_name="Gamma",
    about="A shape or rate of 0 is improper.",
)
