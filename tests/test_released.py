"""Links and lesson files as release 1.0 wrote them. They must open whole in every later one."""

import pytest

from explorer.scenario import link
from tests.pages import Page

LINKS = {
    "app=beta&mode=0.2&concentration=5&successes=2&trials=3&posterior=1&history=0:0,1:1,1:2": "Beta(3.6, 4.4)",
    "app=normal&mean=0&sd=1&n=2&sample_mean=1.5&posterior=1&history=0:0,1:1&observation=2": "Normal(1, SD 0.57735)",
    "app=precision&shape=3&rate=3&n=2&sum_squares=5&known_mean=1&posterior=1&history=0:0,1:1": "Gamma(4, 5.5)",
    "app=normal&mean=0&sd=3&n=8&sample_mean=2&view=gibbs": "Draw 12 holds",
    "app=beta&mode=0.2&concentration=5&view=elicit&method=interval&lowest=0&highest=1&lower=0.1&upper=0.4&sure=0.8": (
        "Chance from 0.1 to 0.4 80%"
    ),
    "app=beta&alpha=4&beta=6&view=plan&future=50&threshold=0.3&certainty=0.95": "at least 21 successes",
    "app=gamma&mode=2&rate=1&view=elicit&experts=1:6:2,1:9:2&expert_names=Ann;Bo": "a mean of 3.75",
}
LESSON = """
title = "Planning"

[[step]]
scene = "app=beta&alpha=4&beta=6&view=plan"
say = "A study of {future} trials."
check = ["future > 40"]
solution = "future=50"

[[step]]
scene = "app=beta&view=elicit&method=mode&lowest=0&highest=1&likely=0.2&bound=0.5"
check = ["sure = 0.8"]
solution = "sure=0.8"
"""


@pytest.mark.parametrize("query", LINKS)
def test_a_link(query):
    page = Page(query)
    assert (page.given(), page.text("alerts")) == (link.pairs(query), "")
    assert LINKS[query] in page.text()
    assert Page(query).do("undo").text("alerts") == ""


def test_a_lesson_file():
    page = Page(lesson_file=LESSON).do("lesson:file")
    assert "A study of 30 trials" in page.text("card") and "That's it" in page.type(future=41).text("card")
    assert "That's it" in page.do("step:2").type(mode_sure=0.8).text("card")
