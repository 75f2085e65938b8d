"""The chance of being convinced, found by listing every result of a study. Nothing here comes from the app.

Each prior is put on a grid of values with weights. Bayes' rule then gives a posterior for every result, and one
matrix product gives the probability of the conclusion for every pair of results. The grid has Gauss-Legendre nodes in
cells, and a cell ends wherever the integrand has a corner or a step, so the chances are right to about 1e-7. That
holds for shapes of 0.5 or more.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from urllib.parse import urlencode

import numpy as np
from scipy import special, stats

# A prior's cells end at these normal scores, so that none is wider than about two of its SDs.
SCORES = np.linspace(-7, 7, 9)
# Cells shrink fourfold towards an end of the range, where a density can be infinite. The last is under 1e-14 wide.
NEAR_AN_END = 4.0 ** -np.arange(3, 25)
# Results that are less likely than this are left out. Even thousands of them come to less than 1e-8.
NEGLIGIBLE = 1e-12
# A posterior probability this near to the certainty is an exact tie, and a tie convinces.
TIE = 1e-11


def listed(values):
    return ",".join(map(str, values))


def paired(values, others):
    return ",".join(f"{value}:{other}" for value, other in zip(values, others, strict=True))


class Prior:
    """A prior has a density, atoms or both. `text` is the prior written out, and `keys` state it in a link."""

    atoms = ()  # pairs of a value and its probability

    def density(self, values):
        return np.zeros_like(values)

    @property
    def keys(self):
        return {"distribution": self.text}


class Smooth(Prior):
    """A prior that SciPy knows, as `law`."""

    def density(self, values):
        return self.law.pdf(values)

    @property
    def landmarks(self):
        """Return the values at which cells must end."""
        return self.law.ppf(special.ndtr(SCORES))


@dataclass(frozen=True)
class Beta(Smooth):
    alpha: float
    beta: float

    @property
    def law(self):
        return stats.beta(self.alpha, self.beta)

    @property
    def text(self):
        return f"beta({self.alpha},{self.beta})"

    @property
    def keys(self):
        return {"alpha": self.alpha, "beta": self.beta}


@dataclass(frozen=True)
class Gamma(Smooth):
    shape: float
    rate: float

    @property
    def law(self):
        return stats.gamma(self.shape, scale=1 / self.rate)

    @property
    def text(self):
        return f"gamma({self.shape},{self.rate})"

    @property
    def keys(self):
        return {"shape": self.shape, "rate": self.rate}


@dataclass(frozen=True)
class Lognormal(Smooth):
    mu: float
    sigma: float

    @property
    def law(self):
        return stats.lognorm(self.sigma, scale=np.exp(self.mu))

    @property
    def text(self):
        return f"lognormal({self.mu},{self.sigma})"


@dataclass(frozen=True)
class LogitNormal(Prior):
    mu: float
    sigma: float

    def density(self, values):
        return stats.norm.pdf(special.logit(values), self.mu, self.sigma) / (values * (1 - values))

    @property
    def landmarks(self):
        return special.expit(self.mu + self.sigma * SCORES)

    @property
    def text(self):
        return f"logitnormal({self.mu},{self.sigma})"


@dataclass(frozen=True)
class Drawn(Prior):
    """The heights are joined by straight lines, and the density is 0 outside them."""

    values: tuple[float, ...]
    heights: tuple[float, ...]

    def density(self, values):
        area = np.trapezoid(self.heights, self.values)
        return np.interp(values, self.values, self.heights, left=0, right=0) / area

    @property
    def landmarks(self):
        return np.array(self.values)

    @property
    def text(self):
        return f"drawn([{listed(self.values)}],[{listed(self.heights)}])"

    @property
    def keys(self):
        return {"drawn": paired(self.values, self.heights)}


@dataclass(frozen=True)
class Points(Prior):
    values: tuple[float, ...]
    weights: tuple[float, ...]

    @property
    def atoms(self):
        return [(value, weight / sum(self.weights)) for value, weight in zip(self.values, self.weights, strict=True)]

    @property
    def landmarks(self):
        return np.array(self.values)

    @property
    def text(self):
        return f"points([{listed(self.values)}],[{listed(self.weights)}])"

    @property
    def keys(self):
        return {"points": paired(self.values, self.weights)}


@dataclass(frozen=True)
class Mixture(Prior):
    """Its parts all have densities."""

    weights: tuple[float, ...]
    parts: tuple[Prior, ...]

    def density(self, values):
        return np.average([part.density(values) for part in self.parts], axis=0, weights=self.weights)

    @property
    def landmarks(self):
        return np.concatenate([part.landmarks for part in self.parts])

    @property
    def text(self):
        terms = (f"{weight},{part.text}" for weight, part in zip(self.weights, self.parts, strict=True))
        return f"mixture({listed(terms)})"

    @property
    def keys(self):
        return {"mixture": paired(self.weights, [part.text for part in self.parts])}


@dataclass(frozen=True)
class RobustBeta(Mixture):
    """A mixture whose second part is the uniform, which a link states by its weight alone."""

    @classmethod
    def of(cls, informative, vague_weight):
        return cls((1 - vague_weight, vague_weight), (informative, Beta(1, 1)))

    @property
    def keys(self):
        return {**self.parts[0].keys, "robust": self.weights[1]}


def certainly(value):
    return Points((value,), (1,))


class Binomial:
    app = "beta"
    highest = 1.0

    @staticmethod
    def second_size(size, ratio):
        return max(int(np.floor(size * ratio + 0.5)), 1)

    @staticmethod
    def cell_ends(size, landmarks):
        """The cells are even in the arcsine of the root, where a likelihood's SD is 1 / (2 √size) everywhere."""
        angles = np.linspace(0, np.pi / 2, int(2 * np.sqrt(size)))
        return np.concatenate([np.sin(angles) ** 2, NEAR_AN_END, 1 - NEAR_AN_END])

    @staticmethod
    def results(size, highest_value):
        return np.arange(size + 1)

    @staticmethod
    def log_likelihood(results, size, values):
        """Return a row for each result and a column for each value, which must be inside the range."""
        ways = special.gammaln(size + 1) - special.gammaln(results + 1) - special.gammaln(size - results + 1)
        return np.outer(results, special.logit(values)) + size * np.log1p(-values) + ways[:, None]


