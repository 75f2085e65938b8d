"""A room with several questions."""

import csv
import io
import math
import re

import pytest
from pytest import approx
from scipy import stats

from explorer.families import FAMILIES
from explorer.scenario import link_keys as k
from tests.pages import Page

HOST = "f" * 32


@pytest.fixture
def host():
    page = Page("view=class", secret=HOST).type(my_question="Left-handed?").press("Open the room")
    page.do("show:questions").type(my_app="normal", my_question="Height?", my_lowest=140, my_highest=200, my_sigma=9)
    return page.press("Add the question").do("hide:questions")


def student(host, secret, nickname=""):
    return Page(f"room={host.given()['room']}", secret=secret).type(my_nickname=nickname)


def span(page, key):
    found = re.search(rf'id="range-{key}".*?min="(.*?)" max="(.*?)" step="(.*?)"', page.html("controls"))
    return tuple(map(float, found.groups()))


def revealed(host, **data):
    return host.catch_up().press("Reveal").type_data(**data).press("Publish these data")


def test_students_follow_to_another_app_and_keep_their_names_and_score(host):
    ann, bo = student(host, "1", "Ann"), student(host, "2", "Bo")
    assert "Height" not in "".join(ann.fragments.values())
    for page, alpha, beta in ((ann, 2, 18), (bo, 5, 5)):
        page.do("form:shapes").type(alpha=alpha, beta=beta).press("Submit my prior")
    revealed(host, successes=3, trials=30).press("Next question")
    assert "Height?" in host.text("board") and not host.scenario.group.observed

    for page, mean in ((ann, 160), (bo, 171)):
        assert "Height?" in page.catch_up().text("card") and page.scenario.family.name == "normal"
        assert page.box("mean") == "170" and span(page, "mean") == (140, 200, 1)
        page.type(mean=mean, sd=4).press("Submit my prior")
    revealed(host, n=30, sample_mean=172).do("download_room")

    first = [stats.betabinom.logpmf(3, 30, *shapes) for shapes in ((2, 18), (5, 5))]
    second = [stats.norm.logpdf(172, mean, math.sqrt(16 + 81 / 30)) for mean in (160, 171)]
    totals = [sum(round(100 - 10 * (max(logs) - logs[at]) / math.log(2)) for logs in (first, second)) for at in (0, 1)]
    assert f"after 2 questions Who Points 1. Bo {totals[1]} 2. Ann (you) {totals[0]}" in ann.catch_up().text("blocks")
    rows = list(csv.DictReader(io.StringIO(host.reply["download"][1].removeprefix("\ufeff"))))
    assert [(row["question"], row["nickname"], row["prior_mean"], row["sigma"]) for row in rows] == [
        ("Left-handed?", "Ann", "0.1", ""),
        ("Left-handed?", "Bo", "0.5", ""),
        ("Height?", "Ann", "160", "9"),
        ("Height?", "Bo", "171", "9"),
    ]
    assert [int(row["total_points"]) for row in rows] == totals * 2
    assert host.do("show:questions").press("Show question 1").data_boxes()["trials"] == "30"
    assert "Ann predicted the data best" in bo.catch_up().text("sentence")


def test_a_prior_meant_for_one_question_never_lands_on_the_next(host):
    host.do("app:beta").type(my_question="Also a share?").do("add_question")
    told, untold = student(host, "1").type(mode=0.7), student(host, "2").type(mode=0.7)
    host.do("turn_to:3")
    for page in (told.catch_up(), untold):
        assert "moved on" in page.do("submit:1").text("alerts")
    assert "0 priors submitted" in host.catch_up().text("board")
    assert told.back().given()["mode"] == "0.7" and "Submit" not in told.text("card")
    assert "not for this question" in told.do("submit").text("alerts")
    assert "Also a share?" in told.press("Back to the question").text("card") and "mode" not in told.given()


