import csv
import json
import os
import re

import pytest

from tests.exports.code.tools.checks import (
    assert_contrast_matches,
    assert_draws_match,
    assert_log_density_matches,
    output_of,
    probes,
)
from tests.exports.code.verified import cases, exported, record, textbook
from tests.two_textbooks import TwoTextbooks

QUICK_TO_COMPILE = ("O=0", "PRECOMPILED_HEADERS=true")


def compiled(code, folder):
    (folder / "model.stan").write_text(code, encoding="utf-8")
    output_of("make", *QUICK_TO_COMPILE, folder / "model", folder=os.environ["CMDSTAN"])
    return folder / "model"


def columns_from(model, *arguments):
    output_of(model, *arguments, "random", "seed=1", "output", "file=out.csv", "sig_figs=17", folder=model.parent)
    lines = (model.parent / "out.csv").read_text().splitlines()
    rows = csv.reader(line for line in lines if not line.startswith("#"))
    return {name: list(map(float, values)) for name, *values in zip(*rows, strict=True)}


def log_density(model, point):
    (model.parent / "point.json").write_text(json.dumps(point))
    return columns_from(model, "log_prob", "constrained_params=point.json", "jacobian=0")["lp__"][0]


@pytest.mark.parametrize("query", cases("stan", groups=1))
def test_stan_has_the_posteriors_density_and_draws_from_it(query, tmp_path):
    code, exact = exported("stan", query), textbook(query)
    model = compiled(code, tmp_path)
    draws = columns_from(model, "sample", "num_samples=10000")
    probed = probes(exact, re.findall(r"^parameters {\n.* (\w+);", code, re.MULTILINE))

    assert_log_density_matches([log_density(model, point) for point, _ in probed], probed)
    assert_draws_match(draws, exact, within=0.04)
    record("stan", query, code)


@pytest.mark.parametrize("query", cases("stan", groups=2))
def test_stan_draws_the_contrast(query, tmp_path):
    code = exported("stan", query)
    draws = columns_from(compiled(code, tmp_path), "sample", "num_samples=10000")
    assert_contrast_matches(draws, TwoTextbooks(query), within=0.04)
    record("stan", query, code)