class Poisson:
    app = "gamma"
    highest = np.inf

    @staticmethod
    def second_size(size, ratio):
        return size * ratio

    @staticmethod
    def cell_ends(size, landmarks):
        """The cells are even in the root, and go well past the priors, since the data can pull a posterior there."""
        last_root = np.sqrt(1.5 * landmarks.max()) + 0.5
        roots = np.linspace(0, last_root, int(1.3 * last_root * np.sqrt(size)))
        return np.concatenate([roots**2, NEAR_AN_END])

    @staticmethod
    def results(size, highest_value):
        expected = size * highest_value
        return np.arange(int(expected + 8 * np.sqrt(expected) + 20))

    @staticmethod
    def log_likelihood(results, size, values):
        """Return a row for each result and a column for each value, which must be above 0."""
        return np.outer(results, np.log(size * values)) - size * values - special.gammaln(results + 1)[:, None]


@dataclass(frozen=True, eq=False)
class Grid:
    """A prior as rising values, with weights that sum to 1."""

    model: type
    values: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, model, prior, cell_ends, nodes_per_cell=8):
        ends = np.unique(np.clip(cell_ends, 0, model.highest))
        nodes, node_weights = np.polynomial.legendre.leggauss(nodes_per_cell)
        half_widths = np.diff(ends)[:, None] / 2
        values = (ends[:-1, None] + half_widths * (1 + nodes)).ravel()
        lengths = (half_widths * node_weights).ravel()
        is_inside = (values > 0) & (values < model.highest)  # A node can round onto an end.
        values = values[is_inside]
        weights = lengths[is_inside] * prior.density(values)

        values = np.append(values, [value for value, _ in prior.atoms])
        weights = np.append(weights, [weight for _, weight in prior.atoms])
        kept = np.flatnonzero(weights > 0)
        kept = kept[values[kept].argsort()]
        return cls(model, values[kept], weights[kept] / weights.sum())

    def predictions(self, size):
        """Return the results that are not negligible, and the chance of each."""
        matters = self.weights > NEGLIGIBLE / 100
        values = self.values[matters]
        results = self.model.results(size, values.max())
        chances = np.exp(self.model.log_likelihood(results, size, values)) @ self.weights[matters]
        return results[chances > NEGLIGIBLE], chances[chances > NEGLIGIBLE]

    def posteriors(self, results, size):
        """Return the weights after each result, as rows."""
        logs = self.model.log_likelihood(results, size, self.values) + np.log(self.weights)
        logs -= logs.max(axis=1, keepdims=True)
        weights = np.exp(logs.clip(min=-100))  # Numbers that are nearly too small to store are slow to multiply.
        return weights / weights.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Group:
    """The `prior` analyses the data. The `design` prior generates them, if there is one, and else the prior does."""

    prior: Prior
    design: Prior | None = None
    truth: float | None = None

    @property
    def belief(self):
        return self.design or self.prior

    @property
    def keys(self):
        keys = dict(self.prior.keys)
        if self.design:
            keys["design"] = self.design.text
        if self.truth is not None:
            keys["truth"] = self.truth
        return keys


