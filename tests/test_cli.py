import json
import subprocess
import sys

import pytest
from pytest import approx


def test_json_has_the_fixed_names(run):
    code, out, _ = run("export", "http://x/?app=beta&alpha=15&beta=45&successes=3&trials=5", "--format", "json")
    result = json.loads(out)
    assert (code, result["app"], result["data"]) == (0, "beta", {"successes": 3, "trials": 5})
    assert result["posterior"]["parameters"] == {"alpha": 18, "beta": 47}
    assert result["posterior"]["sd"] == approx(0.05508, abs=5e-6)
    assert result["posterior"]["interval"] == [approx([0.17597, 0.39088], abs=5e-6)]
    assert result["log_marginal_likelihood"] == approx(-2.3826, abs=5e-5)
    assert result["conflict"].keys() == {"at_least", "at_most"}


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["export", "mode=2", "--format", "json"], "mode"),
        (["export", "", "--format", "docx"], "format must be png"),
        (["export", "", "--format", "png"], "--output"),
        (["export", ""], "--format"),
        (["export", "", "--format", "json", "--sheet", "a"], "needs --data"),
        (["export", "", "--format", "json", "--data", "absent.csv"], "absent.csv"),
        (["export", "", "--format", "json", "--output", "no/such/folder/x"], "there is no folder"),
        (["poisson"], "beta, gamma"),
        (["--port", "http"], "--port"),
    ],
)
def test_bad_input_exits_2_with_one_line(run, arguments, named):
    code, out, error = run(*arguments)
    assert (code, out, error.count("\n")) == (2, "", 1)
    assert named in error


def test_a_data_file_replaces_the_links_data(run, tmp_path):
    path = tmp_path / "ticks.csv"
    path.write_text("ticks,hours\n3,1.5\n,2\n7,0.5\n")
    code, _, error = run("export", "app=gamma", "--format", "json", "--data", path)
    assert code == 2 and "--columns" in error
    chosen = ("--data", path, "--columns", "TICKS", "--exposure", "hours", "--missing", "")
    _, out, error = run("export", "app=gamma&count=99&units=9", "--format", "json", *chosen)
    assert json.loads(out)["data"] == {"count": 10, "units": 2}
    assert "10 events in 2 units. Left out: 1 missing cell; row 3 (nothing to count)." in error
    assert run("export", "app=gamma", "--format", "csv", *chosen, "--output", path)[0] == 2
    assert path.read_text().startswith("ticks")


def test_a_lesson_step_exports_its_scene(run):
    assert json.loads(run("export", "lesson=strong&step=2", "--format", "json")[1])["data"]["trials"] == 5


@pytest.mark.slow
def test_json_needs_neither_shiny_nor_matplotlib():
    script = "import explorer, sys; explorer.results('view=plan'); print({'shiny', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
