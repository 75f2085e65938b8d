import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from tests.exports.code.tools.checks import (
    assert_draws_match,
    assert_log_density_matches,
    output_of,
    probes,
)
from tests.exports.code.tools.printed import assert_prints_the_contrast
from tests.exports.code.verified import cases, exported, record, textbook
from tests.two_textbooks import TwoTextbooks

SUMMARIES = {"mean": np.mean, "median": np.median}


@pytest.fixture
def run(tmp_path, monkeypatch):
    # Compiling so small a model to C takes longer than sampling it.
    monkeypatch.setenv("PYTENSOR_FLAGS", f"cxx=,base_compiledir={tmp_path}")

    def printed_lines(code, points):
        (tmp_path / "model.py").write_text(code, encoding="utf-8")
        python, runner = Path(os.environ["CONDA_PREFIX"], "bin/python"), Path(__file__).with_name("run_pymc.py")
        return output_of(python, runner, "model.py", json.dumps(points), folder=tmp_path).splitlines()

    return printed_lines


@pytest.mark.parametrize("query", cases("pymc", groups=1))
def test_pymc_has_the_posteriors_density_and_draws_from_it(query, run):
    code, exact = exported("pymc", query), textbook(query)
    probed = probes(exact, re.findall(r'(\w+) = pm\.(?!Deterministic)\w+\("', code))
    *lines, results = run(code, [point for point, _ in probed])
    results = json.loads(results)

    assert_log_density_matches(results["log_densities"], probed)
    assert_draws_match(results["draws"], exact, within=0.08)
    assert float(lines[-1].partition(": ")[2]) == approx(exact.mean, abs=0.2 * exact.variance**0.5 + 1e-12)
    for summary, name, value in re.findall(r"^(mean|median) of (\w+): (.*)", "\n".join(lines), re.MULTILINE):
        assert float(value) == approx(SUMMARIES[summary](results["draws"][name]))
    record("pymc", query, code)


@pytest.mark.parametrize("query", cases("pymc", groups=2))
def test_pymc_prints_the_contrast(query, run):
    code = exported("pymc", query)
    assert_prints_the_contrast("\n".join(run(code, [])[-3:-1]), TwoTextbooks(query), within=0.05)
    record("pymc", query, code)
