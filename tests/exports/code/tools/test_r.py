import numpy as np
import pytest
from pytest import approx

from tests.exports.code.tools.checks import output_of, points_across
from tests.exports.code.tools.printed import (
    after_the_median,
    assert_prints_the_contrast,
    assert_prints_the_posterior,
    assert_prints_three_intervals,
    numbers_in,
)
from tests.exports.code.verified import ANY_PRIOR, RESCALED, UNKNOWN_SD, cases, exported, record, textbook
from tests.textbook import SCALES, JointTextbook
from tests.two_textbooks import TwoTextbooks

# These are conjugate, and R's code for a conjugate prior prints no mean.
BY_FORMULA = [RESCALED["inverse-gamma"], RESCALED["mixed variances"]]


def assert_is_highest_density(ends, exact, mass, to_scale):
    def height(x):
        return exact.posterior(x) / abs(to_scale(x + 1e-7) - to_scale(x - 1e-7))

    assert sum(exact.cdf(high) - exact.cdf(low) for low, high in ends.reshape(-1, 2)) == approx(mass, abs=1e-5)
    levels = height(np.setdiff1d(ends, exact.kind.support))
    assert levels == approx(levels[0], rel=1e-4)
    grid = np.linspace(exact.quantile(0.005), exact.quantile(0.995), 200)
    inside = np.searchsorted(ends, grid) % 2 == 1
    assert list(inside) == list(height(grid) > levels[0])


@pytest.mark.parametrize("query", [query for query in cases("r", groups=1) if query not in (*ANY_PRIOR, *UNKNOWN_SD)])
def test_r_gives_the_densities_and_prints_the_interval(query, tmp_path):
    code, exact = exported("r", query), textbook(query)
    points = points_across(exact)
    densities = {"prior": exact.prior} if exact.proper_prior else {}
    densities |= {"posterior": exact.posterior} if exact.data else {}
    probes = "".join(f'cat({name}(c({", ".join(map(str, points))})), "\\n")\n' for name in densities)
    (tmp_path / "model.R").write_text(f"{code}options(digits = 15)\n{probes}", encoding="utf-8")
    interval, *probed = after_the_median(output_of("Rscript", "--vanilla", "model.R", folder=tmp_path), exact)

    for line, density in zip(probed, densities.values(), strict=True):
        assert numbers_in(line) == approx(density(points), rel=1e-7)
    from_scale, to_scale = SCALES[exact.keys.get("scale", "natural")]
    shown, mass = numbers_in(interval), float(exact.keys.get("mass", 0.95))
    assert list(shown) == sorted(shown)
    ends = np.sort(from_scale(shown))
    if exact.keys.get("interval") == "hdi":
        assert interval.startswith("highest-density")
        assert_is_highest_density(ends, exact, mass, to_scale)
    else:
        assert interval.startswith("equal-tailed")
        assert [exact.cdf(end) for end in ends] == approx([(1 - mass) / 2, (1 + mass) / 2], abs=1e-6)
    record("r", query, code)


def printed_by(code, folder):
    (folder / "model.R").write_text(f"options(warn = 2)\n{code}", encoding="utf-8")
    return output_of("Rscript", "--vanilla", "model.R", folder=folder)


@pytest.mark.parametrize("query", BY_FORMULA)
def test_r_prints_the_interval_of_an_inverse_gamma_variance(query, tmp_path):
    code, exact = exported("r", query), textbook(query)
    ends = numbers_in(printed_by(code, tmp_path))
    assert [exact.cdf(end) for end in ends] == approx([0.025, 0.975], abs=1e-6)
    record("r", query, code)


@pytest.mark.parametrize("query", [query for query in ANY_PRIOR if query not in BY_FORMULA])
def test_r_prints_the_posterior_of_any_prior(query, tmp_path):
    code = exported("r", query)
    assert_prints_the_posterior(printed_by(code, tmp_path), textbook(query))
    record("r", query, code)


@pytest.mark.parametrize("query", UNKNOWN_SD)
def test_r_prints_the_intervals_of_an_unknown_sd(query, tmp_path):
    code = exported("r", query)
    assert_prints_three_intervals(printed_by(code, tmp_path), JointTextbook(query))
    record("r", query, code)


@pytest.mark.parametrize("query", cases("r", groups=2))
def test_r_prints_the_contrast(query, tmp_path):
    code = exported("r", query)
    assert_prints_the_contrast(printed_by(code, tmp_path), TwoTextbooks(query))
    record("r", query, code)
