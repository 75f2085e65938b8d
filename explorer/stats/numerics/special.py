"""Special functions, arranged to keep their digits at shapes up to 1e9."""

import math

import numpy as np
from scipy import special

from explorer.stats.numerics.arrays import Array, Floats

_LOG_TWO_PI = math.log(2 * math.pi)
LARGE_SHAPE = 1e4  # below this the textbook log densities lose under 1e-10


def log_gamma_peak(shape: Floats) -> Array:
    """log(shape^shape e^-shape / Γ(shape)), through Stirling's series where the terms would cancel."""
    large = np.maximum(shape, 100.0)
    series = (np.log(large) - _LOG_TWO_PI) / 2 - (1 - (1 - 2 / (7 * large**2)) / (30 * large**2)) / (12 * large)
    return np.where(shape < 100, special.xlogy(shape, shape) - shape - special.gammaln(shape), series)


def log_gamma_term(shape: Floats, x: Floats) -> Array:
    """log(x^shape e^-x / Γ(shape)), measured from its peak at x = shape."""
    excess = (x - shape) / shape
    with np.errstate(divide="ignore"):
        log_ratio = np.where(excess > -0.5, np.log1p(excess), np.log(x) - np.log(shape))
    return log_gamma_peak(shape) - shape * (excess - log_ratio)


def gamma_tail(shape: Floats, x: Floats, *, upper: bool) -> Array:
    """The regularised incomplete gamma function.

    SciPy's own cuts a series short in the tail of a large shape (4% off at shape 1e7).
    """
    own = special.gammaincc if upper else special.gammainc
    if not exceeds(shape, 1e5):
        return own(shape, x)
    shape, x = np.broadcast_arrays(shape, x)
    far = (shape > 1e5) & (abs(x - shape) > 4 * np.sqrt(shape))
    tail = np.empty(shape.shape)
    tail[~far] = own(shape[~far], x[~far])
    tail[far] = _far_gamma_tail(shape[far], x[far], 1 if upper else -1)
    return tail


def _far_gamma_tail(shape: Floats, x: Floats, side: int) -> Array:
    """Two terms of Temme's uniform expansion."""
    excess = np.clip((x - shape) / shape, -0.5, 0.5)  # the tails underflow well before
    eta = np.copysign(np.sqrt(2 * (excess - np.log1p(excess))), excess)
    terms = 1 / excess - 1 / eta + (1 / eta**3 - 1 / excess**3 - 1 / excess**2 - 1 / (12 * excess)) / shape
    z = eta * np.sqrt(shape)
    return special.ndtr(-side * z) + side * terms * np.exp(-(z**2 + _LOG_TWO_PI) / 2) / np.sqrt(shape)


def beta_upper_tail(alpha: Floats, beta: Floats, x: Floats) -> Array:
    """1 - I_x(alpha, beta). The mirror image is ten times faster, where 1 - x keeps x's digits."""
    mirrored = np.asarray(special.betainc(beta, alpha, 1 - x))
    return special.betaincc(alpha, beta, x, out=mirrored, where=np.asarray(x) < 1e-3)


def exceeds(values: Floats, limit: float) -> bool:
    return bool(values > limit if isinstance(values, float) else np.any(values > limit))
