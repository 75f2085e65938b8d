"""Prior Explorer from Python: build a prior, update it, summarise, elicit and plot. See docs/python.md."""

from explorer.api import plot, results, update
from explorer.errors import InputError
from explorer.stats.beta import Beta
from explorer.stats.elicit import fit_interval, fit_mode, fit_quantiles
from explorer.stats.gamma import Gamma
from explorer.stats.mixture import Mixture
from explorer.stats.normal import Normal
from explorer.stats.summary import Summary, summarise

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
