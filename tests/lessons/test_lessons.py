import math
import re

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

from explorer.base.errors import InputError
from explorer.lessons.lesson import SECTIONS, lesser_slips, parse_lesson
from explorer.lessons.library import load_lessons, parts
from explorer.lessons.quantities import quantity
from explorer.lessons.quoting import filled
from explorer.scenario import link
from tests.pages import Page, lessons
from tests.servers import ROOT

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
    assert page.scenario.group.statement == step.start().group.statement
    assert 'role="status"></div>' in page.html("card")
    if step.asks_number:
        assert "About right." in page.do(f"answer:{step.target().value}").text("card")
    elif step.choices:
        assert "Correct: " in page.do(f"answer:{step.choices.index(step.answer) + 1}").text("card")
    else:
        assert "That's it." in page.do("solve").text("card")
    assert page.text("alerts") == ""
    assert "undefined" not in page.text("card") and "{" not in page.text("card")
    assert Page(page.link).text("card") == page.text("card")


@pytest.mark.parametrize(("name", "place"), [at for at in STEPS if lessons()[at[0]].step[at[1] - 1].asks_number])
def test_the_page_does_not_give_a_number_away(name, place):
    target, text = lessons()[name].step[place - 1].target().value, Page(f"lesson={name}&step={place}").text()
    shown = [
        float(digits) / (100 if sign else 1)
        for digits, sign in re.findall(r"([0-9]+\.[0-9]{2,}|[0-9.]+(?=%))(%?)", text)
    ]
    assert [each for each in shown if each == approx(target, rel=0.002)] == []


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
    assert at_32.group.posterior.modes == approx([(0.24 + 0.6) / 2])
    assert lessons()["informative"].step[2].solved().group.prior.modes == approx([0.2, 0.8], abs=1e-4)
    few, many = (getattr(lessons()["informative"].step[0], scene)().group for scene in ("start", "solved"))
    gaps = [abs(x.posterior.mean - x.analysis.with_prior(x.pins[0]).posterior.mean) for x in (few, many)]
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
        (("say =", "says ="), "step 1: “says” is not a field. Did you mean say"),
        (("trials=5", "trials=-5"), "step 1: Trials must be"),
        (('"successes = 2"', '"successes is 2"'), "must look like"),
        (('"successes = 2"', '"prior.man = 2"'), "after the dot"),
        (("successes=2", "successes=3"), "solution does not pass"),
        (("{trials}", "{trails}"), "“trails” is not.*Did you mean trials"),
        (("say =", "explian ="), "“explian” is not a field. Did you mean explain"),
        (("[[step]]", "[[steps]]"), r"“steps” is not a field. Did you mean \[\[step\]\]"),
        (("[[step]]", "[step]"), "two pairs of brackets"),
        (("[[step]]", ""), "scene belongs under a"),
        (("say =", "part ="), "part belongs above the first"),
        (("scene =", "ask ="), "step 1: scene is missing"),
        (('["successes = 2"]', '"successes = 2"'), "check must be a list"),
        ((OWN, "# to do\n"), "file is empty"),
        (("say =", 'keep = ["trails"]\nsay ='), "keep names “trails”"),
        (("{trials}", "{prior.between}"), "after the dot"),
        (("say =", "number = 3\nsay ="), "number and tolerance go together"),
        (("say =", 'number = "view"\ntolerance = 1\nsay ='), "number must come to a number"),
        (("say =", 'number = "%trials"\ntolerance = 0.1\nsay ='), "from 0 to 1 at the solution"),
        (("say =", 'number = "%data_share"\ntolerance = 5\nsay ='), "such as 0.05"),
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


def unsolved(*checks):
    return f'title = "T"\n[[step]]\nscene = "trials=5"\ncheck = {list(checks)}'


