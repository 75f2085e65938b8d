"""Exported code for priors that are not conjugate, and for an unknown SD. The other tools are run in tools/."""

from dataclasses import replace

import pytest
from pytest import approx

from explorer.base.errors import InputError
from explorer.exports import export
from explorer.exports.code.spelling import SPELLINGS
from explorer.scenario import link
from tests.exports.code.tools.printed import assert_prints_the_posterior, assert_prints_three_intervals, numbers_in
from tests.exports.code.verified import ANY_PRIOR, UNKNOWN_SD, exported, textbook
from tests.textbook import AnyTextbook, JointTextbook, Textbook

TOOLS = ["scipy", "r", "pymc", "stan", "jags"]


@pytest.fixture
def printed(capsys):
    def run(query):
        exec(exported("scipy", query), {})
        return capsys.readouterr().out

    return run


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("query", ANY_PRIOR)
def test_scipy_prints_the_posterior_of_any_prior(query, printed):
    assert_prints_the_posterior(printed(query), textbook(query))


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("query", UNKNOWN_SD)
def test_scipy_prints_the_intervals_of_an_unknown_sd(query, printed):
    assert_prints_three_intervals(printed(query), JointTextbook(query))


def test_scipy_gives_the_mean_lifetime(printed):
    query = "app=exponential&shape=1.8&rate=2.7&events=6&time=4.3"
    mean, interval = map(numbers_in, printed(f"{query}&scale=lifetime").splitlines())
    assert mean == approx([AnyTextbook(query).measure.mean(lambda rate: 1 / rate)])
    assert [Textbook(query).cdf(1 / end) for end in interval] == approx([0.975, 0.025])


@pytest.mark.parametrize(
    "query",
    [
        "app=normal&prior=t:0:1:1",
        "app=beta&points=0.5:1,1:1&scale=odds",
        "app=exponential&prior=halfnormal:2&scale=lifetime",
        "app=normal-gamma&mean=0&mean_size=1&shape=0.4&rate=1",
    ],
)
def test_no_mean_is_printed_where_there_is_none(query, printed):
    assert ": none, since" in printed(query).splitlines()[0]


@pytest.mark.parametrize("query", ["app=normal&flat=1&truncate=0:", "app=normal-gamma&flat=1&n=1&sample_mean=2"])
def test_an_improper_result_prints_nothing_and_says_why(query, printed):
    assert printed(query) == ""
    assert "improper: it has no mean" in exported("scipy", query)
    with pytest.raises(InputError, match="no sampler"):
        exported("stan", query)


def test_nested_conjugate_mixtures_are_updated_by_formula():
    nested = exported("r", "distribution=mixture(1,mixture(1,beta(2,9),1,beta(5,5)),1,beta(7,2))&trials=4")
    assert nested.splitlines()[1:] == exported("r", "mixture=1:2:9,1:5:5,2:7:2&trials=4").splitlines()[1:]


def test_a_long_list_is_broken_into_lines_that_still_run(printed):
    query = "app=beta&successes=3&trials=11&drawn=" + ",".join(f"{i / 100}:{1 + i % 7}" for i in range(101))
    assert max(len(line) for tool in TOOLS for line in exported(tool, query).splitlines()) <= 120
    assert_prints_the_posterior(printed(query), AnyTextbook(query))


@pytest.mark.parametrize(
    ("tool", "query", "reason"),
    [
        ("jags", "app=gamma&shape=0.5&rate=0&truncate=1.5:&count=7&units=3", "improper prior"),
        ("jags", "app=gamma&shape=0&rate=2&truncate=1.5:", "between two finite limits"),
        ("jags", "app=normal&mean=0&sd=1&truncate=12:", "far out in its tail"),
        ("jags", "app=normal-gamma&flat=1&n=5&sample_mean=2&sample_sd=1", "improper prior"),
        ("stan", "app=normal-gamma&n=5&sample_mean=2&sample_sd=0", "no finite area"),
        ("stan", "app=precision&distribution=updated(halfnormal(2),0,3,0)", "earlier data"),
        ("pymc", "distribution=logpoints([0.2,0.8],[-800,0])", "too small"),
        ("scipy", "drawn=0:1,0.5:1,0.5:3,1:3&interval=hdi", "equally short"),
        ("r", "points=0:1,1:1&successes=1&trials=2", "impossible"),
        ("r", "alpha=2&beta=0.05&truncate=0.5:", "limits of floating-point"),
    ],
)
def test_what_a_tool_cannot_do_is_refused(tool, query, reason):
    scenario = link.parse(query)
    with pytest.raises(InputError, match=reason):
        export(scenario, tool)


def test_a_prior_that_jags_lacks_is_refused(monkeypatch):
    monkeypatch.setitem(SPELLINGS, "exponential", replace(SPELLINGS["exponential"], jags=""))
    with pytest.raises(InputError, match="JAGS has no distribution for Exponential"):
        exported("jags", "app=gamma&prior=exponential:2")


@pytest.mark.parametrize("query", ["drawn=0:0,0.5:1,1:0", "app=normal-gamma"])
@pytest.mark.parametrize("tool", TOOLS)
def test_a_long_name_stays_in_its_comment(tool, query):
    name = "a (b, c + [d, " * 4 + "\nimport os \\"
    code, plain = export(link.changed(link.parse(query), {"name": name}), tool).decode(), exported(tool, query)
    assert code.startswith(("# ", "// ")) and "import os" in code.splitlines()[0]
    assert code.splitlines()[1:] == plain.splitlines()[1:]
