"""Prior Explorer from Python: build a prior, update it, summarise, elicit and plot. See docs/python.md."""

from explorer.api.distributions import Beta, Gamma, Mixture, Normal
from explorer.api.fitting import fit_interval, fit_mode, fit_quantiles, summarise
from explorer.api.scenarios import plot, results, update
from explorer.base.errors import InputError
from explorer.base.version import VERSION
from explorer.stats.summary import Summary

__version__ = VERSION
__all__ = [
    "Beta",
    "Gamma",
    "InputError",
    "Mixture",
    "Normal",
    "Summary",
    "fit_interval",
    "fit_mode",
    "fit_quantiles",
    "plot",
    "results",
    "summarise",
    "update",
]
