"""A room keeps its own state, so the lecturer's other work and the class's never change each other."""

import html
import random
import re
from urllib.parse import unquote

import pytest

import explorer
from explorer.datafiles.choices import Choices
from explorer.jobs.preview import preview
from explorer.scenario import link_keys as k
from tests.pages import Page, own_store

HOST = "f" * 32


@pytest.fixture
def host():
    page = Page("view=class", secret=HOST).type(my_question="Left-handed?").press("Open the room")
    return page.type(my_question="Cyclists?").do("add_question")


def student(host, secret, nickname="", prior=""):
    return Page(f"room={host.given()['room']}&{prior}", secret=secret).type(my_nickname=nickname)


def stages(host):
    return [question.stage for question in host.catch_up().seat.room.questions]


def test_a_lesson_and_her_own_data_leave_the_unpublished_data_alone(host):
    host.press("Reveal").type_data(successes=11, trials=20)
    assert not host.scenario.group.observed
    host.do("lesson:likelihood", "step:2", "lesson", "view:class")
    assert (host.scenario.group.data.result, host.scenario.group.data.size) == (3, 5)
    assert host.data_boxes() == {"successes": "11", "trials": "20"}
    assert host.press("Publish these data").seat.room.question.link == "app=beta&successes=11&trials=20"
    assert host.scenario.group.data.size == 5


def test_writing_a_question_leaves_her_own_elicitation_alone():
    own = "app=normal&sigma=4&view=class&lowest=1&highest=9&name=hours"
    host = Page(own, secret=HOST).type(my_question="Sleep?", my_highest=12).press("Open the room")
    host.do("show:questions").type(my_question="Ticks?", my_app="gamma", my_lowest=0, my_highest=50)
    host.press("Add the question").type(my_question="Height?").press("Add the question")
    assert host.link == f"{own}&room={host.seat.code}"
    asked = [question.scenario for question in host.seat.room.questions]
    assert [(each.family.name, each.values.get("highest"), each[k.NAME]) for each in asked] == [
        ("normal", 12, "hours"),
        ("gamma", 50, ""),
        ("normal", None, ""),
    ]


def test_an_edit_that_arrives_after_next_question_goes_to_the_question_it_was_for(host):
    other_tab = Page(f"room={host.given()['room']}", secret=HOST)
    host.press("Reveal")
    other_tab.catch_up().press("Next question").press("Reveal")
    assert host.reconnect().type_data(trials=20).data_boxes()["trials"] == "0"
    assert host.do("turn_to:1").data_boxes()["trials"] == "20"


def test_a_file_fills_the_class_data_and_not_explores(host):
    button = re.search(r'data-do="#totals:([^"]*)"', host.press("Reveal").html("controls"))
    order, setting = map(unquote, html.unescape(button[1]).split(","))
    shown = preview(b"left\n1\n0\n0\n0\n", "hands.csv", setting, Choices(), "")
    assert shown.only_totals and not shown.steps
    assert host.do(order + shown.link).data_boxes() == {"successes": "1", "trials": "4"}
    assert not host.scenario.group.observed and not host.seat.room.question.scenario.group.observed


def test_publishing_nothing_says_what_is_lacking(host):
    assert "Give the trials first" in host.press("Reveal").press("Publish these data").text("alerts")
    assert "Now give the trials" in host.do("dismiss").type_data(successes=4).text("controls")
    assert host.text("alerts") == "" and host.type_data(trials=9).data_boxes() == {"successes": "4", "trials": "9"}
    assert "not “x”" in host.type_data(trials="x").text("alerts")


