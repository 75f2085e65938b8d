"""R, JAGS, PyMC and Stan are too large for every test run, so this holds the exports to the code they last ran."""

import difflib
from urllib.parse import parse_qs

import pytest

from explorer.exports import FORMATS
from explorer.families import FAMILIES
from tests.exports.code.verified import CASES, exported, is_verified, recorded

ADVICE = "Run `python3 run.py verify`, and commit what it writes to tests/exports/code/records."


@pytest.mark.parametrize(("tool", "query"), [(tool, query) for tool in CASES for query in CASES[tool]])
def test_the_export_is_the_code_that_was_verified(tool, query):
    code, verified = exported(tool, query), recorded(tool).get(query, "")
    changes = "\n".join(difflib.unified_diff(verified.splitlines(), code.splitlines(), "verified", "now", lineterm=""))
    assert is_verified(tool, query, code), f"This code has not been run in its tool. {ADVICE}\n{changes}"


# test_exports.py runs SciPy's code itself.
@pytest.mark.parametrize("tool", [name for name, format in FORMATS.items() if format.is_code and name != "scipy"])
def test_every_app_has_verified_code_for_every_tool(tool):
    missing = FAMILIES.keys() - {parse_qs(query)["app"][0] for query in recorded(tool)}
    assert not missing, f"Add cases for {sorted(missing)} to tests/exports/code/verified.py. {ADVICE}"
