import pytest
from playwright.sync_api import expect

from explorer.lessons.library import BUILT_IN
from tests.browser.gestures import box, enter, expect_link, press, settle, touch_drag
from tests.browser.test_accessibility import SETTINGS, assert_accessible
from tests.browser.test_any_prior import stroke
from tests.pages import lessons

pytestmark = pytest.mark.reuses_tabs


def typed(**values):
    return lambda page: [enter(page, name.replace("_", " "), value) for name, value in values.items()]


def ticked(name):
    return lambda page: page.get_by_label(name, exact=True).check()


def preset(name):
    return lambda page: page.get_by_label("Presets").select_option(f"preset:{name}")


def pressed(name):
    return lambda page: press(page, name)


def guessed(text):
    def guess(page):
        page.get_by_label("Your answer").fill(text)
        page.keyboard.press("Enter")

    return guess


def drawn(page):
    stroke(page, (0.01, 0.1), (0.25, 0.8), (0.5, 0.03), (0.99, 0.03))


def quartiles(page):
    for place, value in ((1, 0.7), (0, 0.6), (2, 0.8)):
        page.locator(f'[id="box-judged.{place}.1"]').fill(str(value))
        page.keyboard.press("Enter")
        settle(page)


# What a student does at each task or number, with the controls that the step names.
TASKS = {
    "bayes-rule": [[typed(Trials=1, Successes=1)], [guessed("1/3")], [typed(Trials=6, Successes=6)]],
    "grid": [
        [typed(How_many=11), pressed("Make an even grid")],
        [guessed("5%")],
        [ticked("Shapes"), typed(Prior_alpha=1, Prior_beta=1)],
    ],
    "drawing": [[drawn], [guessed("0,38")], [typed(Vague_weight=0.02)]],
    "prediction": [[guessed("0.8")], [typed(At_most=10)]],
    "bayes-factors": [[typed(Prior_concentration=30)], [guessed("50")], [typed(Its_prior_probability=0.9)]],
    "two-groups": [[guessed("95%")], [typed(Threshold=0.2)], [ticked("Ratio")]],
    "unknown-sd": [[guessed("9.5")], [guessed("6")], [typed(Observations=5)]],
    "eliciting": [[typed(Lowest_plausible=0.3, Highest_plausible=0.99)], [quartiles], [pressed("Use as the prior")]],
    "borrowing": [[guessed("10")], [pressed("Use it, made robust")], [guessed("80%")]],
    "sceptics": [
        [typed(Worthwhile_ratio=0.75), pressed("Pin a sceptic and an enthusiast")],
        [guessed("90%")],
        [typed(SE_of_its_logarithm=0.1)],
    ],
    "shapes": [[typed(Prior_mode=0.2)], [typed(Prior_concentration=2)], [ticked("Shapes")]],
    "likelihood": [[typed(Trials=5, Successes=3)], [typed(Successes=0)], [ticked("Show posterior")]],
    "matching": [[typed(Prior_alpha=4, Prior_beta=3)], [typed(Prior_alpha=2, Prior_beta=1)]],
    "strong": [[ticked("Probability of a range"), typed(From=0.1, To=0.5)], [typed(Trials=100, Successes=60)]],
    "sample-size": [[typed(Prior_concentration=30)], [typed(Prior_concentration=5)]],
    "uniform": [[ticked("Logit")], [typed(Prior_alpha=0, Prior_beta=0)]],
    "improper": [[preset("jeffreys")], [preset("haldane")], [preset("weak")]],
    "informative": [[ticked("Mean + SD"), typed(Prior_SD=0.1)]],
    "choosing": [
        [pressed("Use posterior as prior"), typed(Trials=5, Successes=3)],
        [typed(Trials=15, Successes=7)],
        [pressed("What if")],
    ],
    "counts": [[typed(Units=6, Total_count=10)], [typed(Observations=4)], [pressed("Step"), pressed("Run 2,000")]],
}


IN_SIGHT = """() => {
  const [verdict, stage] = ["verdict", "stage"].map((id) => document.getElementById(id).getBoundingClientRect());
  const isBeside = verdict.left >= stage.right;
  return verdict.top >= (isBeside ? 0 : stage.bottom) && verdict.bottom <= innerHeight;
}"""


def open_menu(page):
    page.get_by_text("Lessons", exact=True).first.click()
    return page.locator("#lessons")


