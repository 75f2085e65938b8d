"""A link's posterior from SciPy's densities and quadrature, with no conjugate shortcut and nothing from the app."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import parse_qsl

import numpy as np
from scipy import integrate, optimize, special, stats


@dataclass(frozen=True)
class Kind:
    """A kind of prior. Each function but `from_moments` takes its two parameters."""

    parameters: tuple[str, str]
    support: tuple[float, float]
    distribution: Callable
    improper_density: Callable
    from_moments: Callable


BETA = Kind(
    ("alpha", "beta"),
    (0, 1),
    stats.beta,
    lambda x, alpha, beta: x ** (alpha - 1) * (1 - x) ** (beta - 1),
    lambda mean, variance: np.array([mean, 1 - mean]) * (mean * (1 - mean) / variance - 1),
)
GAMMA = Kind(
    ("shape", "rate"),
    (0, np.inf),
    lambda shape, rate: stats.gamma(shape, scale=1 / rate),
    lambda x, shape, rate: x ** (shape - 1) * np.exp(-rate * x),
    lambda mean, variance: (mean**2 / variance, mean / variance),
)
NORMAL = Kind(
    ("mean", "sd"),
    (-np.inf, np.inf),
    stats.norm,
    lambda x, mean, sd: np.ones_like(x),
    lambda mean, variance: (mean, variance**0.5),
)
LOGNORMAL = Kind(
    ("mu", "sigma"),
    (0, np.inf),
    lambda mu, sigma: stats.lognorm(sigma, scale=np.exp(mu)),
    lambda x, mu, sigma: 1 / x,
    lambda mean, variance: (np.log(mean**2 / (mean**2 + variance) ** 0.5), np.log1p(variance / mean**2) ** 0.5),
)


@dataclass(frozen=True)
class Pair:
    """Each function takes a value of the parameter, and the link's data by name."""

    kind: Kind
    result: str
    log_likelihood: Callable
    sampling: Callable  # the distribution of the result
    vague: Callable  # the parameters of a robust prior's extra component, given its mean (or a ratio's median)


PAIRS = {
    "beta": Pair(
        BETA,
        "successes",
        lambda x, successes, trials: stats.binom.logpmf(successes, trials, x),
        lambda x, trials, **_: stats.binom(int(trials), x),
        lambda mean, **_: (1, 1),
    ),
    "gamma": Pair(
        GAMMA,
        "count",
        lambda x, count, units: stats.poisson.logpmf(count, x * units),
        lambda x, units, **_: stats.poisson(x * units),
        lambda mean, **_: (mean, 1) if mean >= 1 else (1, 1 / mean),
    ),
    "normal": Pair(
        NORMAL,
        "sample_mean",
        lambda x, sample_mean, n, sigma: stats.norm.logpdf(sample_mean, x, sigma / n**0.5),
        lambda x, n, sigma, **_: stats.norm(x, sigma / n**0.5),
        lambda mean, sigma, **_: (mean, sigma),
    ),
    "precision": Pair(
        GAMMA,
        "sum_squares",
        lambda x, sum_squares, n: n * stats.norm.logpdf((sum_squares / n) ** 0.5, 0, x**-0.5),
        lambda x, n, **_: stats.chi2(n, scale=1 / x),
        lambda mean, **_: (0.5, 0.5 / mean),
    ),
    "exponential": Pair(
        GAMMA,
        "time",
        lambda x, events, time: events * np.log(x) + stats.expon.logsf(time, scale=1 / x),
        lambda x, events, **_: stats.gamma(events, scale=1 / x),
        lambda mean, **_: (1, 1 / mean),
    ),
    "effect": Pair(
        NORMAL,
        "estimate",
        lambda x, estimate, se: stats.norm.logpdf(estimate, x, se),
        lambda x, se, **_: stats.norm(x, se),
        lambda mean, se=None, unit_se=None, **_: (mean, unit_se or se),
    ),
    # The likelihood is the density of the estimate's logarithm.
    "ratio": Pair(
        LOGNORMAL,
        "estimate",
        lambda x, estimate, se: stats.norm.logpdf(np.log(estimate), np.log(x), se),
        lambda x, se, **_: stats.lognorm(se, scale=x),
        lambda mean, se=None, unit_se=None, **_: (np.log(mean), unit_se or se),
    ),
}
_NOT_DATA = {"app", "mixture", "robust", "flat", "scale", "interval", "mass", "unit_se"}


