"""Plans, asked for by their links, against enumeration, simulation and closed forms that share no code with them."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats
from scipy.optimize import elementwise

from explorer import views
from explorer.scenario import link
from tests.enumeration import (
    Beta,
    Binomial,
    Drawn,
    Gamma,
    Group,
    LogitNormal,
    Lognormal,
    Mixture,
    Points,
    Poisson,
    RobustBeta,
    Study,
    first_and_steady,
)

SMALL_ERROR = 2e-6  # in a chance, for a study that can be enumerated
LARGE_ERROR = 1e-4  # in a chance, for 2,000 or more a group
SIZE_ERROR = 0.005  # relative, for a smallest study of that many
WIDTH_ERROR = 1e-4  # relative
SIZES = ("smallest_size", "b_smallest_size", "steady_size", "b_steady_size")
CHANCES = ("planned_assurance", "planned_power", "planned_false_positive_rate")


@cache
def sheet_of(query):
    return views.answered(link.parse(query))


def answers(query, *names):
    return [sheet_of(query).answers[name] for name in names]


def answer(query, name):
    return sheet_of(query).answers[name]


def assert_sizes(query, study, first, steady):
    assert answers(query, *SIZES) == pytest.approx([*study.sizes(first), *study.sizes(steady)]), query


# Cases whose right values are known

RARE_EVENTS = Study(Binomial, Group(Beta(1, 1), truth=0.01), Group(Beta(400, 9600), truth=0.04), direction="below")
RARE_COUNTS = Study(Poisson, Group(Gamma(1, 1), truth=0.01), Group(Gamma(200, 5000), truth=0.04), direction="below")
SURE_ALREADY = Study(Binomial, Group(Beta(45, 55), truth=0.4), Group(Beta(30, 70), truth=0.35))


@cache
def powers_of_rare(study):
    """Return the power at each size to 330, by when it is well past 90%."""
    return [study.power(size) for size in range(1, 331)]


@pytest.mark.parametrize(
    ("study", "size", "power", "digits"),
    [(RARE_EVENTS, 156, 0.76184, 5), (RARE_EVENTS, 229, 0.9066, 4), (SURE_ALREADY, 300, 0.737, 3)],
)
def test_the_enumeration_gives_known_powers(study, size, power, digits):
    assert round(study.power(size), digits) == power


@pytest.mark.slow
@pytest.mark.parametrize(
    ("study", "target", "planned", "smallest"),
    [
        (RARE_EVENTS, 0.75, 100, 156),
        (RARE_EVENTS, 0.85, 1000, 193),
        (RARE_EVENTS, 0.9, 229, 229),
        (RARE_COUNTS, 0.75, 100, 160),
    ],
)
def test_the_smallest_study_of_rare_events_against_a_strong_control(study, target, planned, smallest):
    first, steady = first_and_steady(powers_of_rare(study), target)
    assert first == smallest
    query = study.link(planned, curve="power", power=target)
    assert answer(query, "planned_power") == pytest.approx(study.power(planned), abs=SMALL_ERROR)
    assert_sizes(query, study, first, steady)


@pytest.mark.slow
def test_a_dip_far_beyond_the_planned_size_is_found():
    small, large = (SURE_ALREADY.link(size, curve="power", power=0.8) for size in (10, 300))
    assert answer(large, "planned_power") == pytest.approx(0.737, abs=5e-4)
    assert answers(small, *SIZES) == answers(large, *SIZES)
    steady = int(answer(small, "steady_size"))
    assert steady > 300
    assert SURE_ALREADY.power(steady - 1) < 0.8
    assert all(SURE_ALREADY.power(size) >= 0.8 for size in range(steady, steady + 10))


@pytest.mark.parametrize(
    ("query", "width"),
    [
        ("width=0.02&future=2500&mixture=0.8:3000:7000,0.2:1:1", 0.019896992),
        ("app=normal&sigma=1&width=0.25&future=50&mixture=0.5:0:0.02,0.5:0.5:0.02", 0.188464),
    ],
)
def test_known_expected_widths(query, width):
    assert planned_width(query) == pytest.approx(width, rel=WIDTH_ERROR)


def test_how_many_clean_items_would_convince():
    """After n clean items, a uniform prior leaves 0.95^(n + 1) above 5%, and that is first under 5% at 58."""
    query = "alpha=1&beta=1&view=whatif&suppose=0&threshold=0.05&direction=below&certainty=0.95"
    assert "58" in sheet_of(query).sentence.replace(",", " ").split()


# Random small studies

ATTEMPTS = 100  # at drawing a study that suits a test
CONTRASTS = {Binomial: ("difference", "ratio", "odds"), Poisson: ("difference", "ratio")}
# The first group's prior and the control's. Every kind is met on both sides.
PAIRINGS = [
    (Binomial, "conjugate", "robust"),
    (Binomial, "mixture", "drawn"),
    (Binomial, "robust", "points"),
    (Binomial, "drawn", "transformed"),
    (Binomial, "points", "points"),
    (Binomial, "transformed", "mixture"),
    (Binomial, "conjugate", "strong"),
    (Poisson, "conjugate", "transformed"),
    (Poisson, "mixture", "conjugate"),
    (Poisson, "drawn", "mixture"),
    (Poisson, "points", "drawn"),
    (Poisson, "transformed", "strong"),
]


def rounded(values):
    """Return plain numbers of four digits, which keep a link readable."""
    if np.ndim(values):
        return tuple(map(rounded, values))
    return float(f"{values:.4g}")


def conjugate(model, mean, events):
    """Return the conjugate prior with this mean that is worth so many events."""
    if model is Binomial:
        return Beta(rounded(events), rounded(max(events * (1 - mean) / mean, 0.5)))
    return Gamma(rounded(events), rounded(events / mean))


def random_prior(rng, model, kind, mean):
    """Return a prior of that kind which is centred near the mean, and leaves room for values well away from it."""
    highest = min(4 * mean, 0.98)
    if kind == "conjugate":
        return conjugate(model, mean, rng.uniform(0.5 if model is Binomial else 1.5, 4))
    if kind == "strong":
        return conjugate(model, mean, rng.uniform(100, 400))
    if kind == "mixture":
        parts = conjugate(model, mean, rng.uniform(8, 25)), conjugate(model, 1.3 * mean, rng.uniform(2, 4))
        return Mixture(rounded(rng.uniform(0.2, 0.8, 2)), parts)
    if kind == "robust":
        return RobustBeta.of(conjugate(model, mean, rng.uniform(8, 25)), rounded(rng.uniform(0.1, 0.4)))
    if kind == "drawn":
        values = 0, mean * rng.uniform(0.5, 0.9), mean * rng.uniform(1, 1.3), highest
        return Drawn(rounded(values), rounded([*rng.uniform(0.2, 1, 3), 0]))
    if kind == "points":
        values = np.linspace(0.15 * mean, highest, 7) * rng.uniform(0.95, 1, 7)
        return Points(rounded(values), rounded(rng.uniform(0.2, 1, 7)))
    assert kind == "transformed"
    if model is Binomial:
        return LogitNormal(rounded(special.logit(mean)), rounded(rng.uniform(0.5, 1.2)))
    return Lognormal(rounded(np.log(mean)), rounded(rng.uniform(0.3, 0.5)))


def random_study(rng, place):
    """Return a study whose conclusion is true at its true values.

    Its `place` in the pairings settles the kinds of prior, and takes the other features in turn, so that none is
    missed by chance. A strong control goes with rare events.
    """
    model, first_kind, control_kind = PAIRINGS[place]
    contrasts = CONTRASTS[model]
    contrast = contrasts[place % len(contrasts)]
    direction = ("above", "below")[place // 3 % 2]
    has_margin = place % 4 in (1, 2)
    has_design_priors = place % 5 in (0, 2)
    ratio = (1, 0.5, 2, 1 / 3, 1.5)[place % 5]

    if control_kind == "strong":
        higher = rng.uniform(0.04, 0.08)
        lower = higher * rng.uniform(0.15, 0.3)
    else:
        higher = rng.uniform(0.4, 0.7)
        lower = higher * rng.uniform(0.4, 0.6)
    truth, control_truth = rounded((higher, lower) if direction == "above" else (lower, higher))
    first = Group(random_prior(rng, model, first_kind, (truth + control_truth) / 2), truth=truth)
    control = Group(random_prior(rng, model, control_kind, control_truth), truth=control_truth)
    if has_design_priors:
        first = replace(first, design=conjugate(model, truth, rng.uniform(10, 30)))
        control = replace(control, design=random_prior(rng, model, "mixture", control_truth))

    margin = rng.choice([-1, 1]) * rng.uniform(0.05, 0.2) if has_margin else 0
    threshold = margin * control_truth if contrast == "difference" else 1 + margin
    certainty = float(rng.choice([0.8, 0.9, 0.95, 0.975]))
    return Study(model, first, control, contrast, rounded(threshold), direction, certainty, ratio)


@cache
def random_plan(place):
    """Return a study, and a size at which its allocation is exact and its power is neither near 0 nor near 1."""
    for attempt in range(ATTEMPTS):
        rng = np.random.default_rng([place, attempt])
        study = random_study(rng, place)
        size = 6 * int(rng.integers(2, 26))
        if 0.1 < study.power(size) < 0.95:
            return study, size
    raise AssertionError("No study that was drawn has a middling power.")


def pairing(place):
    model, first_kind, control_kind = PAIRINGS[place]
    return f"{model.app}-{first_kind}-{control_kind}"


@pytest.mark.random
@pytest.mark.parametrize("place", range(len(PAIRINGS)), ids=pairing)
def test_the_planned_study_agrees_with_enumeration(place):
    study, size = random_plan(place)
    query = study.link(size, curve="power")
    expected = [study.assurance(size), study.power(size), study.false_positive_rate(size)]
    assert answers(query, *CHANCES) == pytest.approx(expected, abs=SMALL_ERROR), query


@pytest.mark.random
@pytest.mark.parametrize("place", [0, 9], ids=pairing)
def test_one_group_agrees_with_enumeration(place):
    study, size = random_plan(place)
    study = replace(study, control=None, threshold=study.control.truth)
    query = study.link(size, curve="power")
    expected = [study.assurance(size), study.power(size), study.false_positive_rate(size)]
    assert answers(query, *CHANCES) == pytest.approx(expected, abs=SMALL_ERROR), query


def settled_search(place, curve):
    """Return a study, a target, and the first and the steady size, where trying every size to 160 settles them.

    The target is below everything in the second half of those sizes by more than the deepest tooth there, and far
    larger studies clear it too. No size comes so near to it that a permitted error could change the answer. Of such
    targets, it is the one that puts the two sizes furthest apart.
    """
    for attempt in range(ATTEMPTS):
        study = random_study(np.random.default_rng([place, attempt]), place)
        chance = getattr(study, curve)
        least_far_out = min(chance(200), chance(400))
        if chance(1) > 0.3 or min(chance(80), least_far_out) < 0.6:
            continue
        chances = np.array([chance(size) for size in range(1, 161)])
        later = chances[80:]
        deepest_tooth = (np.maximum.accumulate(later) - later).max()
        highest = min(later.min() - deepest_tooth, least_far_out, 0.97) - 0.02
        sizes = {
            target: first_and_steady(chances, target)
            for target in rounded(np.arange(0.5, highest, 0.005))
            if abs(chances - target).min() > 10 * SMALL_ERROR
        }
        if sizes:
            target = max(sizes, key=lambda target: (np.ptp(sizes[target]), target))
            return study, target, *sizes[target]
    raise AssertionError("No study that was drawn is settled by these sizes.")


@pytest.mark.random
@pytest.mark.parametrize(
    ("place", "curve"),
    [(0, "assurance"), (1, "power"), (2, "power"), (3, "power"), (6, "power"), (11, "power")],
)
def test_the_smallest_study_agrees_with_enumeration_whatever_is_planned(place, curve):
    study, target, first, steady = settled_search(place, curve)
    for planned in (6, 240):
        assert_sizes(study.link(planned, curve=curve, **{curve: target}), study, first, steady)


# Which group is the control


def exchanged_link(study, size, **keys):
    return study.exchanged().link(study.sizes(size)[1], control="a", b_future=size, **keys)


@pytest.mark.random
@pytest.mark.parametrize("place", [0, 1, 5, 7], ids=pairing)
def test_the_order_of_the_groups_changes_nothing(place):
    study, size = random_plan(place)
    usual, exchanged = study.link(size, curve="power"), exchanged_link(study, size, curve="power")
    assert answers(exchanged, *CHANCES) == pytest.approx(answers(usual, *CHANCES), abs=SMALL_ERROR), exchanged
    exchanged_sizes = answers(exchanged, "b_smallest_size", "smallest_size", "b_steady_size", "steady_size")
    assert exchanged_sizes == pytest.approx(answers(usual, *SIZES)), exchanged


def test_without_true_values_the_false_positive_rate_is_at_the_mean_of_the_control():
    study = Study(Binomial, Group(Beta(0.5, 1)), Group(RobustBeta.of(Beta(11, 32), 0.2)), ratio=0.25)
    for query in (study.link(24, curve="risk"), exchanged_link(study, 24, curve="risk")):
        rate = answer(query, "planned_false_positive_rate")
        assert rate == pytest.approx(study.false_positive_rate(24), abs=SMALL_ERROR), query


# Large studies


def assert_about_the_smallest(query, chance, target):
    """The chance must cross the target within the permitted error of the size that is given."""
    size = answer(query, "smallest_size")
    assert size > 2000
    assert chance(int(size / (1 + SIZE_ERROR)) - 1) < target <= chance(int(size / (1 - SIZE_ERROR)))
    assert "about" in sheet_of(query).sentence.lower()


@dataclass(frozen=True)
class NormalGroup:
    mean: float
    sd: float
    sigma: float
    truth: float

    def keys(self, prefix=""):
        return "&".join(f"{prefix}{name}={value}" for name, value in vars(self).items())

    def weight_of_data(self, size):
        return self.sd**2 / (self.sd**2 + self.sigma**2 / size)

    def posterior_variance(self, size):
        return self.weight_of_data(size) * self.sigma**2 / size

    def moments_of_posterior_mean(self, size, *, at_truth):
        """Return the mean and the variance that the posterior mean has before the data are seen."""
        weight, noise = self.weight_of_data(size), self.sigma**2 / size
        if at_truth:
            return self.mean + weight * (self.truth - self.mean), weight**2 * noise
        return self.mean, weight**2 * (self.sd**2 + noise)


@dataclass(frozen=True)
class NormalStudy:
    """The difference of the posterior means is normal, and convinces once it is far enough above the threshold."""

    first: NormalGroup
    control: NormalGroup
    threshold: float = 0
    ratio: float = 1

    def link(self, size, curve):
        rule = f"threshold={self.threshold}&certainty=0.975&future={size}&b_future={round(size * self.ratio)}"
        return f"app=normal&groups=2&view=plan&curve={curve}&{self.first.keys()}&{self.control.keys('b_')}&{rule}"

    def chance(self, size, *, at_truth):
        control_size = np.floor(size * self.ratio + 0.5)
        mean, variance = self.first.moments_of_posterior_mean(size, at_truth=at_truth)
        control_mean, control_variance = self.control.moments_of_posterior_mean(control_size, at_truth=at_truth)
        posterior_sd = np.sqrt(self.first.posterior_variance(size) + self.control.posterior_variance(control_size))
        needed = self.threshold + stats.norm.ppf(0.975) * posterior_sd
        return stats.norm.sf(needed, mean - control_mean, np.sqrt(variance + control_variance))

    def power(self, size, truth=None):
        first = self.first if truth is None else replace(self.first, truth=truth)
        return replace(self, first=first).chance(size, at_truth=True)


NORMAL_STUDIES = {
    "margin": (NormalStudy(NormalGroup(0.1, 0.3, 2, 0.12), NormalGroup(0, 0.05, 3, 0.01), 0.02, 0.5), 8000),
    "vague control": (NormalStudy(NormalGroup(0.03, 0.002, 1, 0.031), NormalGroup(0, 1000, 1, 0.01)), 100_000),
}


@pytest.mark.parametrize("name", NORMAL_STUDIES)
def test_large_normal_studies_agree_with_the_closed_form(name):
    study, size = NORMAL_STUDIES[name]
    query = study.link(size, "power") + "&power=0.8"
    at_threshold = study.control.truth + study.threshold
    expected = [study.chance(size, at_truth=False), study.power(size), study.power(size, at_threshold)]
    assert answers(query, *CHANCES) == pytest.approx(expected, abs=LARGE_ERROR)
    assert_about_the_smallest(query, study.power, 0.8)


def test_a_large_study_of_waiting_times_agrees_with_an_integral():
    """The hazard ratio's posterior is a scaled beta prime, so what convinces is a ratio of the posteriors' rates."""
    prior, control_prior, threshold = Gamma(20, 210), Gamma(50, 450), 0.98

    def chance(events, total_time, control_total_time):
        quantile = stats.betaprime.ppf(0.95, prior.shape + events, control_prior.shape + events)
        shares = (np.arange(2000) + 0.5) / 2000
        control_rates = control_prior.rate + control_total_time.ppf(shares)
        return total_time.sf(quantile * control_rates / threshold - prior.rate).mean()

    def power(events, truth=0.094):
        return chance(events, stats.gamma(events, scale=1 / truth), stats.gamma(events, scale=1 / 0.1))

    query = (
        "app=exponential&groups=2&view=plan&curve=power&shape=20&rate=210&b_shape=50&b_rate=450&contrast=ratio"
        "&threshold=0.98&direction=below&certainty=0.95&truth=0.094&b_truth=0.1&future=5000&power=0.8"
    )
    predicted = (stats.betaprime(5000, each.shape, scale=each.rate) for each in (prior, control_prior))
    expected = [chance(5000, *predicted), power(5000), power(5000, truth=0.1 * threshold)]
    assert answers(query, *CHANCES) == pytest.approx(expected, abs=LARGE_ERROR)
    assert_about_the_smallest(query, power, 0.8)


LARGE_COUNTED_STUDIES = {
    "beta": Study(Binomial, Group(Beta(1, 1), truth=0.125), Group(RobustBeta.of(Beta(20, 180), 0.2), truth=0.1)),
    "gamma": Study(
        Poisson, Group(Lognormal(-2.3, 0.3), truth=0.08), Group(Gamma(30, 300), truth=0.1), "ratio", 0.95, "below"
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", LARGE_COUNTED_STUDIES)
def test_studies_of_thousands_agree_with_enumeration(name):
    study = LARGE_COUNTED_STUDIES[name]
    query = study.link(2500, curve="power", power=0.9)
    found = answers(query, "planned_power", "planned_false_positive_rate")
    assert found == pytest.approx([study.power(2500), study.false_positive_rate(2500)], abs=LARGE_ERROR)
    assert_about_the_smallest(query, study.power, 0.9)


def assert_agrees_with_simulation(chance, convinced):
    standard_error = convinced.std() / np.sqrt(len(convinced))
    assert chance == pytest.approx(convinced.mean(), abs=4 * standard_error)


@pytest.mark.random
def test_a_huge_study_with_robust_priors_agrees_with_simulation():
    """So many trials make the log odds ratio's posterior normal, and the two equal priors' slight pulls cancel."""
    rng, size, draws = np.random.default_rng(1), 100_000, 400_000
    query = (
        "groups=2&view=plan&curve=risk&alpha=15.9&beta=66.9&robust=0.2&b_alpha=15.9&b_beta=66.9&b_robust=0.2"
        "&contrast=odds&threshold=1&certainty=0.975&direction=below&future=100000"
    )

    def convinced(truths):
        successes = rng.binomial(size, truths) + 0.5
        failures = size + 1 - successes
        first, control = np.log(successes / failures)
        sd = np.sqrt((1 / successes + 1 / failures).sum(axis=0))
        return stats.norm.cdf(0, first - control, sd) >= 0.975

    is_vague = rng.random((2, draws)) < 0.2
    truths = np.where(is_vague, rng.random((2, draws)), rng.beta(15.9, 66.9, (2, draws)))
    mean = 0.8 * 15.9 / (15.9 + 66.9) + 0.2 * 0.5
    assert_agrees_with_simulation(answer(query, "planned_assurance"), convinced(truths))
    assert_agrees_with_simulation(answer(query, "planned_false_positive_rate"), convinced(np.full((2, draws), mean)))


@pytest.mark.random
def test_a_huge_study_of_counts_agrees_with_simulation():
    """With tens of thousands of events in each group, the difference of the two gamma posteriors is normal."""
    rng, draws = np.random.default_rng(2), 400_000
    query = (
        "app=gamma&groups=2&view=plan&shape=400&rate=190&b_shape=900&b_rate=450&threshold=0.05&certainty=0.95"
        "&future=60000&b_future=20000&assurance=0.5"
    )
    shapes, rates, units = np.array([[400], [900]]), np.array([[190], [450]]), np.array([[60_000], [20_000]])
    counts = rng.poisson(units * rng.gamma(shapes, 1 / rates, (2, draws)))
    means = (shapes + counts) / (rates + units)
    sd = np.sqrt((means / (rates + units)).sum(axis=0))
    convinced = stats.norm.sf(0.05, means[0] - means[1], sd) >= 0.95
    assert_agrees_with_simulation(answer(query, "planned_assurance"), convinced)


# Expected width

TAILS = (0.025, 0.975)


def planned_width(query):
    return answer(f"view=plan&curve=width&{query}", "planned_width")


def mixture_intervals(joint, family, *parameters):
    """Return both ends of the interval after each result, under a mixture of conjugate priors.

    `joint` is each component's weight times its chance of the result, with a row for each result. The `parameters`
    give the components' posteriors in that `family`, in the same layout.
    """
    weights = joint / joint.sum(axis=1, keepdims=True)
    parameters = [np.broadcast_to(each, joint.shape) for each in parameters]

    def excess(values, rows, tail):
        below = family.cdf(values[:, None], *(each[rows] for each in parameters))
        return (weights[rows] * below).sum(axis=1) - tail

    def quantiles(tail):
        """A mixture's quantile lies among those of its components."""
        lowest = family.ppf(tail - 0.01, *parameters).min(axis=1)
        highest = family.ppf(tail + 0.01, *parameters).max(axis=1)
        found = elementwise.find_root(excess, (lowest, highest), args=(np.arange(len(joint)), tail))
        assert found.success.all()
        return found.x

    return map(quantiles, TAILS)


