"""Students who are sent somewhere receive what the lecturer is looking at, and nothing else of hers."""

import re

import pytest

from explorer.lessons.calibration.exercise import TITLE
from tests.pages import Page

HOST = "f" * 32
PANEL = "experts=1:6:2,1:9:2&expert_names=Ann;Bo&hide_experts=1"
WORK = (
    "alpha=4&beta=6&successes=7&trials=30&posterior=1&truth=0.37&rationale=Private&pins=1:9:9"
    f"&judged=0.5:0.3,0.9:0.5&likely=0.21&threshold=0.3&suppose=0.5&future=40&width=0.2&earlier=14:60,22:75&{PANEL}"
)
TWO_GROUPS = f"{WORK}&groups=2&b_alpha=3&b_beta=8&b_successes=4&b_trials=25&b_truth=0.11&b_suppose=0.2"
WORKS = [pytest.param(WORK, id="one group"), pytest.param(TWO_GROUPS, id="two groups", marks=pytest.mark.slow)]
ALWAYS_HIDDEN = {"rationale", "likely", "experts", "expert_names", "hide_experts"}
DATA = {"successes", "trials", "b_successes", "b_trials"}


def sent_from(query, *orders):
    """Return the lecturer's page, and a student's, once she has sent everyone to that link."""
    code = Page("view=class", secret=HOST).type(my_question="Q?").do("open_room").given()["room"]
    host = Page(f"{query}&room={code}", secret=HOST).do(*orders, "send")
    assert host.text("alerts") == ""
    return host, Page(f"room={code}", secret="1")


def screen(page):
    """A student who is given no data is not told that they are left out, nor told of a draft that stays hers."""
    shown = page.html("chart") + " " + page.text("sentence", "more-charts", "blocks", "examples", "tabs")
    return re.sub("Draft .*?Adopt the draft ", "", shown).replace(
        " That is for a new study, leaving out your data.", ""
    )


@pytest.mark.parametrize("work", WORKS)
@pytest.mark.parametrize(
    ("view", "hidden"),
    [
        ("view=explore", {"truth", "judged", "suppose", "future", "width", "earlier"}),
        ("view=elicit", DATA | {"alpha", "beta", "truth", "pins", "threshold", "future", "earlier", "b_alpha"}),
        ("view=elicit&source=studies", DATA | {"truth", "judged", "pins", "threshold", "future"}),
        ("view=derivation", {"truth", "judged", "pins", "threshold", "future", "earlier"}),
        ("view=whatif", {"truth", "judged", "width", "earlier"}),
        ("view=whatif&question=predict", {"truth", "judged", "pins", "suppose", "width"}),
        ("view=whatif&question=map", {"truth", "judged", "pins", "width"}),
        ("view=plan&start=carry", {"judged", "suppose", "width", "earlier"}),
        ("view=plan&curve=power&start=carry", {"judged", "suppose", "width"}),
    ],
)
def test_they_see_her_screen_and_get_nothing_that_is_not_on_it(work, view, hidden):
    host, student = sent_from(f"{work}&{view}")
    assert screen(student) == screen(host)
    assert student.given().keys() & (hidden | ALWAYS_HIDDEN) == set()
    assert student.given().items() <= host.given().items()


@pytest.mark.parametrize("work", WORKS)
def test_data_that_a_plan_says_it_leaves_out_stay_hers(work):
    host, student = sent_from(f"{work}&view=plan")
    assert "leaving out your data" in host.text("sentence")
    assert not student.given().keys() & DATA and student.text("blocks") == host.text("blocks")


def test_a_section_is_sent_while_it_is_unfolded():
    _, student = sent_from(WORK, "show:sequence", "show:names")
    assert (student.box("truth"), student.box("rationale")) == ("0.37", "Private")


def test_experts_are_sent_while_they_are_shown():
    host, student = sent_from(WORK.replace("hide_experts=1", "view=elicit"))
    assert "Ann" in student.text("blocks") and screen(student) == screen(host)


def test_unpublished_data_are_never_sent():
    host = Page("view=class", secret=HOST).type(my_question="Q?").do("open_room", "stage:revealed")
    host.type_data(successes=7, trials=30)
    for view in ("elicit", "explore", "derivation"):
        host.do(f"view:{view}").press("Send everyone here")
        assert not Page(f"room={host.given()['room']}", secret="1").given().keys() & DATA


def test_the_calibration_exercise_is_sent_without_the_work_behind_it():
    host, student = sent_from(WORK, "lesson:calibration")
    assert student.given().keys() == {"app", "lesson", "step", "room"}
    assert student.text("board") == host.text("board") and TITLE in host.text("card")


def test_a_drawn_prior_is_sent_even_where_the_data_swamp_it():
    query = "drawn=0:1,0.5:1.001,1:1&successes=9000&trials=10000&view=plan&start=carry&threshold=0.3&future=30"
    assert sent_from(query)[1].given()["drawn"] == "0:1,0.5:1.001,1:1"


def test_data_stay_hers_where_they_only_place_an_example_or_lend_their_sd():
    _, student = sent_from("app=normal-gamma&flat=1&n=12&sample_mean=171&sample_sd=8&view=whatif")
    assert student.given().keys() == {"app", "flat", "view", "suppose_sd", "room"}
    assert "with a sample SD of 8" in student.text("sentence")
