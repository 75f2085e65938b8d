import pytest
from pytest import approx
from scipy import stats

from explorer.base.errors import InputError
from explorer.lessons.lesson import filled, parse_lesson
from explorer.lessons.library import load_lessons
from explorer.scenario import link
from tests.pages import Page, lessons

STEPS = [(name, place) for name, lesson in lessons().items() for place in range(1, len(lesson.step) + 1)]
OWN = """
title = "Mine <b>"
[[step]]
scene = "app=beta&trials=5"
say = "<script>x</script> **{trials}** trials ![](http://example.org/a.png)"
check = ["successes = 2"]
solution = "successes=2"
"""


@pytest.mark.parametrize(("name", "place"), STEPS)
def test_each_step_has_a_link_starts_undone_and_can_be_finished(name, place):
    step = lessons()[name].step[place - 1]
    page = Page(f"lesson={name}&step={place}")
    assert page.scenario.prior == step.start().prior
    assert 'role="status"></div>' in page.html("card")
    page.do(f"answer:{step.choices.index(step.answer) + 1}" if step.choices else "solve")
    assert ("Yes: " if step.choices else "That's it.") in page.text("card")
    assert "undefined" not in page.text("card") and "{" not in page.text("card")
    assert Page(page.link).text("card") == page.text("card")


def explanation(name, place):
    step = lessons()[name].step[place - 1]
    return filled(step.explain, step.solved())


def test_the_figures_that_lessons_state():
    assert f"{100 * (stats.beta.cdf(0.5, 15, 45) - stats.beta.cdf(0.1, 15, 45)):.1f}" == "99.9"
    assert "99.9" in explanation("strong", 1)
    assert "SD 1.81" in explanation("uniform", 2)
    assert "59.0%" in explanation("improper", 1)
    assert "Beta(8, 9)" in explanation("choosing", 2) and "Beta(8, 9)" in explanation("choosing", 3)
    assert "Beta(6, 14)" in explanation("informative", 2)
    at_32 = link.parse("mode=0.24&concentration=32&successes=18&trials=30")
    assert at_32.posterior.modes == approx([(0.24 + 0.6) / 2])
    assert lessons()["informative"].step[2].solved().prior.modes == approx([0.2, 0.8], abs=1e-4)
    few, many = (getattr(lessons()["informative"].step[0], scene)() for scene in ("start", "solved"))
    gaps = [abs(x.posterior.mean - x.group.with_prior(x.pins[0]).posterior.mean) for x in (few, many)]
    assert 0 < gaps[1] < gaps[0] / 5


def test_a_wrong_prediction_is_told_the_answer():
    assert "Not quite. The answer: A quarter." in Page("lesson=sample-size&step=2").do("answer:3").text("card")


def test_a_lecturers_own_lesson_stays_text(tmp_path):
    (tmp_path / "3 Mine.toml").write_text("\ufeff" + OWN, encoding="utf-8")
    assert list(load_lessons(tmp_path))[-1] == "mine"
    card = Page(lesson_file=OWN).do("lesson:file").html("card")
    assert "<strong>5</strong>" in card
    assert not any(tag in card for tag in ("<script", "<b>", "<img"))


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (("title =", "title"), "not valid TOML.*line 2"),
        (("say =", "says ="), "step 1 says"),
        (("trials=5", "trials=-5"), "step 1: Trials must be"),
        (('"successes = 2"', '"successes is 2"'), "must look like"),
        (('"successes = 2"', '"prior.man = 2"'), "after the dot"),
        (("successes=2", "successes=3"), "solution does not pass"),
        (("{trials}", "{trails}"), "“trails” is not"),
    ],
)
def test_a_slip_in_a_lesson_is_named(slip, message):
    with pytest.raises(InputError, match=message):
        parse_lesson(OWN.replace(*slip))


def test_an_unknown_lesson_or_step_is_named():
    assert "no lesson “nope”" in Page("lesson=nope").text("alerts")
    assert "from 1 to 3" in Page("lesson=strong&step=9").text("alerts")


def test_a_task_can_show_a_figure_as_it_changes():
    page = Page("lesson=sample-size")
    assert "Now: 75%" in page.text("card")  # 30 / (10 + 30)
    assert "Now: 60%" in page.type(concentration=20).text("card")


def test_a_certain_event_is_quoted_as_certain():
    scenario = link.parse("alpha=0&beta=0&successes=300&trials=500")
    text = "{%data_share} {%posterior.between(0, 1)} {%posterior.between(0.01, 0.99)}"
    assert filled(text, scenario) == "100% 100% > 99.9999%"