def beta_width(components, size):
    weights, alphas, betas = np.transpose(components)
    successes = np.arange(size + 1)[:, None]
    joint = weights * stats.betabinom.pmf(successes, size, alphas, betas)
    low, high = mixture_intervals(joint, stats.beta, alphas + successes, betas + size - successes)
    return joint.sum(axis=1) @ (high - low)


def gamma_width(components, size):
    weights, shapes, rates = np.transpose(components)
    predicted = stats.nbinom(shapes, rates / (rates + size))
    counts = np.arange(predicted.isf(1e-11).max())[:, None]
    joint = weights * predicted.pmf(counts)
    low, high = mixture_intervals(joint, stats.gamma, shapes + counts, 0, 1 / (rates + size))
    return joint.sum(axis=1) @ (high - low)


def normal_width(components, size):
    """The known SD is 1."""
    weights, means, sds = np.transpose(components)
    spreads = np.sqrt(sds**2 + 1 / size)
    sample_means = np.linspace((means - 7 * spreads).min(), (means + 7 * spreads).max(), 8001)[:, None]
    joint = weights * stats.norm.pdf(sample_means, means, spreads)
    precisions = 1 / sds**2 + size
    centres = (means / sds**2 + size * sample_means) / precisions
    low, high = mixture_intervals(joint, stats.norm, centres, precisions**-0.5)
    return np.average(high - low, weights=joint.sum(axis=1))