@dataclass(frozen=True)
class Study:
    """A study of one group, or of that group against a control whose size is `ratio` times the first's."""

    model: type
    first: Group
    control: Group | None = None
    contrast: str = "difference"
    threshold: float = 0
    direction: str = "above"
    certainty: float = 0.95
    ratio: float = 1

    def sizes(self, size):
        return size, self.model.second_size(size, self.ratio)

    def link(self, size, **other_keys):
        """Return the query that plans this study, with that size in the first group."""
        keys = {"app": self.model.app, "view": "plan", **self.first.keys, "future": size}
        keys |= {"threshold": self.threshold, "direction": self.direction, "certainty": self.certainty}
        if self.control:
            keys |= {"groups": 2, "contrast": self.contrast, "b_future": self.sizes(size)[1]}
            keys |= {f"b_{name}": value for name, value in self.control.keys.items()}
        return urlencode(keys | other_keys, safe=":,()[]")

    def exchanged(self):
        """Return the same study and the same claim, with the groups in the other order."""
        return replace(
            self,
            first=self.control,
            control=self.first,
            threshold=0 - self.threshold if self.contrast == "difference" else 1 / self.threshold,
            direction="below" if self.direction == "above" else "above",
            ratio=1 / self.ratio,
        )

    def contrast_between(self, first, control):
        if self.contrast == "difference":
            return first - control
        if self.contrast == "ratio":
            return first / control
        return first / (1 - first) / (control / (1 - control))

    def first_at_threshold(self, control):
        """Return the first group's value at which the contrast with this value of the control is the threshold."""
        if self.contrast == "difference":
            return control + self.threshold
        if self.contrast == "ratio":
            return control * self.threshold
        return self.threshold * control / (1 - control + self.threshold * control)

    @property
    def control_value(self):
        """Return the control's true value if it has one, and else its design prior's mean."""
        if self.control.truth is not None:
            return self.control.truth
        grid = belief_grid(self.model, self.control.belief, grid_size(1))
        return float(grid.values @ grid.weights)

    def assurance(self, size):
        return self.chance(size, self.first.belief, self.control and self.control.belief)

    def power(self, size, truth=None):
        """Return the chance of being convinced with the first group at its true value, or at this one."""
        first = certainly(self.first.truth if truth is None else truth)
        return self.chance(size, first, self.control and certainly(self.control_value))

    def false_positive_rate(self, size):
        if not self.control:
            return self.power(size, self.threshold)
        return self.power(size, self.first_at_threshold(self.control_value))

    def chance(self, size, first_belief, control_belief):
        """Return the chance of being convinced when these beliefs generate the data."""
        size, control_size = self.sizes(size)
        fineness = grid_size(max(size, control_size))
        first, control, cuts = analysis_grids(self, fineness)

        results, chances = belief_grid(self.model, first_belief, fineness).predictions(size)
        cumulative = np.pad(first.posteriors(results, size).cumsum(axis=1), ((0, 0), (1, 0)))
        if self.direction == "below":
            beyond_cuts = cumulative[:, first.values.searchsorted(cuts, "left")]
        else:
            beyond_cuts = 1 - cumulative[:, first.values.searchsorted(cuts, "right")]
        if not self.control:
            return float(chances @ (beyond_cuts[:, 0] >= self.certainty - TIE))

        control_results, control_chances = belief_grid(self.model, control_belief, fineness).predictions(control_size)
        sureness = beyond_cuts @ control.posteriors(control_results, control_size).T
        return float(chances @ (sureness >= self.certainty - TIE) @ control_chances)


def grid_size(size):
    """Return the largest size that a grid is made for. It goes up in steps, so that many sizes share one grid."""
    return 400 * 2 ** int(np.ceil(np.log2(max(size / 400, 1))))


@lru_cache(maxsize=16)
def belief_grid(model, belief, size):
    return Grid.of(model, belief, [*model.cell_ends(size, belief.landmarks), *belief.landmarks])


@lru_cache(maxsize=4)
def analysis_grids(study, size):
    """Return the grids of both priors, and the cut for each value of the control.

    A cut is the value that the first group must be beyond. The first group's cells end at every cut, so that the
    weight beyond it is a plain sum. With one group there is no control's grid, and the threshold is the only cut.
    """
    model = study.model
    groups = [group for group in (study.first, study.control) if group]
    reach = [value for group in groups for value in (*group.prior.landmarks, *group.belief.landmarks, group.truth or 0)]
    common_ends = model.cell_ends(size, np.array(reach))
    first_ends = np.append(common_ends, study.first.prior.landmarks)
    if not study.control:
        return Grid.of(model, study.first.prior, [*first_ends, study.threshold]), None, np.array([study.threshold])

    matching_ends = study.exchanged().first_at_threshold(first_ends)
    control = Grid.of(model, study.control.prior, [*common_ends, *study.control.prior.landmarks, *matching_ends])
    cuts = study.first_at_threshold(control.values)
    # The cuts make most cells tiny, and then four nodes in each are plenty. A discrete control makes few cuts.
    nodes_per_cell = 8 if study.control.prior.atoms else 4
    return Grid.of(model, study.first.prior, [*first_ends, *cuts], nodes_per_cell), control, cuts


def first_and_steady(chances, target):
    """Return the first size that reaches the target, and one more than the last that misses. Sizes start at 1."""
    sizes = np.arange(1, len(chances) + 1)
    reaches = np.asarray(chances) >= target
    return int(sizes[reaches].min()), int(sizes[~reaches].max(initial=0)) + 1