def _keys_of(query):
    """A confidence interval becomes a standard error, and a ratio's prior is given by its parameters."""
    keys = dict(parse_qsl(query))
    if "ci" in keys:
        ends = np.array(keys.pop("ci").split(":"), float)
        width = np.ptp(np.log(ends) if keys["app"] == "ratio" else ends)
        keys["se"] = width / (2 * stats.norm.ppf(0.975))
    if "median" in keys:
        keys["mu"], keys["sigma"] = np.log(float(keys.pop("median"))), keys.pop("log_sd")
    return keys


def _vague(exact, mean):
    """The parameters of a robust prior's extra component."""
    unit = {"unit_se": float(exact.keys["unit_se"])} if "unit_se" in exact.keys else {}
    return exact.pair.vague(mean, **exact.data, **unit)


class Textbook:
    """For a link that states its prior by parameters or as a mixture, and gives all of its data or none."""

    def __init__(self, query):
        self.keys = _keys_of(query)
        self.pair = PAIRS[self.keys["app"]]
        self.kind = self.pair.kind
        names = self.keys.keys() - _NOT_DATA - set(self.kind.parameters)
        self.data = {name: float(self.keys[name]) for name in names}
        self.components = self._components()
        self.proper_prior = "flat" not in self.keys and (
            self.kind in (NORMAL, LOGNORMAL) or 0 not in self.components[0]
        )

    def _components(self):
        """Each is a weight and two parameters."""
        if "flat" in self.keys:
            return [(1, 0, np.inf)]
        if "mixture" in self.keys:
            return [tuple(map(float, part.split(":"))) for part in self.keys["mixture"].split(",")]
        parameters = [float(self.keys[name]) for name in self.kind.parameters]
        if share := float(self.keys.get("robust", 0)):
            stated = self.kind.distribution(*parameters)
            vague = _vague(self, stated.median() if self.kind is LOGNORMAL else stated.mean())
            return [(1 - share, *parameters), (share, *vague)]
        return [(1, *parameters)]

    @cached_property
    def _weighted_distributions(self):
        return [(weight, self.kind.distribution(*parameters)) for weight, *parameters in self.components]

    def prior(self, x):
        if not self.proper_prior:
            return self.kind.improper_density(x, *self.components[0][1:])
        return sum(weight * distribution.pdf(x) for weight, distribution in self._weighted_distributions)

    def likelihood(self, x):
        return np.exp(self.pair.log_likelihood(x, **self.data)) if self.data else 1

    def _integral(self, function, end=None):
        """Of `function` times the prior times the likelihood."""
        low, high = self.kind.support
        low = low or 1e-100  # SciPy's densities overflow nearer to 0
        result = integrate.tanhsinh(
            lambda x: function(x) * self.prior(x) * self.likelihood(x),
            low,
            high if end is None else end,
            minlevel=6,
            rtol=1e-9,
        )
        assert result.success
        return float(result.integral)

    @cached_property
    def marginal(self):
        return self._integral(np.ones_like)

    def posterior(self, x):
        return self.prior(x) * self.likelihood(x) / self.marginal

    @cached_property
    def mean(self):
        return self._integral(lambda x: x) / self.marginal

    @cached_property
    def variance(self):
        return self._integral(lambda x: (x - self.mean) ** 2) / self.marginal

    def cdf(self, x):
        return self._integral(np.ones_like, x) / self.marginal if x > self.kind.support[0] else 0

    def quantile(self, p):
        ends = np.clip(self.mean + np.array([-10, 10]) * self.variance**0.5, *self.kind.support)
        return optimize.brentq(lambda x: self.cdf(x) - p, *ends, xtol=1e-6)

    def expected_curvature(self, x):
        """Of the log likelihood at x, over the results that x would give."""
        step = 1e-3 * x

        def curvature(result):
            data = self.data | {self.pair.result: result}
            before, at, after = (self.pair.log_likelihood(x + side * step, **data) for side in (-1, 0, 1))
            return (before - 2 * at + after) / step**2

        return self.pair.sampling(x, **self.data).expect(curvature)