@pytest.mark.parametrize(
    ("name", "phone"), [*((name, True) for name in lessons()), ("drawing", False), ("unknown-sd", False)]
)
def test_a_student_walks_the_lesson_and_sees_every_explanation(visit, name, phone):
    page, lesson, tasks = visit(phone=phone, reduced_motion="reduce"), lessons()[name], iter(TASKS[name])
    open_menu(page).locator(f'[data-name="{name}"]').click()
    for place, step in enumerate(lesson.step, 1):
        expect(page.get_by_text(f"Step {place} of")).to_be_visible()
        settle(page)
        expect(page.locator(".verdict")).to_be_empty()
        if not step.is_prediction:  # down at the controls, with the card behind the chart
            page.locator("#controls").evaluate("(controls) => controls.scrollIntoView()")
        for act in [pressed(step.answer)] if step.choices else next(tasks):
            act(page)
            settle(page)
        said = "Correct:" if step.choices else "About right." if step.asks_number else "That's it."
        expect(page.locator(".verdict")).to_contain_text(said)
        page.wait_for_function(IN_SIGHT, timeout=5000)
        page.locator("#lesson-next").click()
    expect(page.get_by_role("heading", name=lesson.title, exact=True)).to_have_count(0)
    expect(open_menu(page).get_by_role("link", name=f"{lesson.title} finished")).to_be_visible()


def test_the_explanation_comes_into_sight_after_a_drag_on_a_phone(visit):
    page = visit("lesson=likelihood", phone=True)
    touch_drag(page, "Trials", 0.02, 0.5)
    settle(page)
    touch_drag(page, "Successes", 0, 0.3)
    expect(page.locator(".verdict")).to_contain_text("That's it.")
    page.wait_for_function(IN_SIGHT, timeout=5000)


def test_a_number_waits_for_enter_and_a_refused_one_stays_in_its_box(visit):
    page = visit("lesson=unknown-sd")
    guessed("nine")(page)
    expect(page.get_by_role("alert")).to_contain_text("Your answer must be a number")
    expect(page.get_by_label("Your answer")).to_have_value("nine")
    press(page, "Next")
    expect(page.get_by_label("Your answer")).to_have_value("")
    page.get_by_label("Your answer").fill("1,5")
    press(page, "Check")
    expect_link(page, "answer=1.5")
    page.reload()
    expect(page.locator(".verdict")).to_contain_text("Too low. You said 1.5")


def test_only_steps_that_were_done_are_remembered_until_they_are_forgotten(visit):
    page = visit("lesson=strong")
    for label in ("Next", "About halfway", "Next", "Next lesson"):
        press(page, label)
    page.goto(page.url.partition("?")[0] + "?lesson=strong&step=2&answer=1")
    settle(page)
    expect(open_menu(page).get_by_role("link", name="A strong prior 1 of 3 done")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Forget my progress")
    enter(page, "Trials", 6)
    expect(open_menu(page)).not_to_contain_text("done")
    assert page.evaluate("localStorage.getItem('prior-explorer-progress')") is None


@SETTINGS
def test_the_menu_and_a_number_step_are_accessible(visit, phone, scheme):
    page = visit("lesson=bayes-rule&step=2", phone=phone, color_scheme=scheme)
    assert_accessible(page)
    guessed("90%")(page)
    expect(page.locator(".verdict")).to_contain_text("Too high")
    page.evaluate("scrollTo(0, 0)")
    open_menu(page)
    assert_accessible(page)
    menu = page.locator(".course > div")
    expect(menu).to_be_in_viewport(ratio=1)
    assert phone or menu.evaluate("(menu) => menu.scrollHeight <= menu.clientHeight")


def test_an_empty_lesson_file_is_named(visit):
    page = visit()
    page.locator("#lesson-file").set_input_files({"name": "a.toml", "mimeType": "text/plain", "buffer": b""})
    expect(page.get_by_role("alert")).to_contain_text("The lesson file is empty")


def test_a_copied_lesson_file_loads_and_survives_a_reload(visit, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes((BUILT_IN / "06-strong.toml").read_bytes().replace(b"A strong prior", b"My own"))
    page = visit()
    page.locator("#lesson-file").set_input_files(path)
    expect(page.get_by_role("heading", name="My own")).to_be_visible()
    press(page, "Next")
    page.reload()
    expect(page.get_by_text("Step 2 of 3")).to_be_visible()
    expect(box(page, "Trials")).to_have_value("5")
