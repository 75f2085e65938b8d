"""`import explorer` with priors of any shape, and with an unknown SD."""

import math
import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy import integrate, special, stats

import explorer
from explorer import (
    Beta,
    Discrete,
    Drawn,
    Gamma,
    HalfNormal,
    InputError,
    LogitNormal,
    LogNormal,
    Mixture,
    Normal,
    NormalGamma,
    StudentT,
    Truncated,
    Uniform,
    bayes_factor,
    log_marginal_likelihood,
    summarise,
    update,
)
from explorer.api.distributions import public
from explorer.scenario import link
from tests.api.test_conjugate import JUNK

TRIANGLE = [(0, 0), (0.25, 3), (1, 0)]
THREE = Discrete([(0.8, 0.65), (0.2, 0.1), (0.5, 0.25)])
JOINT = NormalGamma(1, 2, 3, 4)
PEERS = [
    (StudentT(1, 2, 5), stats.t(5, 1, 2)),
    (LogNormal(1, 0.5), stats.lognorm(0.5, scale=math.e)),
    (LogitNormal(0.5, 0.8), stats.johnsonsb(-0.5 / 0.8, 1 / 0.8)),
    (HalfNormal(sd=2), stats.halfnorm(scale=2)),
    (Uniform(0.05, 0.95), stats.uniform(0.05, 0.9)),
    (Drawn(np.array(TRIANGLE)), stats.triang(0.25)),
    (Truncated(Normal(0, 1), 0, 1), stats.truncnorm(0, 1)),
    (Truncated(Normal(0, 1), high=2), stats.truncnorm(-math.inf, 2)),
    (Truncated(Gamma(1, 1), high=1), stats.truncexpon(1)),
    (Truncated(Normal(0, math.inf), 0.05, 0.95), stats.uniform(0.05, 0.9)),
    (Beta(2, 3), stats.beta(2, 3)),
    (Gamma(2, 3), stats.gamma(2, scale=1 / 3)),
]
MODELS = [  # data, the parameter's range, the likelihood
    ({"successes": 3, "trials": 5}, (0, 1), lambda x: stats.binom.pmf(3, 5, x)),
    ({"count": 3, "units": 2}, (0, math.inf), lambda x: stats.poisson.pmf(3, 2 * x)),
    ({"n": 4, "sample_mean": 0.7, "sigma": 1}, (-math.inf, math.inf), lambda x: stats.norm.pdf(0.7, x, 0.5)),
    ({"n": 2, "sum_squares": 5}, (0, math.inf), lambda x: stats.norm.pdf([1, 2], 0, x**-0.5).prod()),
    ({"events": 2, "time": 3}, (0, math.inf), lambda x: stats.expon.pdf([1, 2], scale=1 / x).prod()),
]


def drawn(prior, **data):
    return explorer.plot(prior, Figure().subplots(), **data)


@pytest.mark.parametrize(("ours", "peer"), PEERS, ids=[str(ours) for ours, _ in PEERS])
class TestEachKind:
    def test_agrees_with_scipy(self, ours, peer):
        x, p = [-1, 0.1, 0.9, 1.5, 4], [0, 0.1, 0.9, 1]
        for method in ("pdf", "cdf", "sf"):
            assert getattr(ours, method)(x) == approx(getattr(peer, method)(x))
        assert ours.quantile(p) == approx(peer.ppf(p))
        assert (ours.mean, ours.sd, summarise(ours).median) == approx((peer.mean(), peer.std(), peer.median()))

    def test_is_a_value(self, ours, peer):
        assert {pickle.loads(pickle.dumps(ours)), eval(repr(ours), {**vars(explorer), "inf": math.inf})} == {ours}
        with pytest.raises(FrozenInstanceError):
            ours.belief = None

    def test_is_plotted_over_its_own_range(self, ours, peer):
        low, high = drawn(ours).get_xlim()
        assert low <= peer.ppf(0.05) < peer.ppf(0.95) <= high

    @pytest.mark.parametrize(("data", "span", "likelihood"), MODELS, ids=["-".join(data) for data, *_ in MODELS])
    def test_updates_as_quadrature_does_or_spills(self, ours, peer, data, span, likelihood):
        low, high = peer.support()
        if low < span[0] or high > span[1]:
            with pytest.raises(InputError, match="Truncate it"):
                update(ours, **data)
            return
        area, first = (
            integrate.quad(lambda x, power: x**power * peer.pdf(x) * likelihood(x), low, high, (power,))[0]
            for power in (0, 1)
        )
        assert update(ours, **data).mean == approx(first / area, rel=1e-5)
        assert log_marginal_likelihood(ours, **data) == approx(math.log(area), abs=1e-5)
        assert bayes_factor(ours, 0.5, **data) == approx(likelihood(0.5) / area, rel=1e-5)


