"""Prior Explorer from Python: build, update, summarise, elicit, compare, plan and plot. See docs/python.md."""

from typing import TYPE_CHECKING, Any

from explorer.api.comparing import Comparison, compare
from explorer.api.composite import Mixture, Truncated
from explorer.api.distributions import Distribution
from explorer.api.earlier import Prediction, elir, from_studies
from explorer.api.fitting import fit_interval, fit_mode, fit_quantiles, summarise
from explorer.api.inference import bayes_factor, log_marginal_likelihood, update
from explorer.api.named import PUBLIC_CLASSES
from explorer.api.parametric import Beta, Gamma, Normal, NormalGamma
from explorer.api.planning import Plan, plan
from explorer.api.points import Discrete, Drawn
from explorer.api.scenarios import plot, results
from explorer.base.errors import InputError
from explorer.base.version import VERSION
from explorer.stats.summary import Summary

__version__ = VERSION
__all__ = [
    "Beta",
    "Comparison",
    "Discrete",
    "Distribution",
    "Drawn",
    "Gamma",
    "InputError",
    "Mixture",
    "Normal",
    "NormalGamma",
    "Plan",
    "Prediction",
    "Summary",
    "Truncated",
    "bayes_factor",
    "compare",
    "elir",
    "fit_interval",
    "fit_mode",
    "fit_quantiles",
    "from_studies",
    "log_marginal_likelihood",
    "plan",
    "plot",
    "results",
    "summarise",
    "update",
]

globals().update(PUBLIC_CLASSES)
__all__ += PUBLIC_CLASSES

if TYPE_CHECKING:  # which cannot see the classes of the named priors

    def __getattr__(name: str) -> Any: ...
