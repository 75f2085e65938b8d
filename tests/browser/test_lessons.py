import pytest
from playwright.sync_api import expect

from explorer.lessons.library import BUILT_IN
from tests.browser.gestures import box, enter, press, settle
from tests.pages import lessons


def typed(**values):
    return lambda page: [enter(page, name.replace("_", " "), value) for name, value in values.items()]


def ticked(name):
    return lambda page: page.get_by_label(name, exact=True).check()


def preset(name):
    return lambda page: page.get_by_label("Presets").select_option(f"preset:{name}")


def pressed(name):
    return lambda page: press(page, name)


# What a student does at each task, with the controls that the step names.
TASKS = {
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


@pytest.mark.parametrize("name", lessons())
def test_a_student_walks_the_lesson_to_its_end(visit, name):
    page, lesson, tasks = visit(), lessons()[name], iter(TASKS[name])
    page.get_by_text("Lessons", exact=True).click()
    page.get_by_role("link", name=lesson.title).first.click()
    for place, step in enumerate(lesson.step, 1):
        expect(page.get_by_text(f"Step {place} of")).to_be_visible()
        expect(page.locator(".verdict")).to_be_empty()
        for act in [pressed(step.answer)] if step.choices else next(tasks):
            act(page)
            settle(page)
        expect(page.locator(".verdict")).to_contain_text("Yes:" if step.choices else "That's it.")
        page.locator("#lesson-next").click()
    expect(page.get_by_role("heading", name=lesson.title, exact=True)).to_have_count(0)


def test_a_copied_lesson_file_loads_and_survives_a_reload(visit, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes((BUILT_IN / "04-strong.toml").read_bytes().replace(b"A strong prior", b"My own"))
    page = visit()
    page.locator("#lesson-file").set_input_files(path)
    expect(page.get_by_role("heading", name="My own")).to_be_visible()
    press(page, "Next")
    page.reload()
    expect(page.get_by_text("Step 2 of 3")).to_be_visible()
    expect(box(page, "Trials")).to_have_value("5")
