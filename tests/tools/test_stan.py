import csv
import json
import os
import re

import pytest

from tests.exports.verified import CASES, exported, record, textbook
from tests.tools.checks import assert_draws_match, assert_log_density_matches, output_of, probes

QUICK_TO_COMPILE = ("O=0", "PRECOMPILED_HEADERS=true")


def columns_from(model, *arguments):
    output_of(model, *arguments, "random", "seed=1", "output", "file=out.csv", "sig_figs=17", folder=model.parent)
    lines = (model.parent / "out.csv").read_text().splitlines()
    rows = csv.reader(line for line in lines if not line.startswith("#"))
    return {name: list(map(float, values)) for name, *values in zip(*rows, strict=True)}


def log_density(model, point):
    (model.parent / "point.json").write_text(json.dumps(point))
    return columns_from(model, "log_prob", "constrained_params=point.json", "jacobian=0")["lp__"][0]


@pytest.mark.parametrize("query", CASES["stan"])
def test_stan_has_the_posteriors_density_and_draws_from_it(query, tmp_path):
    code, exact, model = exported("stan", query), textbook(query), tmp_path / "model"
    model.with_suffix(".stan").write_text(code, encoding="utf-8")
    output_of("make", *QUICK_TO_COMPILE, model, folder=os.environ["CMDSTAN"])
    draws = columns_from(model, "sample", "num_samples=10000")
    probed = probes(exact, re.findall(r"^parameters {\n.* (\w+);", code, re.MULTILINE))

    assert_log_density_matches([log_density(model, point) for point, _ in probed], probed)
    assert_draws_match(draws, exact, within=0.04)
    record("stan", query, code)
