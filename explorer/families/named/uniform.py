"""The uniform prior."""

from explorer.families.named.kind import STRAIGHT_LINE, Named, Spelling, place_key
from explorer.stats.distributions.drawn import Uniform

UNIFORM = Named(
    Uniform.tag,
    "Uniform",
    (place_key("low", "Lowest value"), place_key("high", "Highest value", 1)),
    Uniform.of,
    STRAIGHT_LINE,
    lambda centre, spread: (centre - 1.5 * spread, centre + 1.5 * spread),
    density=r"\frac{1}{$high-$low}",
    spelling=Spelling(
        scipy="stats.uniform({0}, {1} - {0})",
        r=("unif", "min = {0}, max = {1}"),
        pymc=("Uniform", "lower={0}, upper={1}"),
        stan=("uniform", "{0}, {1}"),
        jags="dunif({0}, {1})",
    ),
    public_name="Uniform",
    about="Every value from `low` to `high` is equally likely.",
)
