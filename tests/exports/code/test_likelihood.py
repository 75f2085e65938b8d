"""A family's statement about its data, in each tool's spelling."""

import pytest

from explorer.exports.code.blocks import Constant
from explorer.exports.code.likelihood import Observations
from explorer.families.family import Code
from explorer.scenario import link

OF_A_LOG = Code("ratio", (), "Normal", "{log}({estimate})", {"mu": "{log}({x})", "sigma": "{se}"})
NAMES = {"x": "ratio_b", "estimate": "estimate_b", "se": "se_b"}


@pytest.mark.parametrize(
    ("tool", "statement", "constants"),
    [
        ("pymc", 'pm.Normal("y_b", mu=pm.math.log(ratio_b), sigma=se_b, observed=np.log(estimate_b))', []),
        ("stan", "y_b ~ normal(log(ratio_b), se_b);", [Constant("y_b", "log(estimate_b)")]),
        ("jags", "y_b ~ dnorm(log(ratio_b), 1 / (se_b)^2)", [Constant("y_b", "log(estimate_b)")]),
    ],
)
def test_what_is_observed_may_be_an_expression(tool, statement, constants):
    observations = Observations(link.parse("app=normal"), tool, "_b")
    assert observations.statement(OF_A_LOG, "y", NAMES) == statement
    assert observations.constants == constants