def test_published_cases():
    values, probabilities = zip(*update(THREE, successes=1, trials=6).points, strict=True)  # Bayes Rules!, ch. 2
    assert THREE.points == ((0.2, 0.1), (0.5, 0.25), (0.8, 0.65))
    assert (values, probabilities) == ((0.2, 0.5, 0.8), approx((0.616736854, 0.367603811, 0.0156593342)))
    assert math.exp(log_marginal_likelihood(THREE, successes=1, trials=6)) == approx(0.0637575, rel=1e-5)
    albert = update(StudentT(100, 6.849349, 2), n=4, sigma=15, sample_mean=125)
    assert (albert.mean, albert.sd) == approx((118.084119, 7.88517363))
    assert bayes_factor(Beta(1, 1), 0.5, successes=20, trials=60) == approx(1 / 4.50883913)  # JASP


def test_a_posterior_serves_as_a_prior():
    first = update(Drawn([(0, 0), (1, 2)]), successes=1, trials=3)  # Beta(2, 1), by quadrature
    assert update(first, successes=2, trials=4).cdf(0.4) == approx(stats.beta.cdf(0.4, 5, 5))
    assert Mixture.of([(1, first), (3, Beta(1, 3))]).mean == approx(0.5 / 4 + 0.25 * 3 / 4)
    assert Truncated(first, high=0.5).cdf(0.3) == approx(2 * stats.beta.cdf(0.3, 3, 3))
    assert drawn(first).get_xlabel() == drawn(Beta(3, 3)).get_xlabel()
    assert pickle.loads(pickle.dumps(first)) == first != update(Drawn([(0, 0), (1, 2)]), successes=2, trials=3)


def test_many_studies_each_with_its_own_sd_equal_their_pool():
    means, sigmas = np.linspace(1, 3, 15), np.linspace(2, 5, 15)
    belief = prior = StudentT(0, 1, 3)
    for mean, sigma in zip(means, sigmas, strict=True):
        belief = update(belief, n=1, sample_mean=mean, sigma=sigma)
    pooled = update(prior, n=1, sample_mean=np.average(means, weights=sigmas**-2), sigma=sum(sigmas**-2) ** -0.5)
    assert (belief.mean, belief.sd) == approx((pooled.mean, pooled.sd))
    drawn(belief)


def test_a_discrete_value_stays_possible_however_far_the_data_are():
    far = update(Discrete({0.1: 1, 0.9: 1}), successes=1000, trials=1000)
    assert far.points == ((0.1, 0), (0.9, 1))
    assert update(far, successes=0, trials=1000).mean == approx(0.5)


def test_a_spike_and_slab_gains_weight_by_the_bayes_factor():
    after = update(Mixture.of([(1, Discrete({0.5: 1})), (1, Beta(1, 1))]), successes=20, trials=60)
    assert after.weights == approx(np.array([1, 4.50883913]) / 5.50883913)
    assert [part for _, part in after.parts] == [Discrete({0.5: 1}), Beta(21, 41)]


def test_a_density_is_zero_beyond_its_own_range_in_a_wider_one():
    x = np.array([-1, 0.5, 2])
    mixed = Mixture.of([(1, Beta(1, 1)), (1, Mixture.of([(1, Gamma(1, 1)), (1, Normal(0, 1))]))])
    assert mixed.pdf(x) == approx(stats.uniform.pdf(x) / 2 + stats.expon.pdf(x) / 4 + stats.norm.pdf(x) / 4)
    assert mixed.weights == approx([0.5, 0.5])
    assert summarise(mixed, 0.9, "hdi").mean == approx(0.5)
    ours, peer = (drawn(prior, count=9, units=3).lines[0].get_xydata() for prior in (Beta(1, 1), Uniform(0, 1)))
    assert np.nanmax(ours[ours[:, 1] > 0, 0]) == approx(np.nanmax(peer[peer[:, 1] > 0, 0]))


