"""The search for the smallest study gives what trying every size gives, on curves that once misled it."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from explorer.scenario import link
from explorer.scenario.planning import Plan
from explorer.stats.plans.design import Chances
from explorer.stats.plans.sizes import Curve
from tests.designs import smallest
from tests.enumeration import Beta, Binomial, Gamma, Group, Lognormal, Poisson, Study, first_and_steady

STRONG_CONTROL = Study(
    Binomial, Group(Beta(1, 1), truth=0.01), Group(Beta(400, 9600), truth=0.04), direction="below", certainty=0.95
)
CASES = {
    "the control's results make the teeth": (STRONG_CONTROL.exchanged(), 0.75),
    "a lone dip when sure already": (
        Study(
            Binomial,
            Group(Beta(241.8, 29250), truth=0.008198),
            Group(Beta(3.495, 133.6), truth=0.04278),
            threshold=-0.00127,
            direction="below",
            certainty=0.8,
        ),
        0.9737,
    ),
    "a lone peak with one event": (
        Study(Poisson, Group(Lognormal(-3.726, 0.3318), truth=0.008065), threshold=0.0401, direction="below"),
        0.9532,
    ),
    "few controls": (
        Study(Poisson, Group(Gamma(2, 4), truth=0.5), Group(Gamma(1.5, 8), truth=0.1), certainty=0.9, ratio=0.1),
        0.7,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_no_tooth_is_passed_over(name):
    study, target = CASES[name]
    plan, most = Plan(link.parse(study.link(60))), 260
    found = Curve(lambda sizes: plan.design.bounded_chances(sizes, plan.truths, target)).smallest(target, most)
    assert (found.first, found.steady) == first_and_steady([study.power(size) for size in range(1, most + 1)], target)
    assert found.first < found.steady


def test_a_peak_between_two_rungs_of_the_ladder_is_found():
    def hump(sizes):
        return Chances.smooth(0.8 - np.log(sizes / 90) ** 2 / 10)

    assert Curve(hump).smallest(0.7999, 10_000, can_stay=False).first == np.ceil(90 * np.exp(-(0.001**0.5)))


def test_a_large_size_is_found_to_half_a_per_cent_with_few_tries():
    curve = Curve(lambda sizes: Chances.smooth(sizes / (sizes + 12_345)))
    assert curve.smallest(0.5, 100_000, exact_up_to=2000).first == approx(12_345, rel=0.005)
    assert len(curve.sizes) < 50


@pytest.mark.parametrize("prior", ["alpha=1&beta=1", "alpha=1&beta=1&robust=0.127", "drawn=0:1,1:1"])
@pytest.mark.parametrize("threshold", [0.17, 0.2, 0.3])
def test_a_chance_that_equals_the_target_reaches_it(prior, threshold):
    """Under a uniform prior every count is equally likely, so the assurance is a simple fraction."""
    design, sizes = Plan(link.parse(f"{prior}&threshold={threshold}")).design, np.arange(1, 60)
    convincing = np.array([np.sum(stats.binom.cdf(np.arange(n + 1), n + 1, threshold) >= 0.9) for n in sizes])
    for tenths in (5, 6, 7):
        if (reaches := 10 * convincing >= tenths * (sizes + 1)).any():
            assert smallest(design, tenths / 10).first == sizes[reaches.argmax()]
