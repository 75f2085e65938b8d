import re

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from explorer.lessons.calibration.puzzles import puzzles
from explorer.lessons.calibration.score import CHANCES
from explorer.lessons.library import load_lessons
from tests.pages import Page

SEED = 7


def judge(page, intervals):
    for place, (low, high) in enumerate(intervals):
        page.do(f"interval:{place}\n{low}\n{high}")
    return page


def around_truths(times, misses=0):
    """So many times as wide as the reference, and the first few far too high."""
    for place, each in enumerate(puzzles(SEED)):
        centre, half = each.truth + 1e5 * (place < misses), times * np.ptp(each.reference) / 2
        yield round(centre - half, 2), round(centre + half, 2)


@pytest.mark.random
def test_the_evidence_gives_intervals_that_hold_nine_times_in_ten():
    held = {}
    for seed in range(1, 1501):
        for each in puzzles(seed):
            held.setdefault(each.title, []).append(each.reference[0] <= each.truth <= each.reference[1])
    assert len(held) == 10
    assert {title: np.mean(hits) for title, hits in held.items()} == approx(dict.fromkeys(held, 0.91), abs=0.035)


def test_the_chances_are_binomial():
    assert approx(stats.binom.pmf(range(11), 10, 0.9)) == CHANCES


def test_no_truth_is_sent_before_the_end():
    page = Page(f"lesson=calibration&step={SEED}")
    for place, each in enumerate(puzzles(SEED)):
        evidence = " ".join([*(" ".join(pair) for pair in each.shown), each.setting, each.question])
        expected = {*re.findall(r"\d+", evidence), str(SEED), str(place), str(place + 1), "1", "2", "10", "20", "90"}
        assert set(re.findall(r"\d+", page.text() + page.link)) <= expected and not page.html("blocks")
        page.do(f"interval:{place}\n1\n2")
    assert all(f"{each.title} 1 to 2 {each.truth:.0f} ".replace("-1", "−1") in page.text() for each in puzzles(SEED))


@pytest.mark.parametrize(
    ("times", "misses", "words"),
    [
        (0.3, 5, ["5 of your 10", f"{100 * stats.binom.cdf(5, 10, 0.9):.2f}%", "poor explanation", "too narrow"]),
        (0.3, 0, ["10 of your 10", "lucky", "0.3 times as wide"]),
        (1, 4, ["6 of your 10", "poor explanation", "wrong place"]),
        (1, 3, ["7 of your 10", f"{100 * stats.binom.cdf(7, 10, 0.9):.1f}%", "chance allows", "suit the evidence"]),
        (9, 0, ["all 10 in 35% of rounds", "wider than the evidence needs"]),
    ],
)
def test_the_advice(times, misses, words):
    text = judge(Page(f"lesson=calibration&step={SEED}"), around_truths(times, misses)).text("board")
    assert [each for each in words if each not in text] == []


@pytest.mark.parametrize(
    ("ends", "message"),
    [("5\n5", "must be below"), ("\n3", "Low end is empty"), ("1\nlots", "High end must be"), ("1\n1,500", "could be")],
)
def test_a_doubtful_interval_is_refused(ends, message):
    page = Page("lesson=calibration").do(f"interval:0\n{ends}")
    assert message in page.text("alerts") and "Quantity 1 of 10" in page.text("board")


def test_an_interval_sent_twice_counts_once_and_back_takes_it_back():
    page = Page("lesson=calibration").do("interval:0\n0\n9", "interval:0\n0\n9")
    assert page.given()["answer"] == "0;9" and Page(page.link).text() == page.text()
    assert "Quantity 1 of 10" in page.back().text("board")


@pytest.mark.parametrize("answer", ["1", "2;1"])
def test_a_damaged_link_is_named(answer):
    assert "each a low end and then a high one" in Page(f"lesson=calibration&answer={answer}").text("alerts")


def test_new_quantities_differ_and_closing_gives_the_work_back():
    page = Page("app=gamma&view=elicit&lowest=1&highest=9")
    before = page.text(), page.text("controls", "tabs")
    first = judge(page.do("lesson:calibration"), [(1, 2)] * 10).text("blocks")
    assert judge(page.press("Try new quantities"), [(1, 2)] * 10).text("blocks") != first
    assert (page.press("Close the exercise").text(), page.text("controls", "tabs")) == before


def test_a_lecturers_own_lesson_of_that_name_comes_first(tmp_path, monkeypatch):
    (tmp_path / "calibration.toml").write_text('title = "Scales"\n[[step]]\nscene = ""')
    monkeypatch.setattr("tests.pages.lessons", lambda: load_lessons(tmp_path))
    assert "Scales" in Page("lesson=calibration").text("card")


def test_a_room_can_take_the_same_set():
    host = Page("view=class", secret="f").type(my_question="?").press("Open the room")
    host.do("lesson:calibration", f"step:{SEED}").press("Send everyone to this set")
    for secret, intervals in {"1": around_truths(0.2, 6), "2": around_truths(1), "3": [(1, 2)]}.items():
        judge(Page(f"room={host.given()['room']}", secret=secret), intervals).catch_up()
    card = host.catch_up().do("show:answers").text("card")
    assert "2 of 3 finished" in card and "Too sure 1 About right 1 Too cautious 0" in card