@pytest.mark.parametrize(
    ("checks", "message"),
    [
        (["prior.mean > 1"], "never pass. prior.mean is a number from 0 to 1"),
        (["data_share >= 80"], "never pass"),
        (["trials = 2.5"], "whole number"),
        (["alpha < 0"], "never pass"),
        (["scale = logti"], "never pass.*logit"),
        (["view > plan"], "takes only ="),
        (["trials > 5", "trials < 6"], "cannot pass together"),
        (["successes = 7", "trials = 5"], "cannot pass together"),
        (["view = plan", "view = elicit"], "cannot pass together"),
    ],
)
def test_an_impossible_check_is_named(checks, message):
    assert re.search(message, *lesser_slips(parse_lesson(unsolved(*checks))))


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (("say =", 'open = ["dispaly"]\nsay ='), "“dispaly”, but the sections are ask, display"),
        (("{trials}", "{ prior.mean }"), "Write {prior.mean}"),
        (("{trials}", "{data_share%}"), "Write {%data_share}"),
        (("{trials}", "{prior.mean"), "Write {prior.mean}"),
    ],
)
def test_a_lesson_that_can_run_opens_and_its_slip_is_pointed_out(slip, message, tmp_path, caplog):
    page = Page(lesson_file=OWN.replace(*slip)).do("lesson:file")
    assert message in page.text("alerts") and "Step 1 of 1" in page.text("card")
    (tmp_path / "mine.toml").write_text(OWN.replace(*slip))
    assert "mine" in load_lessons(tmp_path) and "mine.toml" in caplog.text and message in caplog.text


def test_the_built_in_lessons_have_no_slips():
    assert [slip for lesson in lessons().values() for slip in lesser_slips(lesson)] == []


def test_what_only_looks_like_a_slip_loads():
    for checks in (["successes = 7"], ["alpha = 0", "beta = 0"], ["prior.mean >= 0.3", "prior.mean <= 0.3"]):
        assert not [*lesser_slips(parse_lesson(unsolved(*checks)))]
    braces = "the set {0, 1}, or { heads, tails }, or {trials, successes}"
    assert not [*lesser_slips(parse_lesson(OWN.replace("{trials}", braces)))]


def test_an_empty_file_is_not_taken_for_none():
    assert "file is empty" in Page(lesson_file="\n").do("lesson:file").text("alerts")


def test_the_sections_that_a_step_can_open_are_those_of_the_views():
    code = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "explorer/views").rglob("*.py"))
    assert set(re.findall(r'\.folded\(\s*"(\w+)"', code)) == set(SECTIONS)


def test_two_files_stay_two_lessons(tmp_path, caplog):
    for name in ("01-intro", "02-intro"):
        (tmp_path / f"{name}.toml").write_text(OWN.replace("Mine <b>", name))
    titles = {name: lesson.title for name, lesson in load_lessons(tmp_path).items()}
    assert (titles["01-intro"], titles["intro"]) == ("01-intro", "02-intro") and "?lesson=01-intro" in caplog.text


def test_own_lessons_join_a_part_start_one_or_take_the_place_of_ours(tmp_path):
    for name, part in {"a": "", "b": "what a prior DOES", "c": "Week 9", "strong": ""}.items():
        (tmp_path / f"{name}.toml").write_text(f'part = "{part}"{OWN}')
    found = load_lessons(tmp_path)
    course = {title: list(part) for title, part in parts(found).items()}
    assert course["What a prior does"] == ["strong", "sample-size", "uniform", "improper", "drawing", "b"]
    assert list(course.items())[-2:] == [("More lessons", ["a"]), ("Week 9", ["c"])]
    assert list(found) == [name for names in course.values() for name in names]  # which Next lesson follows


def test_a_quoted_figure_has_the_digits_that_it_needs():
    scenario = link.parse("app=normal&mean=1011.25&sd=0.2")
    low, high = stats.norm.interval(0.95, 1011.25, 0.2)
    assert filled("{prior.mean} {prior.low} {prior.high} {mean}", scenario) == f"1011.25 {low:.2f} {high:.2f} 1011.25"


