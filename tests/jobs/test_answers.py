"""The file dialog's answers, as they change the choices."""

from functools import reduce

import pytest

from explorer.datafiles.choices import Choices
from explorer.jobs.answers import answered


def role(name, *picked):
    return {"role": name, "picked": list(picked)}


@pytest.mark.parametrize(
    ("answers", "wanted"),
    [
        ([{"skip": ["3"]}, {"skip": ["5"]}, {"keep": ["3"]}], {"skip": ("5",), "keep": ("3",)}),
        ([{"yes": ["a"], "no": ["b"]}, {"missing": ["a"]}], {"no": ("b",), "missing": ("a",)}),
        ([{"where": ["a=1"]}, {"where": ["b=2"]}, {"without": "a=1"}], {"where": ("b=2",)}),
        ([role("columns", "#2", "#3"), role("exposure", "#3")], {"columns": ("#2",), "exposure": "#3"}),
        ([role("exposure", "#3"), role("failures", "#4")], {"failures": "#4"}),
        ([role("exposure", "#3"), role("", "#3")], {"exposure": "none"}),
        ([role("columns", "#2"), role("", "#2")], {"columns": ("none",)}),
        ([{"exposure": "none", "yes": ["a"], "totals": "skip"}, role("columns", "#2")], {"columns": ("#2",)}),
        ([{"labels": ["x", "z"]}, role("group", "#1")], {"group": "#1"}),
        ([{"skip": ["3"], "columns": ["#2"]}, {"sheet": "Two"}], {"sheet": "Two"}),
        ([{"skip": ["3"], "exposure": "#2"}, {"draws": True, "studies": False}], {"skip": ("3",), "draws": True}),
    ],
)
def test_an_answer_adds_to_the_choices_and_withdraws_those_that_it_outdates(answers, wanted):
    assert reduce(answered, answers, Choices()) == Choices(**wanted)
