import pytest
from pytest import approx

from explorer.base.errors import InputError
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.gamma import Gamma


@pytest.mark.parametrize(
    ("text", "prior"),
    [
        ("", Beta(1.6, 3.4)),
        ("http://127.0.0.1:8000/", Beta(1.6, 3.4)),
        ("https://example.org/priors/?App=BETA&mode=0.24&concentration=60&utm_source=x#top", Beta(14.92, 45.08)),
        ("?alpha=2", Beta(2, 0.8)),
        ("/?mean=0.3&amp;sd=0.1", Beta(6, 14)),
        ("app=gamma", Gamma(3, 1)),
        ("app=gamma&rate=2", Gamma(5, 2)),
        ("app=gamma&shape=4", Gamma(4, 1)),
        ("app=gamma&mean=3&sd=1.5", Gamma(4, 4 / 3)),
    ],
)
def test_the_keys_given_choose_the_form(text, prior):
    assert link.parse(text).group.prior.parameters == approx(prior.parameters)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mode=1.2", r"mode\) must be a number from 0 to 1, not “1.2”"),
        ("trials=2.5", "Trials must be a whole number"),
        ("trials=1e10", "from 0 to 1e9"),
        ("alpha=nan", r"alpha\) must be 0, or a number"),
        ("successes=6&trials=5", r"more successes \(6\) than trials \(5\)"),
        ("mean=0.5&sd=0.6", "sd must be below 0.5"),
        ("mean=0.5&sd=1e-9", "mean and sd: .* past the limits"),
        ("mode=0.2&alpha=3", "alpha cannot be combined with mode"),
        ("sucesses=3", "Did you mean successes"),
        ("app=gamma&trials=3", "not a key of the gamma app"),
        ("app=gamma&count=3", "set units above 0"),
        ("app=dirichlet", "must be beta, gamma, normal, effect, ratio, precision, exponential or normal-gamma"),
        ("trials=3&trials=4", "given twice"),
        ("mass=1", "strictly between 0 and 1"),
        ("threshold=1.5", "Threshold must be a number strictly between 0 and 1"),
        ("quantiles=0.5:0.3,0.9:0.2", "quantiles: These judgements contradict"),
        ("alpha=0&beta=0&robust=0.2", "robust needs a proper prior"),
        ("mixture=0:1:1,0:2:2", "weight above 0"),
        ("name=" + "x" * 70_000, "at most 60,000 characters"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_value_is_named(text, message):
    with pytest.raises(InputError, match=message):
        link.parse(text)


def test_the_rest_of_the_scenario_stays():
    reading = link.read("mode=7&concentration=60&successes=3&trials=5&posterior=1&colour=red")
    assert link.write(reading.scenario) == "app=beta&concentration=60&successes=3&trials=5&posterior=1"
    assert (len(reading.problems), reading.refused) == (2, {"mode": "7"})


def test_a_prior_that_cannot_be_fitted_leaves_the_data():
    assert link.read("quantiles=0.5:2&trials=4").scenario.group.data.size == 4


def test_text_and_awkward_numbers_round_trip():
    scenario = link.changed(link.start(), {"name": "a&b=c#d? 100% +é", "mode": 0.1 + 0.2, "rationale": "one\ntwo"})
    again = link.parse("http://host/?" + link.write(scenario))
    assert (again[k.NAME], again[k.RATIONALE], again.group.prior) == (
        "a&b=c#d? 100% +é",
        "one\ntwo",
        scenario.group.prior,
    )
