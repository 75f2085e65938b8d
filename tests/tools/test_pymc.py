import json
import os
from pathlib import Path

import pytest
from pytest import approx

from tests.exports.verified import CASES, exported, record, textbook
from tests.tools.checks import PARAMETERS, assert_draws_match, assert_log_density_matches, output_of, probes


@pytest.mark.parametrize("query", CASES["pymc"])
def test_pymc_has_the_posteriors_density_and_draws_from_it(query, tmp_path, monkeypatch):
    # Compiling so small a model to C takes longer than sampling it.
    monkeypatch.setenv("PYTENSOR_FLAGS", f"cxx=,base_compiledir={tmp_path}")
    code, exact = exported("pymc", query), textbook(query)
    probed = probes(exact, [] if "pm.Deterministic" in code else [PARAMETERS[exact.keys["app"]]])
    points = json.dumps([point for point, _ in probed])
    (tmp_path / "model.py").write_text(code, encoding="utf-8")
    python, runner = Path(os.environ["CONDA_PREFIX"], "bin/python"), Path(__file__).with_name("run_pymc.py")
    *_, mean, results = output_of(python, runner, "model.py", points, folder=tmp_path).splitlines()
    results = json.loads(results)

    assert_log_density_matches(results["log_densities"], probed)
    assert_draws_match(results["draws"], exact, within=0.08)
    assert float(mean.partition(": ")[2]) == approx(exact.mean, abs=0.2 * exact.variance**0.5 + 1e-12)
    record("pymc", query, code)
