"""Code for two groups. SciPy's is run here, and the other tools' by `python3 run.py verify`."""

import ast
from urllib.parse import quote

import pytest
from pytest import approx

from explorer import InputError
from explorer.exports import FORMATS
from tests.exports.code.tools.printed import assert_prints_the_contrast, numbers_in
from tests.exports.code.verified import TWO_GROUPS, exported
from tests.two_textbooks import TwoTextbooks

TOOLS = [name for name, format in FORMATS.items() if format.is_code]
MORE = [
    "app=normal&groups=2&points=-1:1,0.5:2,2:1&b_points=0.5:3,1:1&direction=below&mass=0.6",
    "app=beta&groups=2&points=0.2:1,0.4:2&b_points=0.1:1,0.4:1&contrast=ratio&threshold=2",
    "app=beta&groups=2&alpha=2&beta=5&b_alpha=2&b_beta=5&scale=logit&interval=hdi",
    "app=normal&groups=2&prior=t:1:2:5&b_mean=0&b_sd=0.001&mass=0.99",
]


def printed(query, capsys):
    exec(exported("scipy", query), {})
    return capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("query", [*TWO_GROUPS.values(), *MORE])
def test_scipy_prints_the_contrast(query, capsys):
    assert_prints_the_contrast(printed(query, capsys), TwoTextbooks(query))


def test_hoffs_birth_rates(capsys):
    query = "app=gamma&groups=2&shape=2&rate=1&count=217&units=111&b_shape=2&b_rate=1&b_count=66&b_units=44"
    assert numbers_in(printed(query, capsys).splitlines()[1]) == approx([0.972560055], abs=1e-5)


def test_two_means_with_unknown_sds(capsys):
    query = TWO_GROUPS["reference"]
    assert numbers_in(printed(query, capsys).splitlines()[1]) == approx([0.9975269], abs=1e-5)
    assert TwoTextbooks(query).probability == approx(0.9975269, abs=1e-6)


def test_a_published_odds_ratio(capsys):
    query = "groups=2&alpha=10&beta=90&b_alpha=5&b_beta=95&contrast=odds&mass=0.9"
    assert numbers_in(printed(query, capsys).splitlines()[0]) == approx([0.870192354, 6.03093578], rel=3e-5)


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("name", ['"); quit() #', "a\nquit()", "*/ } model { \\", "coding: rot13", "{{ 7 * 7 }} theta"])
def test_names_change_nothing_but_the_opening_comments(tool, name):
    query = "groups=2&alpha=2&beta=3&b_drawn=0:0,0.5:1,1:0&b_successes=1&b_trials=4"
    code = exported(tool, query + "".join(f"&{key}={quote(name)}" for key in ("group_name", "b_group_name", "name")))
    assert code.splitlines()[2:] == exported(tool, query).splitlines()[2:]
    assert all(line.startswith(("# Group", "// Group")) and "\\" not in line for line in code.splitlines()[:2])
    if tool in ("scipy", "pymc"):
        ast.parse(code.encode())


@pytest.mark.parametrize(
    ("tools", "query", "message"),
    [
        (["jags"], "b_alpha=0&b_beta=0&b_successes=2&b_trials=5&b_group_name=Placebo", "Group Placebo: JAGS cannot"),
        (TOOLS, "alpha=0&beta=0", "Group A: .* is improper"),
        (TOOLS, "b_points=0:1&b_successes=1&b_trials=1", "Group B: These data are impossible"),
        (TOOLS, "b_points=0:1,0.5:1&contrast=ratio", "The ratio is undefined"),
        (["scipy", "r"], "app=gamma&shape=0.001&rate=0.001", "Group A: .* floating-point"),
        (["scipy", "r"], "app=normal-gamma&mean=0&mean_size=1&shape=0.001&rate=1", "Group A: .* floating-point"),
        (["jags"], TWO_GROUPS["reference"], "Group A: JAGS cannot"),
    ],
)
def test_what_cannot_be_written_is_refused(tools, query, message):
    for tool in tools:
        with pytest.raises(InputError, match=message):
            exported(tool, f"groups=2&{query}")
