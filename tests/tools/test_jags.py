"""JAGS gives no posterior density, so it is held to many draws."""

import numpy as np
import pytest

from tests.exports.verified import CASES, exported, record
from tests.textbook import Textbook
from tests.tools.checks import assert_draws_match, output_of, points_across

PARAMETERS = {"beta": "theta", "gamma": "lam", "normal": "mu", "precision": "tau", "exponential": "lam"}
SEED = '".RNG.name" <- "base::Mersenne-Twister"\n".RNG.seed" <- 1\n'
SCRIPT = """model in model.jags
compile
parameters in seed.R
initialize
update 2000
monitor {parameter}
update 400000
coda *
exit
"""


@pytest.mark.parametrize("query", CASES["jags"])
def test_jags_draws_from_the_posterior(query, tmp_path):
    code, exact = exported("jags", query), Textbook(query)
    (tmp_path / "model.jags").write_text(code, encoding="utf-8")
    (tmp_path / "seed.R").write_text(SEED)
    (tmp_path / "script").write_text(SCRIPT.format(parameter=PARAMETERS[exact.keys["app"]]))
    output_of("jags", "script", folder=tmp_path)

    draws = np.loadtxt(tmp_path / "CODAchain1.txt", usecols=1)
    assert_draws_match(draws, points_across(exact), within=0.006)
    record("jags", query, code)
