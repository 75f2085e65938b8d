"""What earlier studies predict for a new one."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from explorer.api.arguments import finite, numbers, permitted
from explorer.api.distributions import Distribution, public
from explorer.api.given import effect_family, scenario_of
from explorer.base.errors import InputError
from explorer.base.formatting import exact, listed
from explorer.families import FAMILIES
from explorer.families.study_list import Study
from explorer.stats.elir import elir as elir_of


@dataclass(frozen=True)
class Prediction:
    """What `from_studies` returns. The `mean` and `sd` are the prediction's own, and infinite where it has none."""

    prior: Distribution
    mean: float
    sd: float
    tau_mean: float
    fit_miss: float


def from_studies(
    *,
    app: str | None = None,
    heterogeneity: float | None = None,
    overall: tuple[float, float] | None = None,
    **data: ArrayLike,
) -> Prediction:
    """From a list of results and a list of sizes, named as a link's data: `successes=[23, 12], trials=[107, 44]`.

    Lists of `estimate` and `se` also need the `app`, which is "effect" or "ratio".
    """
    families = [effect_family(app)] if "estimate" in data else FAMILIES.values()
    able = [(family.data, earlier) for family in families if (earlier := family.priors.earlier)]
    for keys, earlier in able:
        if data.keys() == {key.name for key in keys.stated}:
            results, sizes = (numbers(key.name, data[key.name]) for key in (keys.result, keys.size))
            if results.ndim != 1 or results.shape != sizes.shape:
                raise InputError(f"{keys.result.name} and {keys.size.name} must be lists of the same length.")
            rows, spread, centre = earlier.keys
            sigma = 0.0
            if keys.known_sd and keys.needs_known_sd:
                sigma = permitted(keys.known_sd, data[keys.known_sd.name])  # type: ignore[arg-type]
            found = earlier.analysis(
                rows.read(rows.write(tuple(map(Study, results, sizes)))),
                spread.default if heterogeneity is None else permitted(spread, heterogeneity),
                () if overall is None else centre.read(":".join(map(exact, numbers("overall", overall).flat))),
                sigma,
            )
            return Prediction(
                public(found.prior), found.new.mean, found.new.sd, found.tau_mean, found.miss(found.prior)
            )
    options = "; or ".join(dict.fromkeys(listed(key.name for key in keys.stated) for keys, _ in able))
    raise InputError(f"Earlier studies are given as {options}. You gave {listed(data) if data else 'none'}.")


def elir(prior: Distribution, sigma: float | None = None) -> float | None:
    """A mixture's sample size by the expected local-information ratio, or None where it has none."""
    scenario = scenario_of(prior, {}, **({} if sigma is None else {"sigma": finite("sigma", sigma)}))
    group = scenario.group
    if group.has_no_sigma:
        raise InputError("A normal prior's sample size needs sigma, the SD of one observation.", "sigma")
    return elir_of(group.prior, scenario.model, group.data.known_sd)