def test_what_truncation_removes_does_not_spill():
    points = Truncated(Discrete({-1: 5, 0.25: 1, 0.75: 1}), low=0)
    assert update(points, successes=1, trials=1).points == ((0.25, 0.25), (0.75, 0.75))
    drawn(points, successes=1, trials=1)
    blocks = Truncated(Mixture.of([(1, Uniform(-2, -1)), (1, Uniform(0, 3))]), 0, 1)
    assert update(blocks, successes=1, trials=1).mean == approx(2 / 3)


def test_the_reference_prior_gives_the_classical_intervals():
    after = update(NormalGamma.reference(), n=10, sample_mean=5, sample_sd=2)
    assert summarise(after).interval[0] == approx(stats.t.interval(0.95, 9, 5, 2 / math.sqrt(10)))
    assert after.sigma.quantile([0.1, 0.9]) == approx(2 * np.sqrt(9 / stats.chi2.ppf([0.9, 0.1], 9)))
    assert after.next.cdf(7) == approx(stats.t.cdf(7, 9, 5, 2 * math.sqrt(1.1)))
    assert [drawn(each).get_xlabel() for each in (after.sigma, after.next)] == ["Value"] * 2
    assert update(NormalGamma.reference(), n=10**8, sample_mean=5, sample_sd=2).next.sd == approx(2)


def test_an_unknown_sd_one_observation_at_a_time():
    sample = np.array([2.0, 3.5, 0.5, 4.0])
    data = {"n": 4, "sample_mean": sample.mean(), "sample_sd": sample.std(ddof=1)}
    for prior in (JOINT, NormalGamma.reference()):
        belief = prior
        for value in sample:
            belief = update(belief, n=1, sample_mean=value)
        assert belief.parameters == approx(update(prior, **data).parameters)
    marginal = stats.multivariate_t(np.ones(4), 4 / 3 * (np.eye(4) + 1 / 2), 6).logpdf(sample)
    at_null = stats.multivariate_t(np.zeros(4), (4 + 1) / 3.5 * np.eye(4), 7).logpdf(sample)
    assert log_marginal_likelihood(JOINT, **data) == approx(marginal)
    assert bayes_factor(JOINT, 0, **data) == approx(math.exp(at_null - marginal))


def test_a_mixture_of_normal_gammas_has_their_other_sides():
    mixed = Mixture.of([(1, JOINT), (3, NormalGamma(5, 1, 2, 2))])
    assert mixed.next.mean == approx(4)
    assert mixed.sigma.cdf(1) == approx(special.gammaincc([3, 2], [4, 2]) @ [0.25, 0.75])
    assert update(mixed, n=3, sample_mean=2, sample_sd=1).sigma.proper


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("app=normal&prior=t:1:2:3", StudentT(1, 2, 3)),
        ("app=gamma&prior=lognormal:1:2", LogNormal(1, 2)),
        ("app=gamma&prior=halfnormal:2", HalfNormal(2)),
        ("prior=logitnormal:1:2", LogitNormal(1, 2)),
        ("prior=uniform:0:0.5", Uniform(0, 0.5)),
        ("drawn=0:0,0.25:3,1:0", Drawn(TRIANGLE)),
        ("points=0.2:2,0.5:5,0.8:13", THREE),
        ("alpha=2&beta=3&truncate=0.5:", Truncated(Beta(2, 3), 0.5)),
        ("distribution=mixture(1,beta(2,3),3,uniform(0,1))", Mixture.of([(1, Beta(2, 3)), (3, Uniform(0, 1))])),
        ("app=normal-gamma&mean=1&mean_size=2&shape=3&rate=4", JOINT),
        ("app=normal-gamma&flat=1", NormalGamma.reference()),
    ],
)
def test_a_pages_prior_comes_back_as_its_public_kind(query, expected):
    assert public(link.parse(query).group.prior) == expected


def test_data_with_no_chance():
    assert not public(link.parse("points=0:1&successes=1&trials=1").group.posterior).proper
    assert log_marginal_likelihood(Discrete({0: 1}), successes=1, trials=1) == -math.inf
    assert bayes_factor(Beta(1, 1), 0, successes=1, trials=1) == 0