def test_a_question_is_reworded_in_every_round_and_keeps_its_priors(host):
    ann = student(host, "1", "Ann").type(mode=0.7).do("submit")
    host.catch_up().press("Reveal").press("Another round").do("show:questions").type(my_question="Half typed")
    ann.catch_up()
    assert "Type the question" in host.press("Reword question 1").type(my_wording=" ").press("Save").text("alerts")
    host.type(my_wording="Left-handed, in this hall?").press("Save")
    assert "Left-handed, in this hall? (round 2)" in ann.catch_up().text("card")
    host.press("Reword question 2").type(my_wording="Weight?").press("Cancel")
    assert [(each.text, len(each.entries)) for each in host.seat.room.questions] == [
        ("Left-handed, in this hall?", 1),
        ("Height?", 0),
        ("Left-handed, in this hall?", 0),
    ]
    assert "Half typed" in host.html("controls")
    assert "Only the person who opened" in ann.type(my_wording="Mine").do("reword:1").text("alerts")


@pytest.mark.parametrize("app", ["normal", "gamma"])
def test_data_that_await_publishing_outlast_the_writing_of_a_question(host, app):
    host.press("Next question").press("Reveal").type_data(n=25, sample_mean=171, sigma=1.2)
    host.do("show:questions").type(my_app=app, my_question="Sleep?", my_sigma=2).press("Add the question")
    assert host.data_boxes() == {"n": "25", "sample_mean": "171", "sigma": "1.2"}
    assert "n=25&sample_mean=171&sigma=1.2" in host.press("Publish these data").seat.room.question.link


@pytest.mark.parametrize("app", FAMILIES)
@pytest.mark.parametrize("away", [["turn_to:2"], ["turn_to:3"], ["lesson:likelihood", "step:2", "send", "lesson"]])
def test_unpublished_data_wait_with_their_question(app, away):
    host = Page(f"app={app}&view=class", secret=HOST).type(my_question="First?").do("open_room")
    host.type(my_question="Alike?").do("add_question", "app:gamma").type(my_question="Other?").do("add_question")
    data = FAMILIES[app].data
    typed = {data.size.name: "40", data.result.name: "11", **({data.known.name: "1.2"} if data.known else {})}
    typed = {key.name: typed[key.name] for key in data.sufficient if key.name in typed}
    blank = host.do("stage:revealed").data_boxes()
    host.type_data(**typed).do(*away).do("view:class", "stage:revealed")
    assert (typed.items() <= host.data_boxes().items()) == (len(away) > 1)
    assert typed.items() <= host.reconnect().do("turn_to:1").data_boxes().items()
    assert not host.seat.room.question.scenario.group.observed
    assert host.press("Revert").data_boxes() == blank
    assert typed.items() <= host.back().data_boxes().items()


@pytest.mark.parametrize(("app", "key"), [("normal", "sigma"), ("precision", "known_mean")])
def test_each_question_has_the_known_value_that_was_typed_for_it(app, key):
    host = Page(f"app={app}&{key}=9&view=class", secret=HOST).type(my_question="First?").do("open_room")
    assert host.do("show:questions").box(f"my_{key}") == ""
    for text, typed in (("Second?", "2"), ("Third?", None), ("Fourth?", " ")):
        host.type(my_question=text, **({f"my_{key}": typed} if typed else {})).press("Add the question")
    assert [each.scenario.values.get(key) for each in host.seat.room.questions] == [9, 2, None, None]
    assert re.search(r"Second\? \(\w+; Known \w+ 2\)", host.text("controls"))
    assert "must be a number" in host.type(my_question="Q?", **{f"my_{key}": "x"}).do("add_question").text("alerts")
    assert host.box(f"my_{key}") == "x" and student(host.do("turn_to:2"), "1").given()[key] == "2"
    assert student(host.do("reuse_room"), "1").given()[key] == "9"


def test_everyone_starts_at_her_robust_prior_whatever_the_questions_known_sd(host):
    prior = host.do("app:normal", "view:explore").type(mean=7, sd=1, sigma=3, robust=0.2).scenario.group.prior
    host.do("view:class").type(my_question="Sleep?").do("add_question:shared")
    assert host.seat.room.questions[-1].scenario.group.prior.sd == approx(prior.sd, rel=1e-4)


