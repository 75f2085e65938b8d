"""How the stated prior came about, as far as the scenario itself shows it."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import listed, number, percent
from explorer.base.keys import DECIMAL
from explorer.families.priors import QUANTILES
from explorer.scenario import fitting, judgements
from explorer.scenario import link_keys as k
from explorer.scenario.methods import METHODS, Method
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture


@dataclass(frozen=True)
class Origin:
    sentence: str = ""
    method: Method | None = None  # whose fit it is
    pooled: bool = False
    is_fit: bool = True  # and not the method's own answers as they are


def origin_of(scenario: Scenario) -> Origin:
    packed = scenario.family.priors.packed
    stated = packed(scenario.stated_prior)

    def is_stated(candidate: Distribution) -> bool:
        theirs = packed(candidate if candidate.is_mixture else candidate.components[0][1])
        if isinstance(stated, str) or isinstance(theirs, str):
            return _roughly(stated) == _roughly(theirs)
        return len(stated) == len(theirs) and bool(np.allclose(stated, theirs, rtol=1e-4, atol=0))

    if QUANTILES in scenario.form.keys:
        points = listed(f"{percent(p)} below {number(x, 6)}" for p, x in scenario[QUANTILES])
        return Origin(f"It was fitted to the judgements {points}.")
    pool = judgements.pooled(scenario).active if scenario.experts else None
    pooled = pool is not None and any(
        map(is_stated, filter(None, (Mixture.of([(1, pool)]), judgements.as_one(scenario))))
    )
    if pool and pooled and pool.is_mixture:
        matched = (
            ""
            if scenario.stated_prior.is_mixture
            else f", reduced to one distribution with the same mean and SD{_of_parameter(scenario)}"
        )
        experts = len(pool.components)
        return Origin(f"It is the linear pool of {experts} experts' fitted judgements{matched}.", pooled=True)
    with suppress(InputError):
        if is_stated(judgements.chips_as_drawn(scenario)):
            how = f"a histogram of chips (the roulette method), for the {scenario.asked_name}"
            return Origin(
                f"It was elicited as {how}, and used without a fit.", METHODS["roulette"], pooled, is_fit=False
            )
    for method in fitting.methods_begun(scenario):
        with suppress(InputError):  # the judgements' own section gives the reason
            if is_stated(fitting.fitted_prior(scenario.showing(method=method.name))):
                first = "plausible extremes and then " if judgements.has_extremes(scenario) else ""
                first = "hard limits and then " if scenario[k.HARD] else first
                how = ", ".join(
                    filter(None, (first + method.stated, method.principles[not fitting.is_exact(scenario)]))
                )
                return Origin(
                    f"It was elicited by stating {how}, for the {scenario.asked_name}{_of_sd(scenario)}.",
                    method,
                    pooled,
                )
    return Origin("It is the fit to one expert's judgements." if pooled else "", pooled=pooled)


def _roughly(written: object) -> str:
    """A prior is rounded on its way into the link."""
    return DECIMAL.sub(lambda found: f"{float(found[0]):.5g}", str(written))


def _of_parameter(scenario: Scenario) -> str:
    return "" if scenario.asked_scale.is_natural else f" of the {scenario.parameter_name}"


def _of_sd(scenario: Scenario) -> str:
    if k.SD_LOW not in scenario:
        return ""
    return f", and a 90% interval of {number(scenario[k.SD_LOW], 6)} to {number(scenario[k.SD_HIGH], 6)} for the SD"
