"""JAGS gives no posterior density, so it is held to many draws."""

import numpy as np
import pytest

from tests.exports.code.tools.checks import PARAMETERS, assert_contrast_matches, assert_draws_match, output_of
from tests.exports.code.verified import cases, exported, record, textbook
from tests.two_textbooks import TwoTextbooks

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


def draws_from(code, names, folder):
    (folder / "model.jags").write_text(code, encoding="utf-8")
    (folder / "seed.R").write_text(SEED)
    (folder / "script").write_text(SCRIPT.format(monitors="\n".join(f"monitor {name}" for name in names)))
    output_of("jags", "script", folder=folder)
    chains = np.loadtxt(folder / "CODAchain1.txt", usecols=1).reshape(len(names), -1)
    order = [line.split()[0] for line in (folder / "CODAindex.txt").read_text().splitlines()]
    return dict(zip(order, chains, strict=True))


@pytest.mark.parametrize("query", cases("jags", groups=1))
def test_jags_draws_from_the_posterior(query, tmp_path):
    code, exact = exported("jags", query), textbook(query)
    names = [PARAMETERS[exact.keys["app"]], *["sigma"] * (exact.keys["app"] == "normal-gamma")]
    assert_draws_match(draws_from(code, names, tmp_path), exact, within=0.006)
    record("jags", query, code)


@pytest.mark.parametrize("query", cases("jags", groups=2))
def test_jags_draws_the_contrast(query, tmp_path):
    code = exported("jags", query)
    assert_contrast_matches(draws_from(code, ["contrast", "beyond"], tmp_path), TwoTextbooks(query), within=0.006)
    record("jags", query, code)
