"""Independent answers from mpmath, by the textbook definitions."""

import mpmath as mp

mp.mp.dps = 40


def beta_logpdf(a, b, x):
    a, b, x = mp.mpf(a), mp.mpf(b), mp.mpf(x)
    return (a - 1) * mp.log(x) + (b - 1) * mp.log1p(-x) - mp.loggamma(a) - mp.loggamma(b) + mp.loggamma(a + b)


def gamma_logpdf(shape, rate, x):
    shape, rate, x = mp.mpf(shape), mp.mpf(rate), mp.mpf(x)
    return shape * mp.log(rate) + (shape - 1) * mp.log(x) - rate * x - mp.loggamma(shape)


def quadrature(function, edges, digits, **options):
    """The function is worked out to 30 digits, since its terms cancel, but the sum is refined only to `digits`."""
    with mp.workdps(digits):
        return mp.quad(mp.workdps(30)(function), edges, **options)


def _integral(log_density, end, centre, spread):
    """Of a log-concave density up to `end`, split where it changes."""
    steps = (-3000, -300, -60, -20, -8, -3, 0, 3, 8, 20, 60)
    cuts = {centre + spread * step for step in steps} | {end - step for step in (300, 30, 3)}
    edges = [-mp.inf, *sorted(cut for cut in cuts if cut < end), end]
    return quadrature(lambda z: mp.exp(log_density(z)), edges, digits=15)


def beta_cdf(a, b, x):
    a, b, x = mp.mpf(a), mp.mpf(b), mp.mpf(x)
    if x <= 0 or x >= 1:
        return mp.mpf(x >= 1)
    if a + b < 500:
        return mp.betainc(a, b, 0, x, regularized=True)
    if x > 0.5:
        return 1 - beta_cdf(b, a, 1 - x)
    constant = mp.loggamma(a + b) - mp.loggamma(a) - mp.loggamma(b)
    return _integral(
        lambda z: constant + a * z - (a + b) * mp.log1p(mp.exp(z)),
        mp.log(x / (1 - x)),
        mp.log(a / b),
        mp.sqrt(1 / a + 1 / b) if min(a, b) > 1 else mp.mpf(1),
    )


def gamma_cdf(shape, rate, x):
    shape, x = mp.mpf(shape), mp.mpf(rate) * mp.mpf(x)
    if x <= 0:
        return mp.mpf(0)
    if shape < 500:
        return mp.gammainc(shape, 0, x, regularized=True)
    constant = mp.loggamma(shape)
    return _integral(lambda z: shape * z - mp.exp(z) - constant, mp.log(x), mp.log(shape), 1 / mp.sqrt(shape))


def beta_binomial_pmf(a, b, n, k):
    a, b = mp.mpf(a), mp.mpf(b)
    return mp.binomial(n, k) * mp.beta(a + k, b + n - k) / mp.beta(a, b)
