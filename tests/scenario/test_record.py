"""The elicitation record: whose judgements are whose, and that nothing is claimed or lost."""

import csv
import html
import io
import random
import re

import pytest
from pytest import approx
from scipy import stats

from explorer import exports
from explorer.exports import report
from explorer.scenario import fitting, link
from tests.pages import Page

FIRST = {"lowest": "0.01", "highest": "0.9", "judged": "0.5:0.3,0.9:0.5"}
SECOND = {"method": "moments", "judged_mean": "0.6", "judged_sd": "0.2"}  # Beta(3, 2)
AGREED_ON = {"method": "moments", "judged_mean": "0.4", "judged_sd": "0.2"}  # Beta(2, 3)


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    monkeypatch.setattr(report, "render", lambda *_: b"")


def panel():
    page = Page("view=elicit").do("show:experts").type(**FIRST).do("agree", "add_expert")
    return page.type(**SECOND).do("add_expert").type(expert_names="A;B")


def rows(page, kind):
    found = csv.DictReader(io.StringIO(exports.export(page.scenario, "csv").decode()))
    return [row for row in found if row["row"] == kind]


def reported(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", exports.export(page.scenario, "html").decode())).split())


def back(page):
    earlier = page.history.pop()
    page.link, page.memory = earlier["link"], earlier["memory"]
    return page.send()


def test_adding_keeps_what_was_said_and_leaves_only_the_questions():
    page = Page("view=elicit").type(**FIRST, hard=1, fit="normal").do("add_expert")
    given = page.given()
    assert given["expert_judgements"] == "fit:normal~hard:1~lowest:0.01~highest:0.9~judged:0.5:0.3,0.9:0.5"
    assert given["judged"] == "0.5:,0.9:" and not given.keys() & {"lowest", "highest", "hard", "fit"}
    assert "Hard limits Lowest 0.01, highest 0.9" in Page(page.link).text()
    assert back(page).given().items() >= FIRST.items()


@pytest.mark.parametrize(
    "query",
    [
        "method=mode&likely=0.2&bound=0.1&side=above&mode_sure=0.95",
        "method=interval&lower=0.2&upper=0.6&sure=0.8&fit=logitnormal",
        "method=roulette&lowest=0&highest=0.9&bins=0:0.8&chips=1,4,6,2",
        "app=normal&method=moments&judged_mean=1000000000.5&judged_sd=0.001",
        "app=normal&judged=0.25:-3,0.5:1,0.75:4&fit=t",
        "app=normal-gamma&judged=0.25:-3,0.75:4&sd_low=1&sd_high=3",
        "app=precision&ask=sd&judged=0.25:1,0.75:2&fit=lognormal",
        "app=exponential&ask=lifetime&method=interval&lower=2&upper=9&likely=4",
        "groups=2&judged=0.5:0.3,0.9:0.5",
    ],
)
def test_any_judgements_come_back_as_they_were_given(query):
    page = Page(Page(f"view=elicit&{query}").do("agree", "add_expert").link)
    assert "feedback accepted" in page.text() and "Accepted" in reported(page)
    assert rows(page, "expert")[0]["feedback_accepted"] == "yes"
    assert page.do("edit_expert:1").given().items() >= link.pairs(query).items()
    assert "You accepted these statements" in page.text()


def test_saving_replaces_the_entry_and_brings_back_what_was_in_the_boxes():
    page = panel().send(("experts.0.0", "3")).type(judged_mean=0.77).do("edit_expert:1")
    assert "judged_mean" not in page.given() and "comes back when you save" in page.text("controls")
    page = Page(page.link).send(("judged.1.1", "0.6")).do("save_expert")
    (name, weight, belief, _), (other, *_) = page.scenario.group.panel.experts
    assert (name, weight, other) == ("A", 3, "B")
    assert stats.beta(belief.alpha, belief.beta).cdf([0.3, 0.6]) == approx([0.5, 0.9])
    assert page.given()["judged_mean"] == "0.77" and not page.given().keys() & {"editing", "draft", "lowest"}
    assert rows(page, "expert")[0]["feedback_accepted"] == "not recorded"


def test_unsaved_changes_are_not_dropped_in_passing():
    page = panel()
    before = page.link
    edited = page.do("edit_expert:2", "edit_expert:1").type(highest=0.8).link
    for order in ("edit_expert:2", "drop_expert:0", "add_expert", "add_consensus"):
        assert "Save or cancel first" in page.do(order).text("alerts") and page.link == edited
    assert "have not been saved" in reported(page) and "Discard these changes?" in page.html("controls")
    assert page.do("cancel_edit").link == before and back(page).link == edited


def test_an_edit_follows_its_expert():
    page = panel().do("edit_expert:2", "raise_expert:1", "app:gamma", "app:beta", "drop_expert:1")
    [(name, _, belief, _)] = page.type(judged_mean=0.4).do("save_expert").scenario.group.panel.experts
    assert (name, belief.alpha, belief.beta) == ("B", approx(2), approx(3))


def test_an_expert_is_edited_on_their_own_scale_and_the_rest_is_put_back():
    page = Page("app=precision&view=elicit&ask=sd&judged=0.25:1,0.75:2&threshold=2").do("add_expert")
    page.type(method="moments", judged_mean=7).do("ask:variance")
    before = page.link
    assert page.do("edit_expert:1").given().items() >= {"ask": "sd", "threshold": "2"}.items()
    assert "judged_mean" not in page.given()
    assert page.do("save_expert").link == before and page.do("ask:sd").given()["judged_mean"] == "7"


def test_answers_left_on_another_scale_do_not_reach_the_next_expert():
    page = Page("app=precision&view=elicit&judged=0.25:1,0.75:2&likely=7").do("show:experts", "ask:sd")
    assert "will be dropped" in page.html("controls")
    assert "likely" not in page.do("add_expert", "ask:natural").given()


def test_the_twin_app_neither_takes_nor_overwrites_an_edit():
    page = Page("app=normal&view=elicit&judged=0.25:1,0.75:2").do("add_expert", "edit_expert:1", "twin:normal-gamma")
    assert not page.given().keys() & {"judged", "editing", "expert_judgements"}
    assert page.type(judged="0.25:5,0.75:9").do("twin:normal").given()["judged"] == "0.25:1,0.75:2"


@pytest.mark.parametrize("change", [{"highest": 0.8}, {"hard": 1}, {"fit": "logitnormal"}, {"judged.0.1": 0.31}])
def test_acceptance_is_only_what_was_said_and_lapses(change):
    page = Page("view=elicit").type(**FIRST)
    assert "accepted" not in reported(Page(page.link).do("use_fit"))
    assert "were accepted" in reported(page.do("agree", "add_quantile", "use_fit", "view:elicit"))
    assert "lapsed" in page.type(**change).text("controls")
    assert "were accepted" in reported(page) and "accepted" not in reported(Page(page.link).do("use_fit"))
    assert "agreed" not in page.do("add_expert").given() and "agreed" not in page.given()["expert_judgements"]


def test_there_is_nothing_to_accept_in_an_example():
    page = Page("view=elicit").do("example:1", "agree")
    assert "agreed" not in page.link and "A fit needs" in page.text("alerts")


def test_the_report_says_whether_the_prior_is_the_consensus_or_the_pool():
    page = panel().type(**AGREED_ON).do("add_consensus")
    assert "neither the pool nor the consensus" in reported(page)
    prior = page.do("use_consensus").scenario.group.prior
    assert (prior.alpha, prior.beta) == approx((2, 3))
    text = reported(page)
    assert "fit to the group's consensus judgements" in text and "linear pool" not in text
    assert "were accepted" not in text
    text = reported(page.do("use_pool:mixture"))
    assert "linear pool of 2 experts" in text and "For 1 of them it is on record" in text
    assert "A consensus was also recorded, but is not the prior" in text
    page.do("use_consensus", "edit_expert:consensus").type(judged_mean=0.5).do("save_expert")
    assert "fit to the group's consensus judgements" in reported(page) and "Adopt the draft" in page.text("examples")
    assert "The consensus gives" in page.do("view:elicit", "drop_expert:0", "drop_expert:0").text()


def test_the_csv_has_what_each_said():
    page = panel().type(**AGREED_ON).do("add_consensus").type(expert_names="=A;<b>")
    first, second = rows(page, "expert")
    assert (first["expert"], first["lowest"], first["feedback_accepted"]) == ("'=A", "0.01", "yes")
    assert (second["said"], second["feedback_accepted"]) == ("Mean: 0.6; SD: 0.2.", "not recorded")
    assert [float(row["achieved"]) for row in rows(page, "judgement")] == approx([0.5, 0.9, 0.6, 0.2, 0.4, 0.2])
    assert f"below {stats.beta(3, 2).ppf(0.05):.2f}" in rows(page, "feedback")[3]["statement"]
    assert float(rows(page, "consensus")[0]["parameter_beta"]) == approx(3)
    page.do("edit_expert:2")
    assert "<b>" not in "".join(page.fragments.values()) + exports.export(page.scenario, "html").decode()


def test_hidden_experts_are_off_the_screen_but_in_the_record():
    page = panel().type(hide_experts=1)
    assert "Beta(" not in page.text() and "Pool" not in page.text()
    assert len(rows(page, "expert")) == 2 and "Beta(3, 2)" in reported(page)


def test_an_expert_with_only_a_fit_is_shown_as_such():
    page = Page("view=elicit&experts=1:2:8,1:6:4").type(**SECOND).do("add_expert")
    assert page.text().count("Fit only") == 2
    assert [row["record"] for row in rows(page, "expert")] == ["fit only", "fit only", "judgements"]
    assert "Only a fit was kept" in page.do("edit_expert:1").text("controls")
    assert "A fit needs" in page.do("save_expert").text("alerts")


@pytest.mark.parametrize(
    ("old", "new"),
    [("0.9:0.5", "0.9:0.51"), ("experts=1:3.", "experts=1:4."), ("lowest:0.01", "lowest:x"), ("lowest:", "rationale:")],
)
def test_judgements_that_do_not_give_the_fit_are_no_record(old, new):
    page = Page(panel().link.replace(old, new))
    for text in (page.text(), reported(page)):
        assert "so they are not shown" in text and "Chance below 0.3" not in text and "feedback accepted" not in text
    assert not rows(page, "expert")[0]["said"] and "agreed" not in page.do("edit_expert:1").given()


def test_leftovers_in_a_link_do_not_attach_to_a_new_expert():
    page = Page("view=elicit&editing=1&expert_judgements=lowest:0;lowest:0.1&consensus=nonsense")
    assert "The consensus has no fit" in page.text() and "no fit" in reported(page)
    given = page.type(**SECOND).do("add_expert").given()
    assert "editing" not in given and "lowest" not in given["expert_judgements"]


def test_a_full_panel_is_not_fitted_again_for_each_move(monkeypatch):
    said = ";".join(["method:moments~judged_mean:0.6~judged_sd:0.2"] * 50)
    page = Page(f"view=elicit&experts={','.join(['1:3:2'] * 499)}&expert_judgements={said}")
    fits, fit = [], fitting.fit
    monkeypatch.setattr(fitting, "fit", lambda scenario: fits.append(1) or fit(scenario))
    assert page.type(**SECOND).text().count("Not recorded as accepted") == 50 and len(fits) == 1
    assert "at most 50 experts" in page.do("add_expert").text("alerts") and "judged_mean" in page.given()


@pytest.mark.random
@pytest.mark.parametrize("seed", range(4))
def test_judgements_stay_with_their_expert_through_any_sequence(seed):
    """Against a plain list of each one's name, median and acceptance."""
    rng, page = random.Random(seed), Page("app=gamma&view=elicit&judged=0.5:,0.9:")
    kept, boxes, draft, edited = [], (None, False), None, None
    for step in range(1, 60):
        move, place = (
            rng.choice(["say", "say", "agree", "add", "add", "edit", "save", "cancel", "drop", "up", "away"]),
            rng.randrange(3),
        )
        entry = kept[place] if place < len(kept) else None
        if move == "say":
            page.type(judged=f"0.5:{step},0.9:{2 * step}")
            boxes = (step, False)
        elif move == "agree" and boxes[0]:
            page.do("agree")
            boxes = (boxes[0], True)
        elif move == "add" and boxes[0] and not edited:
            page.do("add_expert").send((f"expert_names.{len(kept)}", f"E{step}"))
            kept, boxes = [*kept, [f"E{step}", boxes]], (None, False)
        elif move == "edit" and entry and not edited:
            page.do(f"edit_expert:{place + 1}")
            draft, boxes, edited = boxes, entry[1], entry
        elif move in ("save", "cancel") and edited:
            page.do("save_expert" if move == "save" else "cancel_edit")
            edited[1], boxes, edited = boxes if move == "save" else edited[1], draft, None
        elif move == "drop" and entry and entry is not edited:
            page.do(f"drop_expert:{place}")
            kept.remove(entry)
        elif move == "up" and entry and place:
            page.do(f"raise_expert:{place}")
            kept.insert(place - 1, kept.pop(place))
        else:
            page.do("app:beta", "app:gamma", "undo").reconnect().send()
        assert page.box("judged.0.1") == str(boxes[0] or "") and ("You accepted" in page.text()) == boxes[1]
        found = rows(page, "expert") if kept else []
        assert [(row["expert"], row["said"].split(";")[0], row["feedback_accepted"] == "yes") for row in found] == [
            (name, f"50% below {median}", accepted) for name, (median, accepted) in kept
        ]