@pytest.mark.parametrize(
    ("attempt", "named"),
    [
        (lambda: StudentT(0, 1, 0), r"\(df\) must be a number from 0.5"),
        (lambda: StudentT(0, 1, 1).mean, "no finite mean"),
        (lambda: StudentT(0, 1, 2).sd, "no finite SD"),
        (lambda: HalfNormal(-1), "SD of the whole normal must be"),
        (lambda: Uniform(1, 0), "run upwards"),
        (lambda: Drawn([(1, 1), (0, 1)]), "must rise"),
        (lambda: Drawn([(0, 1)]), "no area"),
        (lambda: Discrete([0.2, 0.5]), "pairs of a value and its weight"),
        (lambda: Discrete([(1, 1), (1, 2)]), "given twice"),
        (lambda: Discrete([(1, 1), (2, -1)]), "weight of point 2"),
        (lambda: Discrete((value, 1) for value in range(1002)), "1,001 points"),
        (lambda: Truncated(Beta(2, 3), 2), "no weight between"),
        (lambda: Truncated(Beta(2, 3), 0.6, 0.4), "must not be above"),
        (lambda: Truncated(JOINT, 0), "cannot be truncated"),
        (lambda: NormalGamma(0, 0, 1, 1), "mean_size"),
        (lambda: NormalGamma.reference().sigma, "improper"),
        (lambda: Mixture.of([(1, Beta(2, 3))]).next, "Only a NormalGamma"),
        (lambda: update(Discrete({0: 1, 1: 1}), successes=1, trials=2), "no chance"),
        (lambda: update(Beta(1e20, 1), successes=1, trials=2), "past the limits"),
        (lambda: update(THREE, successes=3, trials=2), "more successes"),
        (lambda: update(THREE, successes=1), "successes and trials.*You gave successes"),
        (lambda: update(StudentT(0, 1, 3), n=3, sample_mean=1, sample_sd=1), "needs a NormalGamma"),
        (lambda: update(JOINT, n=3, sample_mean=1), "sample_sd"),
        (lambda: update(JOINT, n=3, sample_mean=1, sigma=1), "are n, sample_mean and sample_sd"),
        (lambda: bayes_factor(Beta(0, 0), 0.5, successes=1, trials=2), "prior is improper"),
        (lambda: bayes_factor(Beta(1, 1), 2, successes=1, trials=2), "null.*from 0 to 1"),
        (lambda: bayes_factor(Discrete({0: 1}), 0.5, successes=1, trials=2), "no chance"),
        (lambda: log_marginal_likelihood(Gamma(1, 0), count=1, units=2), "prior is improper"),
    ],
)
def test_bad_input_is_named(attempt, named):
    with pytest.raises(InputError, match=named):
        attempt()


@pytest.mark.parametrize(
    "call",
    [
        (StudentT, 0, 1, 3),
        (LogNormal, 0, 1),
        (LogitNormal, 0, 1),
        (HalfNormal, 1),
        (Uniform, 0, 2),
        (NormalGamma, 0, 1, 3, 3),
        (Drawn, TRIANGLE),
        (Discrete, TRIANGLE),
        (lambda value, height: Drawn([(-1, 1), (value, height)]), 1, 1),
        (lambda value, weight: Discrete([(-1, 1), (value, weight)]), 1, 1),
        (Truncated, Normal(0, 1), -2, 2),
        (lambda sd: Truncated(Normal(0, sd), 0, 1), 1),
        (lambda shape: update(Beta(shape, 1), count=3, units=2), 1),
        (lambda n, mean, sd: update(JOINT, n=n, sample_mean=mean, sample_sd=sd), 3, 1, 1),
        (lambda prior, null, count: bayes_factor(prior, null, count=count, units=2), HalfNormal(1), 1, 3),
        (lambda events, time: log_marginal_likelihood(THREE, events=events, time=time), 1, 3),
    ],
    ids=lambda call: call[0].__name__,
)
def test_any_argument_gives_an_answer_or_an_input_error(call):
    function, *good = call
    function(*good)
    for place in range(len(good)):
        for junk in [*JUNK, np.int8(1), np.float32(0.5), np.array([1, 2])]:
            try:
                answer = function(*good[:place], junk, *good[place + 1 :])
            except InputError:
                continue
            assert "nan" not in repr(summarise(answer) if isinstance(answer, explorer.Distribution) else answer), junk


def test_a_posterior_takes_data_of_another_kind():
    twice = update(update(LogNormal(0, 1), count=10, units=2), events=1, time=4)
    area = [
        integrate.quad(lambda x, k=k: x ** (11 + k) * np.exp(-6 * x) * stats.lognorm.pdf(x, 1), 0, 30)[0]
        for k in (0, 1)
    ]
    assert twice.mean == approx(area[1] / area[0])
