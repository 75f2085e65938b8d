"""Student's t as a prior."""

from explorer.families.named.kind import (
    DEGREES_OF_FREEDOM,
    FITTED_DF,
    STRAIGHT_LINE,
    Named,
    Spelling,
    place_key,
    spread_key,
)
from explorer.stats.distributions.student import StudentT

T = Named(
    StudentT.tag,
    "Student t",
    (place_key("location", "Prior location"), spread_key("scale", "Prior scale"), DEGREES_OF_FREEDOM),
    StudentT,
    STRAIGHT_LINE,
    lambda centre, spread: (centre, spread, FITTED_DF),
    density=r"\frac{\Gamma(($df+1)/2)}{\Gamma($df/2)\cdot$scale\sqrt{$df\,\pi}}"
    r"\left(1+\frac{($x-$location)^2}{$df\cdot$scale^2}\right)^{-($df+1)/2}",
    spelling=Spelling(
        scipy="stats.t({2}, loc={0}, scale={1})",
        r=("t", "df = {2}"),
        pymc=("StudentT", "nu={2}, mu={0}, sigma={1}"),
        stan=("student_t", "{2}, {0}, {1}"),
        jags="dt({0}, 1 / {1}^2, {2})",
        logs={"r": "dt(({x} - {0}) / {1}, df = {2}, log = TRUE) - log({1})"},
    ),
    public_name="StudentT",
    about="Student's t distribution, moved to `location` and stretched by `scale`.",
)