# From each scale back to the parameter, and from the parameter to the scale.
SCALES = {
    "natural": (np.positive, np.positive),
    "logit": (special.expit, special.logit),
    "odds": (lambda odds: 1 / (1 + 1 / odds), lambda x: x / (1 - x)),
    "log": (np.exp, np.log),
    "variance": (np.reciprocal, np.reciprocal),
    "lifetime": (np.reciprocal, np.reciprocal),
    "sd": (lambda sd: sd**-2, lambda x: x**-0.5),
}
_NAMED = {
    "beta": stats.beta,
    "gamma": GAMMA.distribution,
    "normal": stats.norm,
    "t": lambda location, scale, df: stats.t(df, location, scale),
    "lognormal": LOGNORMAL.distribution,
    "logitnormal": lambda mu, sigma: stats.johnsonsb(-mu / sigma, 1 / sigma),
    "halfnormal": lambda sd: stats.halfnorm(0, sd),
    "exponential": lambda rate: stats.expon(scale=1 / rate),
    "invgamma": lambda shape, scale: stats.invgamma(shape, scale=scale),
    "halft": lambda scale, df: type(
        "HalfT",  # SciPy has none, so this is twice the upper half of its t.
        (stats.rv_continuous,),
        {"_pdf": lambda _, x: 2 * stats.t.pdf(x, df), "_ppf": lambda _, p: stats.t.ppf((1 + p) / 2, df)},
    )(a=0)(scale=scale),
    "uniform": lambda low, high: stats.uniform(low, high - low),
}
_DATA_NAMES = {
    "beta": ("successes", "trials"),
    "gamma": ("count", "units"),
    "normal": ("sample_mean", "n", "sigma"),
    "precision": ("sum_squares", "n"),
    "exponential": ("time", "events"),
    "effect": ("estimate", "se"),
    "ratio": ("estimate", "se"),
}
# A prior may be stated for one of these quantities, which is the parameter to this power.
POWERS = {"sd": -0.5, "variance": -1.0, "lifetime": -1.0}


def _nowhere(x):
    return np.full(np.shape(x), -np.inf)


@dataclass(frozen=True)
class Measure:
    """A log density that is smooth between its `marks`, and the log weights of single values."""

    log_density: Callable = _nowhere
    marks: tuple = ()
    atoms: dict = field(default_factory=dict)

    @np.errstate(all="ignore")
    def times(self, log_factor, marks=()):
        atoms = {x: log + float(log_factor(np.float64(x))) for x, log in self.atoms.items()}
        inside = [x for x in marks if self.marks and min(self.marks) < x < max(self.marks)]
        return Measure(lambda x: self.log_density(x) + log_factor(x), (*self.marks, *inside), atoms)

    @cached_property
    @np.errstate(all="ignore")
    def _top(self):
        ends = np.unique(self.marks)
        logs = np.append(self.log_density((ends[1:] + ends[:-1]) / 2), list(self.atoms.values()))
        return logs[np.isfinite(logs)].max()

    @np.errstate(all="ignore")
    def _total(self, function=np.ones_like, end=np.inf):
        total = sum(function(np.float64(x)) * np.exp(log - self._top) for x, log in self._held if x <= end)
        ends = np.unique(np.minimum(self.marks, end))
        ends = np.where((ends == 0) & (ends[:1] == 0), 1e-100, ends)  # SciPy's densities overflow nearer to 0
        if len(ends) > 1:
            result = integrate.tanhsinh(
                lambda x: function(x) * np.nan_to_num(np.exp(self.log_density(x) - self._top), posinf=0),
                ends[:-1],
                ends[1:],
                minlevel=4,
                maxlevel=6,
                rtol=1e-9,
                atol=1e-30,
            )
            total += result.integral.sum()
        return float(total)

    @property
    def _held(self):
        return [(x, log) for x, log in self.atoms.items() if log > -np.inf]

    @cached_property
    def _area(self):
        return self._total()

    def scaled(self, weight=1):
        shift = np.log(weight / self._area) - self._top
        return self.times(lambda x: shift)

    @np.errstate(all="ignore")
    def of_root(self, power):
        """The measure of x, where this is that of x ** power."""
        marks = np.maximum(self.marks, 0) ** (1 / power)
        # The tails fall as powers, so they are integrated a factor of 100 at a time.
        steps = [x for x in 100.0 ** np.arange(-6, 7) if len(marks) and marks.min() < x < marks.max()]
        return Measure(
            lambda x: self.log_density(x**power) + np.log(abs(power)) + (power - 1) * np.log(x),
            (*marks, *steps),
            {value ** (1 / power): log for value, log in self.atoms.items()},
        )

    def mean(self, function=np.positive):
        return self._total(function) / self._area

    def cdf(self, x):
        return self._total(end=x) / self._area

    def median_of_positive(self):
        """Return the median of a value that cannot be negative, which is therefore at most twice the mean."""
        return optimize.brentq(lambda x: self.cdf(x) - 0.5, 0, 2 * self.mean(), xtol=1e-12)


