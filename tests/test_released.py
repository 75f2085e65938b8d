"""Links and lesson files as releases 1.0 and 1.1 wrote them. They must open whole in every later one."""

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

LINKS_OF_1_1 = {
    "app=beta&drawn=0:0,0.2:1,1:0": "is 0.4 on average",
    "app=beta&points=0.5:9,0.75:1&successes=14&trials=20&posterior=1": "66.4%",
    "app=beta&alpha=1&beta=1&successes=61&trials=100&posterior=1&null=0.5": "1.39",
    "app=gamma&prior=lognormal:1:0.5&truncate=1:9&pins=1:6:2&pin_names=Sceptic": "Sceptic Gamma(6, 2)",
    "app=exponential&shape=3&rate=3000&events=9&time=14000&posterior=1&scale=lifetime": "1545",
    "app=normal-gamma&mean=0&mean_size=1&shape=3&rate=3&n=9&sample_mean=2&sample_sd=1.5&posterior=1": "is 1.8 on",
    "app=beta&groups=2&alpha=1&beta=1&successes=18&trials=40&group_name=Drug&b_alpha=1&b_beta=1&b_successes=9"
    "&b_trials=38&b_group_name=Placebo": "97.5%",
    "app=beta&view=elicit&source=studies&earlier=14:60,22:75,9:52,30:110": "24.7 trials",
    "app=beta&view=elicit&experts=1:3.2637447:7.1851252&expert_names=Ann"
    "&expert_judgements=judged:0.5:0.3%2C0.9:0.5": "only 1 chance in 20 that it is above 0.56",
    "app=precision&view=elicit&ask=sd&experts=1:halfnormal%280.40450348%29"
    "&expert_judgements=ask:sd~fit:halfnormal~judged:0.25:1,0.5:2,0.75:3": "Chance below 2 50%",
    "app=precision&view=elicit&ask=sd&experts=1:truncated%28gamma%280.30158802,0.46769414%29,0.0123456790123,4%29"
    "&expert_judgements=ask:sd~hard:1~lowest:0.5~highest:9~judged:0.25:1,0.5:2,0.75:3": "Chance below 2 50%",
    "app=beta&alpha=2&beta=2&view=plan&curve=width&width=0.1": "296 trials",
    "app=beta&mode=0.2&concentration=5&successes=30&trials=50&limit=50&name=probability%20of%20detection"
    "&results=detections&sizes=visits&lesson=likelihood&step=2&answer=2": "Correct: Same peak, but narrower",
}
LESSON_OF_1_1 = """
title = "A coin"
part = "Week 1"

[[step]]
scene = "app=beta&alpha=2&beta=2"
ask = "Set your own prior. Its mean is {now.prior.mean}."
check = ["alpha > 2"]
solution = "alpha=3"
open = ["compare"]

[[step]]
scene = "app=beta&alpha=2&beta=2&successes=7&trials=10"
keep = ["alpha"]
ask = "What is the posterior mean?"
number = "posterior.mean"
tolerance = 0.02
solution = "posterior=1"
"""


@pytest.mark.parametrize("query", LINKS | LINKS_OF_1_1)
def test_a_link(query):
    page = Page(query)
    assert (page.given(), page.text("alerts")) == (link.pairs(query), "")
    assert (LINKS | LINKS_OF_1_1)[query] in page.text()
    assert Page(query).do("undo").text("alerts") == ""


def test_a_lesson_file():
    page = Page(lesson_file=LESSON).do("lesson:file")
    assert "A study of 30 trials" in page.text("card") and "That's it" in page.type(future=41).text("card")
    assert "That's it" in page.do("step:2").type(mode_sure=0.8).text("card")


def test_a_lesson_file_of_1_1():
    page = Page(lesson_file=LESSON_OF_1_1).do("lesson:file").type(alpha=8)
    assert "Its mean is 0.8" in page.text("card") and "Pin this prior" in page.text("controls")
    assert "About right. You said 0.74, and it is 0.75" in page.do("step:2", "answer:0.74").text("card")