def test_a_known_sd_that_nobody_gave_is_an_empty_box():
    host = Page("app=normal&view=class", secret=HOST)
    assert host.box("my_sigma") == ""
    student(host.type(my_question="Mass?").press("Open the room"), "1").do("submit")
    host.catch_up().press("Reveal").type_data(n=25, sample_mean=640)
    assert (
        host.data_boxes()["sigma"] == ""
        and "need the known SD" in host.text("controls")
        and "Preview" not in host.text()
    )
    assert host.type_data(sigma=1).data_boxes()["sigma"] == "1" and "Preview" in host.text("sentence")
    assert "The class sees" in host.press("Publish these data").text("controls")


def test_a_student_who_was_away_catches_up_and_one_who_reloads_keeps_their_work(host):
    ann = student(host, "1").type(mode=0.7)
    assert ann.reconnect().send().given()["mode"] == "0.7"
    host.press("Next question")
    assert "Height?" in ann.reconnect().send().text("card")
    assert ann.type(mean=150).reconnect().send().given()["mean"] == "150"
    assert "Back to the question" in ann.do("app:gamma").text("card") and "not for this" in ann.do("submit").text()


def test_the_questions_serve_again_without_last_years_priors_or_data(host):
    ann = student(host, "1", "Ann").do("submit")
    revealed(host, successes=3, trials=30).press("Another round")
    old = host.given()["room"]
    room = host.press("Use these questions in a new room").seat.room
    assert room.code != old and not room.members and not host.scenario.group.observed
    assert [(each.text, each.stage, each.scenario.group.observed) for each in room.questions] == [
        ("Left-handed?", "open", False),
        ("Height?", "prepared", False),
    ]
    assert len(ann.catch_up().seat.room.questions[0].entries) == 1


def test_repeated_requests_add_one_question_and_one_round(host):
    for order in ("add_question", "next_round:1"):
        host.type(my_question="Weight?").do("stage:revealed:1")
        count = len(host.send(("do", order), follow=False).seat.room.questions)
        assert len(host.repeat().seat.room.questions) == count
    assert count == 4


RANGES = [
    *((app, "", 0.001, 0.02) for app in FAMILIES),
    *((app, "", 0, 5000) for app in FAMILIES if app not in ("beta", "ratio")),
    ("beta", "", 0, 1),
    ("ratio", "", 0.2, 4),
    ("normal", "", -3e6, -1e6),
    ("precision", "&ask=sd", 0, 30),
    ("exponential", "&ask=lifetime", 100, 2000),
]


@pytest.mark.parametrize(("app", "asked", "low", "high"), RANGES)
def test_sliders_and_elicit_start_from_the_questions_range(app, asked, low, high):
    host = Page(f"app={app}&view=class{asked}", secret=HOST).type(my_question="Q?", my_lowest=low, my_highest=high)
    page = student(host.do("open_room"), "1")
    scenario = page.scenario
    assert 0.85 < scenario.subject.scale.view(scenario.group.prior).between(low, high) <= 1
    for key in scenario.group.form.keys:
        first, last, step = span(page, key.name)
        assert first < scenario[key] < last and 40 <= (last - first) / step <= 260
        for end in (first, last):
            assert Page(page.link, secret="1").type(**{key.name: end}).text("alerts") == ""
    assert [float(page.do("view:elicit").box(name)) for name in ("lowest", "highest")] == [low, high]


@pytest.mark.parametrize(
    ("given", "said"), [({"my_lowest": 0}, "Give both"), ({"my_lowest": 5, "my_highest": 30}, "0 to 1")]
)
def test_a_range_that_will_not_do_is_refused_and_the_question_kept(given, said):
    page = Page("view=class", secret=HOST).type(my_question="Q?", **given).do("open_room")
    assert said in page.text("alerts") and page.box("my_question") == "Q?" and "room" not in page.given()