class AnyTextbook:
    """`Textbook` for a link with a prior of any shape."""

    def __init__(self, query):
        self.keys = _keys_of(query)
        self.pair, self.names = PAIRS[self.keys["app"]], _DATA_NAMES[self.keys["app"]]
        self.kind = self.pair.kind
        self.data = {name: float(self.keys[name]) for name in self.names if name in self.keys}
        self._power = POWERS.get(self.keys.get("prior_scale"))
        prior = self._limited(self._stated().of_root(self._power) if self._power else self._stated())
        if share := float(self.keys.get("robust", 0)):
            centre = prior.median_of_positive() if self.kind is LOGNORMAL else prior.mean()
            vague = self._limited(self._conjugate(*_vague(self, centre)))
            prior = self._built("mixture", 1 - share, prior, share, vague)
        self.measure = (self._updated(prior, self.data) if self.data else prior).scaled()
        self.atoms = {x: np.exp(log) for x, log in sorted(self.measure.atoms.items())}

    @np.errstate(divide="ignore")
    def _limited(self, prior):
        low, high = self.keys.get("truncate", ":").split(":")
        limits = float(low or "-inf"), float(high or "inf")
        if self._power:
            limits = np.sort(np.maximum(limits, 0) ** (1 / self._power))
        return self._built("truncated", prior, *limits)

    def _stated(self):
        for tag in {"drawn", "points"} & self.keys.keys():
            rows = [map(float, row.split(":")) for row in self.keys[tag].split(",")]
            return self._built(tag, *zip(*rows, strict=True))
        if "prior" in self.keys:
            tag, *parameters = self.keys["prior"].split(":")
            return self._built(tag, *map(float, parameters))
        if "distribution" in self.keys:
            return self._read(ast.parse(self.keys["distribution"], mode="eval").body)
        if "mixture" in self.keys:
            return self._built("mixture", *(each for row in self._components() for each in row))
        if "flat" in self.keys:
            return Measure(lambda x: np.log(self.kind.improper_density(x, 0, np.inf)), self.kind.support)
        return self._conjugate(*(float(self.keys[name]) for name in self.kind.parameters))

    def _components(self):
        for row in re.split(r",(?=[0-9.]+:)", self.keys["mixture"]):
            weight, *rest = row.split(":")
            written = len(rest) == 1 and ast.parse(rest[0], mode="eval").body
            yield float(weight), self._read(written) if written else self._conjugate(*map(float, rest))

    def _conjugate(self, *parameters):
        if self.kind in (BETA, GAMMA) and 0 in parameters:
            return Measure(lambda x: np.log(self.kind.improper_density(x, *parameters)), self.kind.support)
        return self._frozen(self.kind.distribution(*parameters))

    def _frozen(self, distribution):
        marks = distribution.ppf([0, 1e-6, 0.02, 0.5, 0.98, 1 - 1e-6, 1])
        return Measure(distribution.logpdf, tuple(marks))

    def _read(self, node):
        if isinstance(node, ast.Call):
            return self._built(node.func.id, *map(self._read, node.args))
        return [*map(self._read, node.elts)] if isinstance(node, ast.List) else float(ast.unparse(node))

    def _built(self, tag, *given):
        match tag, given:
            case "drawn", (values, heights):
                return Measure(lambda x: np.log(np.interp(x, values, heights, 0, 0)), tuple(values))
            case "points", (values, weights):
                return Measure(atoms={x: np.log(w) if w else -np.inf for x, w in zip(values, weights, strict=True)})
            case "logpoints", (values, logs):
                return Measure(atoms=dict(zip(values, logs, strict=True)))
            case "truncated", (whole, low, high):
                cut = whole.times(lambda x: np.where((low <= x) & (x <= high), 0, -np.inf), (low + 1, high - 1))
                return Measure(cut.log_density, tuple(np.clip(cut.marks, low, high)), cut.atoms)
            case "sd" | "variance" | "lifetime", (stated,):
                return stated.of_root(POWERS[tag])
            case "updated", (prior, estimate, size, sd) if "se" in self.names:
                return self._updated(prior, {"estimate": estimate, "se": sd / size**0.5})
            case "updated", (prior, *data):
                return self._updated(prior, dict(zip(self.names, data, strict=False)))
            case "mixture", _:
                parts = [part.scaled(weight) for weight, part in zip(given[::2], given[1::2], strict=True)]
                values = {x for part in parts for x in part.atoms}
                return Measure(
                    lambda x: np.logaddexp.reduce([np.fmax(part.log_density(x), -np.inf) for part in parts]),
                    tuple(x for part in parts for x in part.marks),
                    {x: special.logsumexp([part.atoms.get(x, -np.inf) for part in parts]) for x in values},
                )
        return self._frozen(_NAMED[tag](*given))

    def _updated(self, prior, data):
        def log_likelihood(x):
            return np.fmax(self.pair.log_likelihood(x, **data), -np.inf)

        # Marks about the estimate, by its standard error, find the peak, however narrow it is.
        if "se" in data:
            steps = data["se"] * np.outer((-1, 1), 4.0 ** np.arange(-1, 3)).ravel()
            marks = data["estimate"] * np.exp(steps) if self.kind is LOGNORMAL else data["estimate"] + steps
            return prior.times(log_likelihood, marks)
        result, size, *_ = data.values()
        estimate = {"sample_mean": result, "sum_squares": size / (result or 1), "time": size / (result or 1)}
        centre = estimate.get(self.pair.result, result / (size or 1))
        steps = data.get("sigma", centre or 1) / max(size, 1) ** 0.5 * 4.0 ** np.arange(-1, 4)
        return prior.times(log_likelihood, (*(centre - steps), *(centre + steps)))

    @np.errstate(all="ignore")
    def posterior(self, x):
        return np.exp(self.measure.log_density(x))

    @cached_property
    def mean(self):
        return self.measure.mean()

    @cached_property
    def variance(self):
        return self.measure.mean(lambda x: (x - self.mean) ** 2)

    def cdf(self, x):
        return self.measure.cdf(x)

    def quantile(self, p):
        if not self.variance:
            return self.mean
        ends = self.mean + np.array([-10, 10]) * self.variance**0.5
        return optimize.brentq(lambda x: self.cdf(x) - p, *ends, xtol=1e-6 * self.variance**0.5)


