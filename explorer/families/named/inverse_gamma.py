"""The inverse-gamma prior, and that of its square root."""

import math

from explorer.base.keys import Number
from explorer.families.named.kind import LOG_LINE, Kind, Named, Spelling, Through
from explorer.stats.distributions.gamma import InverseGamma, RootInverseGamma

# They have a gamma prior's limits, since that is what they are to a precision.
_SHAPE = Number("shape", "Prior shape", 3, 1e-4, 1e10, slider=(0.1, 10, 0.1))
_SCALE = Number("scale", "Prior scale", 1, 1e-15, 1e15)

INVERSE_GAMMA = Named(
    InverseGamma.tag,
    "Inverse-gamma",
    (_SHAPE, _SCALE),
    InverseGamma,
    LOG_LINE,
    lambda centre, spread: (spread**-2, math.exp(centre) / spread**2),
    density=r"\frac{$scale^{$shape}}{\Gamma($shape)}\,$x^{-$shape-1}e^{-$scale/$x}",
    spelling=Spelling(
        scipy="stats.invgamma({0}, scale={1})",
        r=("gamma", "shape = {0}, rate = {1}"),
        pymc=("InverseGamma", "alpha={0}, beta={1}"),
        stan=("inv_gamma", "{0}, {1}"),
        jags="dgamma({0}, {1})",
        logs={"r": "dgamma(1 / ({x}), shape = {0}, rate = {1}, log = TRUE) - 2 * log(abs({x}))"},
        jags_through=Through("reciprocal", "1 / {}", "1 / {}", falls=True),
    ),
    public_name="InverseGamma",
    about="Its reciprocal is Gamma(shape, rate=scale).",
)
# This is how an SD has a conjugate prior. It is always turned into the precision's gamma, so no code has to spell it.
ROOT_INVERSE_GAMMA = Kind(
    RootInverseGamma.tag,
    "Root inverse-gamma",
    (_SHAPE, _SCALE),
    RootInverseGamma,
    LOG_LINE,
    lambda centre, spread: ((2 * spread) ** -2, math.exp(2 * centre) / (2 * spread) ** 2),
)