@pytest.mark.parametrize("has_range", [True, False])
@pytest.mark.parametrize("wild", [(17000, 5), (170, 1e5), (170, 1e-4), (-1e9, 1e-3)])
def test_one_wild_prior_does_not_squash_the_chart(has_range, wild):
    host = Page("app=normal&view=class" + "&lowest=140&highest=200" * has_range, secret=HOST)
    host.type(my_question="Height?").do("open_room")
    for secret, (mean, sd) in enumerate([(160, 5), (170, 8), (178, 4), wild]):
        page = student(host, str(secret)).type(mean=mean, sd=sd).do("submit")
    host.catch_up().do("stage:revealed")
    for each in (host, page.catch_up()):
        chart = each.painter._sheet.charts[0]
        assert 100 < chart.x.low < 150 and 185 < chart.x.high < 240 and chart.y.high < 1.6
        assert ("1 prior lies off the chart" in each.text("sentence")) == (wild[0] != 170)
    assert host.painter._sheet.charts[0].y.high <= 5 * stats.norm.pdf(0, 0, 4)


def test_a_second_round_keeps_each_experts_judgements_and_shows_the_first(host):
    ann, bo = student(host, "1", "Ann"), student(host, "2", "Bo")
    ann.do("view:elicit").type(judged="0.5:0.3,0.9:0.5").press("Submit this fit")
    bo.do("form:shapes").type(alpha=9, beta=1).press("Submit my prior")
    host.catch_up().press("Reveal")
    ann.catch_up()
    assert "Round 1, for reference" in host.press("Another round").text("sentence")
    assert "Left-handed? (round 2)" in ann.catch_up().text("card") and "Question 1 of 2" in host.text("controls")
    for page in (ann, student(host, "1")):  # the second has lost its tab
        assert page.given()["judged"] == "0.5:0.3,0.9:0.5" and page.scenario.group.prior.cdf(0.5) == approx(0.9)
        assert "Submit this fit" in page.text("card")
    assert "Yours is 0.312" in ann.press("See round 1").text("sentence")
    assert student(host, "2").scenario.group.prior.mean == approx(0.9)
    ann.do("view:elicit").type(judged="0.5:0.5,0.9:0.7").press("Submit this fit")
    assert "0.5" not in host.catch_up().text("sentence")
    said = host.press("Reveal").text("sentence", "chart")
    assert "pool of 1 prior has mean 0.5" in said and "In round 1 the priors' means were 0.312 to 0.9" in said
    assert host.do("pool_room").scenario.group.panel.experts[0][2].mean == approx(0.5)
    assert host.scenario.group.panel.entries[0].record.said[k.JUDGED] == ((0.5, 0.5), (0.9, 0.7))


def test_no_two_names_are_alike_and_the_first_to_take_one_keeps_it(host):
    typed = ["Sam", "sam", "Sam 1", "Sam (2)", "", "Anonymous 5", "Ｓａｍ"]
    pages = [student(host, str(secret), name).do("submit") for secret, name in enumerate(typed)]
    names = ["Sam", "sam (2)", "Sam 1", "Sam (2) (2)", "Anonymous 5", "Anonymous 5 (2)", "Ｓａｍ (3)"]
    assert list(host.catch_up().seat.room.names.values()) == names
    assert "Submitted as sam (2)" in pages[1].text("card")
    host.do("remove_entry:1")
    pages[1].catch_up().do("submit")
    assert list(host.catch_up().seat.room.names.values())[1:] == names[1:]


def test_a_removed_student_is_told_and_can_submit_again(host):
    ann = student(host, "1", "Rude").do("submit")
    before = ann.seat.sight_of(ann.seat.room)
    host.catch_up().do("show:entries").press("Remove Rude")
    assert "The lecturer has removed your prior" in ann.catch_up().text("card")
    assert ann.seat.sight_of(ann.seat.room) != before and "Rude" not in host.text("controls")
    assert "removed" not in ann.type(my_nickname="Ann").do("submit").text("card")


