"""SciPy's code for a published difference or ratio with a conjugate prior. The other tools are run in tools/."""

import pytest
from pytest import approx

from explorer.base.errors import InputError
from tests.exports.code.tools.printed import after_the_median, numbers_in
from tests.exports.code.verified import ANY_PRIOR, CASES, PUBLISHED, exported, textbook

CONJUGATE = [
    query
    for query in CASES["r"]
    if query.startswith(("app=effect&", "app=ratio&")) and query not in ANY_PRIOR and "hdi" not in query
]


def printed(query, capsys):
    exec(exported("scipy", query), {})
    return capsys.readouterr().out


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("query", CONJUGATE)
def test_scipy_prints_the_posterior(query, capsys):
    exact = textbook(query)
    mean, interval = map(numbers_in, after_the_median(printed(query, capsys), exact))
    assert mean == approx([exact.mean])
    assert [exact.cdf(end) for end in interval] == approx([0.025, 0.975])


def test_a_published_ratio_has_its_reference_values(capsys):
    median, _, interval = map(numbers_in, printed(PUBLISHED["ratio"], capsys).splitlines())
    assert median == approx([0.7994611], abs=1e-7)
    assert interval == approx([0.6805389, 0.9391645], abs=1e-7)


def test_the_textbook_has_the_same_reference_values():
    exact = textbook(PUBLISHED["ratio"])
    assert [exact.cdf(x) for x in (0.6805389, 0.7994611, 0.9391645)] == approx([0.025, 0.5, 0.975], abs=1e-6)


@pytest.mark.parametrize("app", ["effect", "ratio"])
def test_jags_refuses_a_flat_prior(app):
    with pytest.raises(InputError, match="JAGS cannot express an improper prior"):
        exported("jags", f"app={app}&flat=1&estimate=0.76&se=0.2")
