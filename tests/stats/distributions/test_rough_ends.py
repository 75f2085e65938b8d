"""The quick ends between which a faint curve is drawn."""

import pytest

from explorer.scenario import link
from explorer.stats.distributions.stack import stacked
from explorer.stats.extent import rough_ends

PRIORS = [
    "alpha=2&beta=9&successes=9&trials=50",
    "drawn=0:0,0.2:1,0.5:0.1,1:0&successes=9&trials=50",
    "drawn=0:0,0.2:1,1:0&robust=0.2&successes=900&trials=1000",
    "prior=logitnormal:-1:0.7&successes=0&trials=5000",
    "mixture=1:2:40,1:30:3&successes=4&trials=5",
    "app=gamma&prior=lognormal:1:0.8&count=20&units=7",
    "app=normal&prior=t:160:3:1&n=20&sample_mean=171&sigma=8",
    "app=normal&prior=uniform:150:170&n=20&sample_mean=171&sigma=8",
]


@pytest.mark.parametrize("query", PRIORS)
def test_they_hold_nearly_everything_and_little_else(query):
    scenario = link.parse(query)
    beliefs = [scenario.group.prior, scenario.group.posterior]
    for belief, (low, high) in zip(beliefs, rough_ends(stacked(beliefs), 1e-4).T, strict=True):
        assert belief.between(low, high) > 0.999
        assert high - low <= belief.quantile(1e-9, upper=True) - belief.quantile(1e-9)