def test_everyone_goes_to_a_lesson_step_and_she_sees_how_they_got_on(host):
    pages = [student(host, secret).type(mode=0.7) for secret in "123"]
    host.do("lesson:likelihood", "step:2", "answer:1").press("Send everyone to this step")
    for page in pages:
        assert "How does her likelihood differ?" in page.catch_up().text("card") and "answer" not in page.given()
    pages[0].press("Same peak, but narrower")
    pages[1].press("It is the same curve").catch_up().do("step:2", "answer:2", "step:3")
    for page in pages:
        page.catch_up()
    assert "2 of 3 finished" in host.catch_up().text("card") and "narrower 1" not in host.text("card")
    tallies = "It is the same curve 1 Same peak, but narrower 1 Its peak is further right 0"
    assert tallies in host.do("show:answers").text("card")

    host.do("step:1").press("Send everyone to this step")
    pages[0].catch_up().type(trials=5, successes=3).catch_up()
    assert "1 of 1 finished" in host.catch_up().text("card")
    host.press("Bring everyone back to the question")
    assert "Submit my prior" in pages[0].catch_up().text("card") and "lesson" not in pages[0].given()
    assert pages[0].given()["mode"] == "0.7"
    steps_back = [pages[0].back().given() for _ in range(4)]
    assert ["lesson" in each for each in steps_back] == [True, True, True, False] and steps_back[-1]["mode"] == "0.7"
    assert host.do("step:2").press("See the class").text("card") == ""
    assert "How does her likelihood differ?" in host.do("view:explore").text("card")


def test_everyone_goes_to_her_scenario_and_a_latecomer_too(host):
    ann = student(host, "1")
    host.do("app:gamma", "view:explore", "show:display").type(count=7, units=3).press("Send everyone here")
    for page in (ann.catch_up(), student(host, "2")):
        assert page.given() == host.given() and page.box("mass") and "moved on" in page.do("submit").text("alerts")
    assert "Only the person" in ann.do("send").text("alerts")


def test_the_qr_code_follows_the_network_and_her_choice():
    addresses = ["http://10.0.0.5:8000/", "http://172.16.0.1:8000/"]
    host = Page("view=class", secret=HOST, shared=addresses).type(my_question="Q?").do("open_room")
    assert f"QR code for {addresses[0]}?room" in host.html("board")
    assert f"QR code for {addresses[1]}?room" in host.press(addresses[1]).html("board")
    addresses[:] = ["http://192.168.1.9:8000/"]
    assert f"QR code for {addresses[0]}?room" in host.send().html("board")


def test_nothing_is_gained_by_having_seen_the_data(host):
    ann, bo = (student(host, name[0].encode().hex(), name).type(mode=0.3).do("submit") for name in ("Ann", "Bo"))
    revealed(host, successes=6, trials=60).press("Reopen")
    ann.catch_up().do("submit")  # the same prior again
    assert "scores nothing" in bo.catch_up().text("card")
    bo.type(mode=0.1, concentration=1000).do("submit")
    assert "Ann predicted the data best" in host.catch_up().press("Reveal").text("sentence")
    host.press("Another round")
    bo.catch_up().do("submit")
    assert "after 1 question Who Points 1. Ann 100 2. Bo 0" in revealed(host, successes=6, trials=60).text("blocks")


def test_a_question_takes_its_range_with_it_and_an_old_tab_does_not_bring_one(host):
    host.do("app:beta", "show:questions").type(my_question="Rare?", my_lowest=0.0001, my_highest=0.002).do(
        "add_question"
    )
    host.type(my_question="Bikes?").do("add_question")
    assert all(text in host.text("controls") for text in ("Rare? (Beta, 0.0001 to 0.002)", "Bikes? (Beta)"))
    host.do("turn_to:3")
    old = student(host, "1")
    assert old.painter._sheet.charts[0].x.high < 0.005
    host.do("turn_to:4")
    assert "lowest" not in Page(old.link, secret="1").given()


def test_back_undoes_leaving(host):
    page = student(host, "1").type(mode=0.7).press("Leave the room")
    assert page.back().given()["mode"] == "0.7" and "Submit my prior" in page.text("card")


def test_normal_data_are_not_published_on_a_known_sd_that_nobody_gave(host):
    host.do("app:normal").type(my_question="Weight?", my_sigma=3).do("add_question", "turn_to:3")
    assert host.press("Reveal").data_boxes()["sigma"] == "3"
    page = Page("app=normal&view=class", secret=HOST).type(my_question="Q?").do("open_room", "stage:revealed")
    assert "Give the known SD" in page.type_data(n=20, sample_mean=172).do("publish").text("alerts")
    assert "The class sees a sample mean of 172" in page.type_data(sigma=1).do("publish").text("controls")