@pytest.mark.parametrize(
    ("prior", "size", "exact_width", "components"),
    [
        ("mixture=0.5:100:900,0.5:800:200", 12, beta_width, [(0.5, 100, 900), (0.5, 800, 200)]),
        ("mixture=0.7:900:2100,0.3:1200:1800", 600, beta_width, [(0.7, 900, 2100), (0.3, 1200, 1800)]),
        ("alpha=150&beta=350&robust=0.2", 900, beta_width, [(0.8, 150, 350), (0.2, 1, 1)]),
        ("alpha=0.05&beta=0.3", 1500, beta_width, [(1, 0.05, 0.3)]),
        ("app=gamma&mixture=0.6:400:200,0.4:900:300", 20, gamma_width, [(0.6, 400, 200), (0.4, 900, 300)]),
        ("app=gamma&shape=200&rate=100&robust=0.2", 40, gamma_width, [(0.8, 200, 100), (0.2, 2, 1)]),
        ("app=gamma&shape=0.1&rate=0.5", 50, gamma_width, [(1, 0.1, 0.5)]),
        ("app=normal&sigma=1&mean=0&sd=0.05&robust=0.2", 100, normal_width, [(0.8, 0, 0.05), (0.2, 0, 1)]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_expected_width_under_conjugate_components(prior, size, exact_width, components):
    expected = exact_width(components, size)
    assert planned_width(f"{prior}&future={size}&width={expected:.2g}") == pytest.approx(expected, rel=WIDTH_ERROR)


@pytest.mark.parametrize(
    ("model", "prior", "size"),
    [
        (Binomial, Drawn((0.1, 0.2, 0.3, 0.5, 0.6, 0.8), (0, 3, 0, 0, 1, 0)), 150),
        (Poisson, Drawn((1, 2, 3, 6), (1, 4, 0.5, 0.5)), 25),
    ],
)
def test_expected_width_under_a_drawn_prior(model, prior, size):
    """The grid has over a hundred cells to a posterior's SD, so a quantile can be read off by interpolation."""
    ends = np.linspace(prior.values[0], prior.values[-1], 14_001)
    middles = (ends[1:] + ends[:-1]) / 2
    results = model.results(size, ends[-1])
    joint = np.exp(model.log_likelihood(results, size, middles)) * prior.density(middles)
    widths = [np.ptp(np.interp(TAILS, row.cumsum() / row.sum(), ends[1:])) for row in joint]
    expected = np.average(widths, weights=joint.sum(axis=1))
    query = f"app={model.app}&drawn={prior.keys['drawn']}&future={size}&width={expected:.2g}"
    assert planned_width(query) == pytest.approx(expected, rel=WIDTH_ERROR)


@pytest.mark.parametrize(
    ("source", "total_time"),
    [
        ("width_at=truth&truth=14", stats.gamma(30, scale=14)),
        ("design=gamma(8,100)", stats.betaprime(30, 8, scale=100)),
    ],
    ids=["at the truth", "over a design prior"],
)
def test_expected_width_of_a_lifetime_under_a_robust_prior(source, total_time):
    """The vague part is worth one event, so over that prior itself the expected lifetime and width are infinite."""
    weights, shapes, rates = np.transpose([(0.8, 40, 400), (0.2, 1, 10)])
    times = np.geomspace(total_time.ppf(1e-10), total_time.isf(1e-10), 1001)
    joint = weights * stats.betaprime.pdf(times[:, None], 30, shapes, scale=rates)
    low, high = mixture_intervals(joint, stats.gamma, shapes + 30, 0, 1 / (rates + times[:, None]))
    expected = integrate.simpson((1 / low - 1 / high) * total_time.pdf(times), x=times)
    query = f"app=exponential&ask=lifetime&shape=40&rate=400&robust=0.2&future=30&width=5&{source}"
    assert planned_width(query) == pytest.approx(expected, rel=WIDTH_ERROR)


# The smallest effect that can be detected


@pytest.mark.random
@pytest.mark.parametrize(("place", "has_control_truth"), [(0, False), (1, True), (5, True), (8, False), (11, True)])
def test_the_detectable_effect_has_the_wanted_power(place, has_control_truth):
    study, size = random_plan(place)
    control = study.control if has_control_truth else replace(study.control, truth=None)
    study, possible_truth = replace(study, first=replace(study.first, truth=None), control=control), study.first.truth
    target = round(study.power(size, possible_truth), 2)
    query = study.link(size, curve="effect", power=target)
    truth, effect = answers(query, "detectable_truth", "detectable_effect")
    assert study.power(size, truth) == pytest.approx(target, abs=2 * SMALL_ERROR), query
    assert effect == pytest.approx(study.contrast_between(truth, study.control_value), rel=1e-6), query


def test_the_detectable_effect_with_the_control_first():
    study = Study(Binomial, Group(Beta(1, 1)), Group(Beta(12, 28), truth=0.25), "ratio", 1.1, ratio=0.5)
    query = exchanged_link(study, 80, curve="effect", power=0.8)
    truth, effect = answers(query, "detectable_truth", "detectable_effect")
    assert study.power(80, truth) == pytest.approx(0.8, abs=2 * SMALL_ERROR)
    assert effect == pytest.approx(0.25 / truth, rel=1e-6)  # A contrast is always of the first group to the second.


@pytest.mark.parametrize(
    "study",
    [
        Study(Binomial, Group(RobustBeta.of(Beta(6, 14), 0.2)), threshold=0.3),
        Study(Poisson, Group(Lognormal(0, 0.5)), threshold=1.2, direction="below"),
    ],
    ids=["beta", "gamma"],
)
def test_the_detectable_value_in_one_group(study):
    truth = answer(study.link(45, curve="effect", power=0.9), "detectable_truth")
    assert study.power(45, truth) == pytest.approx(0.9, abs=2 * SMALL_ERROR)


def test_the_detectable_difference_of_normal_means():
    study = NormalStudy(NormalGroup(0.5, 2, 3, 1), NormalGroup(0, 0.4, 2, 0.2), threshold=0.1, ratio=0.5)
    truth = optimize.brentq(lambda value: study.power(120, value) - 0.8, 0, 10)
    found = answers(study.link(120, "effect") + "&power=0.8", "detectable_truth", "detectable_effect")
    assert found == pytest.approx([truth, truth - 0.2], abs=1e-5)


def test_the_detectable_normal_mean_under_a_flat_prior_is_the_classical_one():
    query = "app=normal&flat=1&sigma=3&view=plan&curve=effect&future=50&threshold=1&certainty=0.975&power=0.8"
    expected = 1 + (stats.norm.ppf(0.975) + stats.norm.ppf(0.8)) * 3 / np.sqrt(50)
    assert answer(query, "detectable_truth") == pytest.approx(expected, abs=1e-5)