def test_a_second_questions_pool_takes_the_place_of_the_first(host):
    code, students = host.given()["room"], [student(host, str(place), name) for place, name in enumerate("ABCD")]
    for place, page in enumerate(students):
        page.do("form:shapes").type(alpha=place + 1, beta=20).do("submit")
    host.catch_up().press("Reveal").type_data(successes=3, trials=30).press("Publish these data")
    assert "Replace the experts" not in host.html("controls")
    host.press("Take the pool into Elicit").type(rationale=f"{host.scenario[k.RATIONALE]}\nMy notes")
    assert host.scenario.group.data.size == 30

    host.do("view:class", f"join:{code}").press("Next question")
    for place, page in enumerate(students):
        page.catch_up().do("form:shapes").type(alpha=20, beta=place + 1).do("submit")
    assert "Replace the experts" in host.catch_up().press("Reveal").html("controls")
    second = host.press("Take the pool into Elicit").scenario
    assert [(name, prior.alpha, prior.beta) for name, _, prior, _ in second.group.panel.experts] == [
        (name, 20, place + 1) for place, name in enumerate("ABCD")
    ]
    assert second[k.RATIONALE] == "The panel was asked: Cyclists?\nMy notes" and not second.group.observed
    assert [prior.beta for _, _, prior, _ in host.back().scenario.group.panel.experts] == [20] * 4


def test_each_tutorial_group_gets_a_room_of_its_own(host):
    codes = [first := host.given()["room"]]
    for order in (f"join:{first}", f"join:{first}", "view:class"):
        codes.append(host.do(order).press("Use these questions in a new room").given()["room"])
    assert len(set(codes)) == len(own_store().rooms_of([HOST])) == 4
    latest = host.send(("do", "reuse_room"), follow=False).given()["room"]
    assert host.repeat().given()["room"] == latest and len(own_store().rooms_of([HOST])) == 5


@pytest.mark.parametrize("is_connected", [False, True])
def test_an_edit_made_before_next_question_stays_with_its_question(host, is_connected):
    ann = student(host, "1")
    host.press("Next question")
    if is_connected:
        ann.seat.room = own_store().current([ann.seat.code])[ann.seat.code]
        assert not ann.send(("mode", "0.6"), dragging=True, follow=False).reply.get("moved")
    else:
        ann.reconnect()
    ann.type(mode=0.7)
    assert "Cyclists?" in ann.text("card") and "mode" not in ann.given()
    host.do("turn_to:1")
    assert ann.catch_up().given()["mode"] == "0.7"


def test_going_back_to_publish_leaves_the_current_question_open(host):
    ann = student(host, "1")
    host.type(my_question="Third?").do("add_question").press("Reveal").press("Next question")
    host.do("turn_to:1").type_data(successes=3, trials=30).press("Publish these data")
    assert stages(host) == ["revealed", "open", "prepared"]
    host.press("Return to question 2 (still open)")
    assert "Submitted" in ann.catch_up().press("Submit my prior").text("card")
    assert stages(host.press("Next question")) == ["revealed", "locked", "open"]


def test_elicit_says_that_a_changed_judgement_must_be_submitted_again(host):
    ann = student(host, "1").do("submit", "view:elicit")
    assert "You can still change it" in ann.text("card")
    for judged in ("0.5:0.3,0.9:0.5", "0.5:0.3,0.9:0.6"):
        assert "Submit again" in ann.type(judged=judged).text("card")
        assert "You can still change it" in ann.press("Submit this fit").text("card")


@pytest.mark.parametrize(
    ("tied", "said"),
    [
        (["alpha=2&beta=5", "alpha=5&beta=2"], "A and B tied"),  # mirror images, on data that are symmetric
        (["alpha=1&beta=1", "drawn=0:1,1:1", "mode=0.5&concentration=2"], "A, B and C tied"),
        (["alpha=2&beta=2"] * 6, "6 people tied"),
    ],
)
def test_a_tie_names_every_winner(host, tied, said):
    pages = [student(host, str(place), "ABCDEF"[place], prior).do("submit") for place, prior in enumerate(tied)]
    student(host, "9", "Last", "alpha=1&beta=50").do("submit")
    host.catch_up().press("Reveal").type_data(successes=5, trials=10).press("Publish these data")
    assert f"{said} for the best prediction" in host.text("sentence")
    assert f"number 1 of {len(tied) + 1}, tied with {len(tied) - 1} other" in pages[-1].catch_up().text("sentence")