class JointTextbook:
    """A normal-gamma link's posterior, summed over a grid of means and log precisions."""

    def __init__(self, query):
        self.keys = dict(parse_qsl(query))
        if "mixture" in self.keys:
            self.components = [tuple(map(float, part.split(":"))) for part in self.keys["mixture"].split(",")]
        elif "flat" not in self.keys:
            self.components = [(1, *(float(self.keys[name]) for name in ("mean", "mean_size", "shape", "rate")))]
        # Any measurements with the link's mean and SD will do.
        size, mean, sd = (float(self.keys.get(name, 0)) for name in ("n", "sample_mean", "sample_sd"))
        self.sample = mean + sd * stats.zscore(np.arange(size), ddof=1) if size > 1 else [mean] * int(size)

        self._mu_edges, self._log_tau_edges = np.sinh(np.linspace(-6, 6, 1201)), np.linspace(-12, 4, 801)
        self._mu = np.convolve(self._mu_edges, [0.5, 0.5], "valid")
        self._tau = np.exp(np.convolve(self._log_tau_edges, [0.5, 0.5], "valid"))[:, None]
        cells = np.exp(self.log_joint(self._mu, self._tau)) * np.diff(self._mu_edges) * self._tau
        self._cells = cells / cells.sum()
        self.mean = float(self._cells.sum(0) @ self._mu)
        self.variance = float(self._cells.sum(0) @ (self._mu - self.mean) ** 2)

    def log_joint(self, mu, tau):
        """Up to a constant."""
        likelihood = sum(stats.norm.logpdf(value, mu, tau**-0.5) for value in self.sample)
        if "flat" in self.keys:
            return likelihood - np.log(tau)
        terms = [
            np.log(weight)
            + (
                stats.gamma.logpdf(tau, shape, scale=1 / rate)
                if shape and rate
                else (shape - 1) * np.log(tau) - rate * tau
            )
            + stats.norm.logpdf(mu, mean, (size * tau) ** -0.5)
            for weight, mean, size, shape, rate in self.components
        ]
        return likelihood + np.logaddexp.reduce(terms)

    def cdf(self, x):
        """Of the mean."""
        return np.interp(x, self._mu_edges, np.append(0, self._cells.sum(0).cumsum()))

    def sd_cdf(self, x):
        return 1 - np.interp(-2 * np.log(x), self._log_tau_edges, np.append(0, self._cells.sum(1).cumsum()))

    def next_cdf(self, x):
        return float((self._cells * special.ndtr((x - self._mu) * self._tau**0.5)).sum())

    def quantile(self, p):
        return optimize.brentq(lambda x: self.cdf(x) - p, -200, 200)

    def sd_quantile(self, p):
        return optimize.brentq(lambda x: self.sd_cdf(x) - p, 0.01, 1000)