def test_the_figures_of_the_later_lessons():
    def solved(name, place, figure):
        return quantity(lessons()[name].step[place - 1].solved(), figure)

    def fresh(successes, trials):
        products = np.array([0.8, 0.15, 0.05]) * stats.binom.pmf(successes, trials, [0.2, 0.5, 0.9])
        return products[2] / products.sum()

    assert solved("bayes-rule", 2, "posterior.at(0.9)") == approx(fresh(2, 2))
    assert solved("bayes-rule", 4, "posterior.at(0.9)") == approx(fresh(6, 7)) and fresh(6, 7) < fresh(4, 4)
    grid = stats.binom.pmf(6, 9, np.linspace(0, 1, 51))
    assert solved("grid", 3, "posterior.at(0.7)") == approx(grid[35] / grid.sum())
    x = np.linspace(0, 0.4, 20_001)
    kernel = stats.triang.pdf(x, 0.5, 0, 0.4) * stats.binom.pmf(35, 50, x)
    assert solved("drawing", 2, "posterior.mean") == approx(x @ kernel / kernel.sum())
    kept = 0.01 / 51
    assert solved("drawing", 4, "vague_after") == approx(kept / (kept + 0.99 * integrate.trapezoid(kernel, x)))
    assert solved("prediction", 1, "prior_prediction.at(5)") == approx(1 / 11)
    assert solved("prediction", 3, "prediction.asked") == approx(stats.betabinom.cdf(10, 20, 8, 4))
    assert solved("prediction", 3, "plug_in.below(10)") == approx(stats.binom.cdf(10, 20, 0.7))
    assert solved("prediction", 3, "prediction.low") == stats.betabinom.ppf(0.025, 20, 8, 4)
    fair = stats.binom.pmf(60, 100, 0.5)
    assert solved("bayes-factors", 1, "likelihood_at(0.5)") == approx(fair)
    assert solved("bayes-factors", 1, "evidence") == approx(1 / 101)
    assert solved("bayes-factors", 3, "bayes_factor") == approx(fair / stats.betabinom.pmf(60, 100, 0.01, 0.01))
    odds = 9 * fair / stats.betabinom.pmf(60, 100, 15, 15)
    assert solved("bayes-factors", 4, "null_after") == approx(odds / (1 + odds))
    assert solved("two-groups", 1, "contrast_prior.between(-0.5, 0.5)") == approx(0.75)
    gel, plain = stats.beta(15, 27), stats.beta(8, 34)
    assert solved("two-groups", 3, "contrast_posterior.above(0.2)") == approx(plain.expect(lambda p: gel.sf(p + 0.2)))
    assert solved("two-groups", 4, "contrast_posterior.above(2)") == approx(plain.expect(lambda p: gel.sf(2 * p)))
    assert solved("unknown-sd", 1, "posterior.high") == approx(7 + stats.t.ppf(0.975, 2) / math.sqrt(3))
    assert solved("unknown-sd", 2, "sd_posterior.high") == approx(math.sqrt(2 / stats.chi2.ppf(0.025, 2)))
    assert [2 * stats.t.ppf(0.975, n - 1) / math.sqrt(n) < 2.5 for n in (4, 5)] == [False, True]
    pooled = lessons()["borrowing"].step[0].start()
    assert quantity(pooled, "new_study.low") == approx(stats.beta.ppf(0.025, 96, 404), abs=0.002)


@pytest.mark.parametrize(
    ("typed", "said"),
    [({"concentration": 29}, "worth 29 trials, and you have 30"), ({"successes": 6, "trials": 10}, "worth 10 trials")],
)
def test_an_explanation_fits_each_way_of_passing(typed, said):
    assert said in Page("lesson=sample-size").type(**typed).text("card")


DETOURS = ["preset:haldane", "preset:uniform", "form:drawn", "clear_data", "scale:logit", "remove_group"]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "place"), [at for at in STEPS if not lessons()[at[0]].step[at[1] - 1].is_prediction])
def test_no_detour_leaves_a_task_with_an_undefined_explanation(name, place):
    solved = Page(f"lesson={name}&step={place}").do("solve").link
    for detour in DETOURS:
        page = Page(solved).do(detour)
        verdict = page.html("card").partition('id="verdict"')[2]
        assert verdict and "undefined" not in verdict, detour
        assert not re.search("no action|went wrong", page.text("alerts")), detour


