"""Prior Explorer from Python: build a prior, update it, summarise, elicit and plot. See docs/python.md."""

from explorer.api.distributions import Beta, Gamma, Mixture, Normal
from explorer.api.fitting import fit_interval, fit_mode, fit_quantiles, summarise
from explorer.api.scenarios import plot, results, update
from explorer.errors import InputError
from explorer.stats.summary import Summary

__version__ = "1.0.0"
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
