"""The normal with an unknown SD, against the joint density on a grid, t tests, and simulation."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from pytest import approx
from scipy import stats

from explorer import cli, exports, results
from explorer.base.errors import InputError
from explorer.scenario import link
from explorer.scenario.planning import Plan
from tests.pages import Page
from tests.test_shake import VIEWS, assert_sound

VALUES = np.array([4.1, 5.9, 3.2, 6.4, 5.5, 7.3, 4.8])
DATA = f"n=7&sample_mean={VALUES.mean()}&sample_sd={VALUES.std(ddof=1)}"
PRIOR = "app=normal-gamma&mean=3&mean_size=2&shape=2.5&rate=4"


@pytest.mark.parametrize("mixed", [False, True])
def test_every_side_agrees_with_the_joint_density(mixed):
    parts = [(1, 3, 2, 2.5, 4), (2, 6, 0.5, 4, 1)][: 1 + mixed]
    stated = ",".join(":".join(map(str, part)) for part in parts)
    found = results(f"app=normal-gamma&mixture={stated}&{DATA}&null=5")
    mu, sd = np.linspace(-25, 35, 1201)[None], np.geomspace(0.1, 60, 500)[:, None]
    prior = sum(
        weight * stats.norm.pdf(mu, m, sd / k**0.5) * stats.gamma.pdf(sd**-2, a, scale=1 / b) * 2 / sd**3
        for weight, m, k, a, b in parts
    ) / sum(part[0] for part in parts)
    likelihood = np.prod([stats.norm.pdf(value, mu, sd) for value in VALUES], 0)
    cells = sd * np.log(sd[1] / sd[0]) * 0.05
    marginal = (prior * likelihood * cells).sum()
    weights = prior * likelihood * cells / marginal
    mean = (weights * mu).sum()
    assert found["log_marginal_likelihood"] == approx(np.log(marginal), rel=1e-8)
    assert (found["posterior"]["mean"], found["sigma"]["posterior"]["mean"]) == approx((mean, (weights * sd).sum()))
    assert found["posterior"]["sd"] ** 2 == approx((weights * (mu - mean) ** 2).sum(), rel=1e-6)
    [(low, _)] = found["next"]["interval"]
    assert (weights * stats.norm.cdf(low, mu, sd)).sum() == approx(0.025, rel=1e-7)
    at_null = (prior * cells)[:, 600]
    assert found["test"]["bayes_factor"] == approx(at_null @ likelihood[:, 600] / at_null.sum() / marginal, rel=1e-6)


def test_the_reference_prior_gives_the_classical_intervals():
    found, sd = results(f"app=normal-gamma&flat=1&{DATA}"), VALUES.std(ddof=1)
    assert found["posterior"]["interval"] == [approx(stats.ttest_1samp(VALUES, 0).confidence_interval())]
    assert found["sigma"]["posterior"]["interval"] == [approx(sd * (6 / stats.chi2(6).ppf([0.975, 0.025])) ** 0.5)]
    assert found["next"]["interval"] == [approx(stats.t(6, VALUES.mean(), sd * (8 / 7) ** 0.5).interval(0.95))]
    assert not results("app=normal-gamma&flat=1&n=1&sample_mean=3")["posterior"]["proper"]


@pytest.mark.parametrize("prior", [PRIOR, "app=normal-gamma&flat=1"])
def test_one_at_a_time_a_file_and_totals_agree(prior, tmp_path):
    batch = results(f"{prior}&{DATA}")["posterior"]["parameters"]
    page = Page(prior).do(*(f"observe:{value}" for value in (*VALUES, 99)), "undo")
    assert results(page.link)["posterior"]["parameters"] == approx(batch)
    page = Page(prior)
    for value in VALUES:
        page.do(f"observe:{value}", "posterior_as_prior")
    assert page.scenario.group.prior.parameters == approx(batch)
    (file := tmp_path / "lengths.csv").write_text("length\n" + "\n".join(map(str, VALUES)))
    done = CliRunner().invoke(cli.command, ["export", prior, "--format", "json", "--data", str(file)])
    assert json.loads(done.stdout)["posterior"]["parameters"] == approx(batch)


def test_power_under_the_reference_prior_is_the_t_tests():
    scenario = link.parse("app=normal-gamma&flat=1&design=1:1:2:3:4&threshold=0.2&certainty=0.95&suppose_sd=1.7")
    study, sizes = Plan(scenario).design, np.array([2, 3, 12, 90, 5000.0])
    needed = stats.t.ppf(0.95, sizes - 1)
    assert study.critical(sizes) == approx(0.2 + needed * 1.7 / sizes**0.5)
    expected = stats.nct.sf(needed, sizes - 1, 0.3 / 1.7 * sizes**0.5)
    assert study.chances(sizes, (0.5,)) == approx(expected, abs=1e-7)
    assert study.chances(np.append(1, sizes), (0.2,)) == approx([0] + [0.05] * 5, abs=1e-7)


@pytest.mark.random
@pytest.mark.parametrize("n", [1, 3, 40])
@pytest.mark.parametrize(
    "rule",
    ["threshold=2.8", "threshold=3.5&direction=below", "threshold=3.6&certainty=0.3", "threshold=2.2&certainty=0.99"],
)
@pytest.mark.parametrize(("size", "shape"), [(2, 2.5), (40, 1.2)])
def test_plans_agree_with_simulation(size, shape, rule, n):
    scenario = link.parse(f"app=normal-gamma&mean=3&mean_size={size}&shape={shape}&rate=4&design=1:3.2:1:4:6&{rule}")
    rng, runs, conclusion = np.random.default_rng(1), 40_000, scenario.conclusion
    sd = rng.gamma(4, 1 / 6, (runs, 1)) ** -0.5
    values = rng.normal(rng.normal(3.2, sd), sd, (runs, n))
    centre = (size * 3 + values.sum(1)) / (size + n)
    rate = 4 + ((values**2).sum(1) + size * 9 - (size + n) * centre**2) / 2
    scale, df = np.sqrt(rate / (shape + n / 2) / (size + n)), 2 * shape + n
    statistic = (centre - conclusion.threshold) / scale * (1 if conclusion.above else -1)
    study = Plan(scenario).design
    assert study.chances([n])[0] == approx(np.mean(statistic >= stats.t.ppf(conclusion.certainty, df)), abs=0.008)
    assert study.expected_widths([n], 0.9)[0] == approx(2 * stats.t.ppf(0.95, df) * scale.mean(), rel=0.01)


def test_judgements_of_the_mean_and_the_sd_give_the_prior():
    sds = stats.gamma(2.5, scale=1 / 4).ppf([0.95, 0.05]) ** -0.5
    low, high = stats.t(5, 3, (4 / 2.5 / 2) ** 0.5).ppf([0.25, 0.9])
    page = Page(f"app=normal-gamma&view=elicit&judged=0.25:{low},0.9:{high}")
    assert "A fit needs “Lowest SD” and “Highest SD”" in page.text("sentence")
    page.type(sd_low=sds[0], sd_high=sds[1]).do("use_fit")
    assert page.scenario.group.prior.parameters == approx(link.parse(PRIOR).group.prior.parameters, rel=1e-6)


def test_the_switch_takes_all_but_the_priors_along_and_guesses_none():
    said = "n=7&sample_mean=138&threshold=130&judged=0.5:134,0.9:150&rationale=Mine"
    page = Page(f"app=normal&mean=130&sd=10&sigma=15&{said}").do("twin:normal-gamma")
    assert page.given() == link.pairs(f"app=normal-gamma&flat=1&sample_sd=15&{said}")
    assert page.do("carry").scenario.group.prior.parameters == {"mean": 130, "mean_size": 2.3, "shape": 3, "rate": 680}
    page.type(mean=120, n=9, sample_sd=12, threshold="").do("twin:normal")
    assert {key: page.given().get(key) for key in ("mean", "n", "sigma", "threshold")} == {
        "mean": "130",
        "n": "9",
        "sigma": "15",
        "threshold": None,
    }
    assert page.do("twin:normal-gamma").given()["mean"] == "120"
    known = Page(f"app=normal-gamma&flat=1&{DATA}").do("twin:normal").scenario.group
    assert (known.prior.proper, known.data.known_sd) == (False, approx(VALUES.std(ddof=1)))


@pytest.mark.parametrize("prior", [PRIOR, "app=normal-gamma&flat=1"])
def test_gibbs_samples_the_posterior_that_explore_shows(prior):
    found = results(f"{prior}&{DATA}&view=gibbs&draws=20000")
    for name, exact in (("mean", found["posterior"]), ("sd", found["sigma"]["posterior"])):
        assert [np.mean(np.less(found["view"]["table"][name], end)) for end in exact["interval"][0]] == approx(
            [0.025, 0.975], abs=0.006
        )


def test_a_sample_sd_that_was_not_given_is_asked_for():
    page = Page(f"{PRIOR}&n=5&sample_mean=4&posterior=1")
    assert "Now give the sample SD" in page.text("alerts") and page.text("sentence").startswith("Before any data")
    assert "The data need “Sample SD”" in page.do("posterior_as_prior").text("alerts")
    for format in ("json", "html", "scipy", "png"):
        with pytest.raises(InputError, match="sample_sd"):
            exports.export(page.scenario, format)


@pytest.mark.parametrize("key", ["robust=0.2", "truncate=0:", "drawn=0:1,1:1", "prior=t:0:1:3"])
def test_a_prior_for_the_mean_alone_is_refused_with_the_reason(key):
    with pytest.raises(InputError, match="needs a known SD"):
        link.parse(f"app=normal-gamma&{key}")


@pytest.mark.parametrize("view", [view for view in VIEWS if "elicit" not in view])
@pytest.mark.parametrize("prior", [PRIOR, "app=normal-gamma&flat=1&design=1:3:2:2.5:4"])
def test_every_view_answers(prior, view):
    page = Page(f"{prior}&{DATA}&posterior=1&{view}")
    assert_sound(page, view)
    assert page.text("sentence") and not page.text("alerts")


def test_the_sds_chart_shows_its_densities():
    chart = Page("app=normal-gamma&shape=3&rate=5&n=8&sample_mean=0&sample_sd=2&posterior=1").painter._sheet.charts[1]
    assert [line.label for line in chart.marks] == ["Prior", "Posterior"]
    for line, (shape, rate) in zip(chart.marks, [(3, 5), (7, 19)], strict=True):
        x, y = line.x[line.x > 0], line.y[line.x > 0]
        assert y == approx(stats.invgamma.pdf(x**2, shape, scale=rate) * 2 * x)


@pytest.mark.parametrize(("count", "kinds"), [(60, 60), (300, 30), (300, 1)])
def test_a_large_design_pool_gives_the_mean_of_its_members_plans(count, kinds):
    rng, sizes = np.random.default_rng(kinds), [1, 2, 7, 40, 900]
    members = [":".join(f"{x:.3g}" for x in rng.uniform((2, 0.3, 1.5, 0.5), (4, 90, 20, 9))) for _ in range(kinds)]

    def plan(designs):
        design = ",".join(f"1:{each}" for each in designs)
        study = Plan(
            link.parse(f"app=normal-gamma&mean=3&mean_size=9&shape=2&rate=4&threshold=2.8&design={design}")
        ).design
        return study.chances(sizes), study.expected_widths(sizes[1:], 0.95)

    assurance, widths = plan(members * (count // kinds))
    each_assurance, each_widths = zip(*(plan([member]) for member in members), strict=True)
    assert assurance == approx(np.mean(each_assurance, 0), abs=1e-4)
    assert widths == approx(np.mean(each_widths, 0), rel=1e-3)