@pytest.mark.parametrize(
    ("typed", "verdict", "kept"),
    [
        ("40%", "About right. You said 40%, and it is 36.8%.", "0.4"),
        ("0,9", "Too high. You said 90%", "0.9"),
        (" 1/4 ", "Too low. You said 25%", "0.25"),
        ("0", "Too low. You said 0%", "0"),
    ],
)
def test_a_number_is_typed_as_in_other_boxes_and_kept_in_the_link(typed, verdict, kept):
    page = Page("lesson=bayes-rule&step=2")
    assert "Show me" not in page.text("card")
    assert verdict in page.do(f"answer:{typed}").text("card") and page.given()["answer"] == kept
    assert verdict in Page(page.link).text("card")
    assert Page(f"lesson=bayes-rule&step=2&answer={kept}").text() == page.text()
    assert "Your answer" in page.back().text("card")


@pytest.mark.parametrize(
    ("step", "typed", "message"),
    [
        ("bayes-rule&step=2", "40", "with its % sign"),
        ("bayes-rule&step=2", "", "is empty"),
        ("borrowing", "<b>", "must be a number, not “<b>”"),
        ("borrowing", "1,500", "could be 1.5 or 1500"),
    ],
)
def test_a_doubtful_number_is_not_marked(step, typed, message):
    page = Page(f"lesson={step}").do(f"answer:{typed}")
    assert message in page.text("alerts") and "answer" not in page.given() and "<b>" not in page.html("alerts")


def test_the_ends_of_a_tolerance_are_about_right():
    text = 'title = "T"\n[[step]]\nscene = ""\nnumber = 0.3\ntolerance = 0.1'
    pages = [Page(lesson_file=text).do("lesson:file", f"answer:{typed}") for typed in (0.19, 0.2, 0.4, 0.41)]
    found = [re.search("Too low|About right|Too high", page.text("card"))[0] for page in pages]
    assert found == ["Too low", "About right", "About right", "Too high"]


def test_a_students_own_judgements_go_from_step_to_step():
    page = Page("lesson=eliciting").type(lowest=0.01, highest=0.6).do("step:2").type(judged="0.25:0.1,0.5:0.2,0.75:0.3")
    page.do("step:3", "answer:3", "step:4", "use_fit")
    assert page.given()["highest"] == "0.6" and "That's it." in page.text("card")
    assert stats.beta.median(*page.scenario.group.prior.parameters.values()) == approx(0.2, abs=0.02)
    unfinished = Page("lesson=eliciting&step=2").type(judged="0.25:0.1,0.5:,0.75:").do("step:3")
    assert unfinished.given()["judged"] == "0.25:0.55,0.5:0.65,0.75:0.75"


def test_a_room_sees_numbers_as_too_low_about_right_or_too_high():
    host = Page("view=class", secret="f").type(my_question="?").press("Open the room")
    host.do("lesson:bayes-rule", "step:2", "answer:50%").press("Send everyone to this step")
    for secret, typed in zip("1234", ("35%", "0.81", "95%", None), strict=True):
        page = Page(f"room={host.given()['room']}", secret=secret)
        assert "answer" not in page.given()
        (page.do(f"answer:{typed}") if typed else page).catch_up()
    card = host.catch_up().do("show:answers").text("card")
    assert "3 of 4 finished" in card and "Too low 0 About right 1 Too high 2" in card


def test_the_sd_that_a_student_guesses_is_then_drawn():
    chart = Page("lesson=unknown-sd&step=2").do("answer:3").painter._sheet.charts[1]
    [line] = chart.marks
    assert line.x[np.argmax(line.y)] == approx(math.sqrt(2 / 3), abs=0.05)  # the mode, √(sum of squares / n)


def test_skipping_a_prediction_keeps_the_students_own_judgements():
    page = Page("lesson=eliciting").type(lowest=0.1, highest=0.6).do("step:2").type(judged="0.25:0.2,0.5:0.3,0.75:0.4")
    assert page.do("step:3", "step:4").given()["judged"] == "0.25:0.2,0.5:0.3,0.75:0.4"


def test_back_returns_to_a_lesson_that_another_app_closed():
    page = Page("lesson=bayes-rule").type(trials=1, successes=1).do("app:gamma")
    assert "That's it" in page.back().text("card") and "data-pad" not in page.html("chart")
