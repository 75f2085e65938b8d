"""JAGS gives no posterior density, so it is held to many draws."""

import numpy as np
import pytest

from tests.exports.verified import CASES, exported, record, textbook
from tests.tools.checks import PARAMETERS, assert_draws_match, output_of

SEED = '".RNG.name" <- "base::Mersenne-Twister"\n".RNG.seed" <- 1\n'
SCRIPT = """model in model.jags
compile
parameters in seed.R
initialize
update 2000
{monitors}
update 400000
coda *
exit
"""


@pytest.mark.parametrize("query", CASES["jags"])
def test_jags_draws_from_the_posterior(query, tmp_path):
    code, exact = exported("jags", query), textbook(query)
    (tmp_path / "model.jags").write_text(code, encoding="utf-8")
    (tmp_path / "seed.R").write_text(SEED)
    names = [PARAMETERS[exact.keys["app"]], *["sigma"] * (exact.keys["app"] == "normal-gamma")]
    (tmp_path / "script").write_text(SCRIPT.format(monitors="\n".join(f"monitor {name}" for name in names)))
    output_of("jags", "script", folder=tmp_path)

    chains = np.loadtxt(tmp_path / "CODAchain1.txt", usecols=1).reshape(len(names), -1)
    order = [line.split()[0] for line in (tmp_path / "CODAindex.txt").read_text().splitlines()]
    assert_draws_match(dict(zip(order, chains, strict=True)), exact, within=0.006)
    record("jags", query, code)
