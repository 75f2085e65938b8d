"""A difference, such as a treatment effect, from a published estimate: a normal likelihood and a normal prior."""

import math

from explorer.base.keys import NOT_GIVEN, Number
from explorer.families.earlier import EarlierEstimates
from explorer.families.estimate_keys import EstimateKeys, interval_key
from explorer.families.family import Code, Family, Formulas, Words
from explorer.families.normal import FLAT, NORMAL
from explorer.families.priors import Priors
from explorer.stats.distributions.normal import Normal
from explorer.stats.meta_analysis import IDENTITY_LINK
from explorer.stats.scales import natural

_SAMPLING = r"\frac{1}{$se\sqrt{2\pi}}\exp\left(-\frac{($estimate-\delta)^2}{2\cdot$se^2}\right)"
_MARGINAL = r"\frac{1}{\sqrt{2\pi($sd^2+$se^2)}}\exp\left(-\frac{($estimate-$mean)^2}{2($sd^2+$se^2)}\right)"
_PRIOR = r"\frac{1}{$sd\sqrt{2\pi}}\exp\left(-\frac{(\delta-$mean)^2}{2\cdot$sd^2}\right)"
_POSTERIOR = _PRIOR.replace("$", "$new_")

_ESTIMATE = Number("estimate", "Estimate", NOT_GIVEN, -1e15, 1e15, slider=(-10, 10, 0.1))
_DATA = EstimateKeys(
    "estimates",
    None,
    _ESTIMATE,
    Number("se", "Standard error", NOT_GIVEN, 1e-15, 1e15, slider=(0.1, 10, 0.1)),
    known_sd=Number("unit_se", "SE from one participant", NOT_GIVEN, 1e-15, 1e15, slider=(0.1, 10, 0.1)),
    interval=interval_key(_ESTIMATE),
    is_ratio=False,
)

EFFECT = Family(
    name="effect",
    title="Effect or ratio",
    model=NORMAL.model,
    priors=Priors(
        NORMAL.model,
        _DATA,
        NORMAL.priors.parameters,
        NORMAL.priors.offered_forms,
        presets={name: NORMAL.priors.presets[name] for name in ("uniform", "weak")},
        example=Normal(mean=0.5, sd=1.5),
        earlier=EarlierEstimates(_DATA, IDENTITY_LINK, 0.5, (0, math.inf)),
    ),
    data=_DATA,
    scales=(natural("Difference", FLAT),),
    words=Words(
        parameter="difference",
        symbol="δ",
        results="estimate",
        sizes="participants",
        observation="Estimate",
        sample_size="the square of (the SE from one participant / the prior SD)",
        likelihood="normal, with the estimate's standard error taken as known",
        notes=(
            "The data are one published estimate. Its likelihood is taken as normal, with the standard error known.",
            "Precisions (1 / variance) add, and the posterior mean is weighted by them.",
        ),
        result_is_amount=True,
        within="from",
    ),
    formulas=Formulas(
        symbols={"mean": "m", "sd": "s", "estimate": "y", "se": r"\text{SE}"},
        likelihood=_SAMPLING,
        prior=_PRIOR,
        product=_MARGINAL + r"\cdot" + _POSTERIOR,
        marginal=_MARGINAL,
        posterior=_POSTERIOR,
        updates=(r"\frac{$mean/$sd^2+$estimate/$se^2}{1/$sd^2+1/$se^2}", r"\frac{1}{\sqrt{1/$sd^2+1/$se^2}}"),
        meanings=("Best guess at the difference", "Doubt about that guess"),
        derived=NORMAL.formulas.derived,
        average=r"\frac{1/$sd^2}{1/$sd^2+1/$se^2}\cdot$mean+\frac{1/$se^2}{1/$sd^2+1/$se^2}\cdot$estimate",
        information=r"\frac{1}{$se^2}",
        jeffreys="1",
    ),
    code=Code(
        variable="delta",
        update=("(mean / sd**2 + estimate / se**2) / (1 / sd**2 + 1 / se**2)", "(1 / sd**2 + 1 / se**2) ** -0.5"),
        distribution="Normal",
        observed="{estimate}",
        arguments={"mu": "{x}", "sigma": "{se}"},
    ),
    no_effect=0.0,
    siblings=("effect", "ratio"),
)