@pytest.mark.parametrize("blank", ["\u200b", "\u3164\u3164", "\u2800", "\u200d \ufe0f", "\u0301", "\u202e", "\u00ad"])
def test_a_nickname_or_a_question_must_be_visible(host, blank):
    ann = student(host, "1", blank).do("submit")
    assert "Nobody could see that nickname" in ann.text("alerts") and not host.catch_up().seat.room.question.entries
    assert "Type the question" in host.type(my_question=blank).do("add_question").text("alerts")


def test_unseen_characters_do_not_make_a_name_different(host):
    for place, name in enumerate(["Sam", "Sam\u3164", "❤️", "李"]):
        student(host, str(place), name).do("submit")
    assert list(host.catch_up().seat.room.names.values()) == ["Sam", "Sam\u3164 (2)", "❤️", "李"]


def test_an_address_copied_in_a_room_serves_as_a_link():
    results = explorer.results("app=beta&alpha=2&beta=3&successes=1&trials=5&view=class&room=ABCDEF")
    assert results["posterior"]["mean"] == pytest.approx(0.3)


ELSEWHERE = [
    *("view:explore", "view:elicit", "view:plan", "app:gamma", "app:beta", "clear_data", "observe:1", "accept"),
    *("lesson:likelihood", "lesson:calibration", "step:2", "lesson", "send", "turn_to:1", "turn_to:2"),
]


@pytest.mark.random
@pytest.mark.parametrize("seed", range(3))
def test_only_typing_in_its_boxes_changes_a_questions_data(host, seed):
    rng = random.Random(seed)
    host.do("stage:revealed", "turn_to:2", "stage:revealed")
    typed, published = {1: "0", 2: "0"}, {1: 0, 2: 0}
    for _ in range(25):
        host.do(*rng.sample(ELSEWHERE, 3)).type(trials=rng.randint(40, 50))
        if rng.random() < 0.3:
            host.reconnect()
        question = host.do("view:class").seat.room.question.id
        assert host.data_boxes()["trials"] == typed[question]
        typed[question] = str(rng.randint(1, 30))
        own_work = host.link
        host.type_data(successes=1, trials=typed[question])
        if rng.random() < 0.4:
            host.press("Publish these data")
            published[question] = int(typed[question])
        assert host.link == own_work
        assert {each.id: each.scenario.group.data.size for each in host.seat.room.questions} == published


def test_a_refusal_goes_with_its_question_but_a_late_submission_is_reported(host):
    refused, late = student(host, "1", prior="alpha=0&beta=0").do("submit"), student(host, "2")
    assert "infinite area" in refused.text("alerts")
    host.press("Next question")
    assert refused.catch_up().text("alerts") == ""
    late.reconnect().do("submit:1")
    assert "Cyclists?" in late.text("card") and "was not submitted" in late.text("alerts")


def test_a_second_round_keeps_its_place_when_the_first_is_removed(host):
    student(host, "1").do("submit")
    host.catch_up().press("Reveal").press("Another round").do("show:questions")
    assert "Remove question 1, with its 1 prior? Its later rounds will stay." in host.html("controls")
    assert "Question 1 of 2" in host.press("Remove question 1").text("controls")


def test_a_pool_of_the_same_priors_is_still_the_second_questions(host):
    code, ann = host.given()["room"], student(host, "1", "Ann").do("submit")
    host.catch_up().press("Reveal").press("Take the pool into Elicit").do("view:class", f"join:{code}")
    host.press("Next question")
    ann.catch_up().do("submit")
    second = host.catch_up().press("Reveal").press("Take the pool into Elicit").scenario
    assert second[k.RATIONALE] == "The panel was asked: Cyclists?"

    host.do("view:class", f"join:{code}").press("Reopen")
    student(host, "2", "Bo").do("submit")
    later = host.catch_up().press("Reveal").press("Take the pool into Elicit").scenario
    assert [name for name, *_ in later.group.panel.experts] == ["Ann", "Bo"]
