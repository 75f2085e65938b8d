import pytest
from playwright.sync_api import expect

from tests.browser.gestures import drag, enter, expect_link, exported, press
from tests.browser.test_files import says

pytestmark = pytest.mark.reuses_tabs


def test_a_trial_from_earlier_studies_to_its_plan(visit):
    page = visit("alpha=0.5&beta=1")
    page.get_by_text("Compare priors or groups").click()
    press(page, "Add a second group")
    page.get_by_label("Second group").fill("Control")
    expect(page.get_by_text("the two priors say that the difference (A − Control)").first).to_be_visible()

    press(page, "Elicit")
    page.get_by_role("radio", name="Earlier studies").check()
    page.get_by_role("radio", name="Control").check()
    press(page, "Load them from a file…")
    page.get_by_label("Or paste cells").fill("n\tr\n107\t23\n44\t12\n51\t19\n39\t9\n139\t39\n20\t6\n78\t9\n35\t10\n")
    says(page, "8 earlier studies")
    press(page, "Use these studies")
    expect(page.get_by_role("cell", name="0.08741").first).to_be_visible()
    drag(page, "Heterogeneity", 0.5, 0.1)
    expect(page.get_by_role("cell", name="0.08741")).to_have_count(0)
    enter(page, "Heterogeneity", 1)
    press(page, "Use it, made robust")
    expect_link(page, "b_heterogeneity=1")
    expect_link(page, "b_robust=0.2")

    press(page, "Plan")
    enter(page, "Planned trials", 24)
    enter(page, "Planned trials, Control", 6)
    enter(page, "Threshold", 0)
    enter(page, "Wanted assurance", 0.3)
    expect(page.get_by_text("An assurance of 30% takes").first).to_be_visible()
    assert b"b_planned_size" in exported(page, "CSV")


def test_a_plan_gains_a_second_group_an_allocation_and_its_smallest_study(visit):
    page = visit("alpha=1&beta=1&view=plan&curve=power&future=40&truth=0.5")
    page.get_by_text("Compare priors or groups").click()
    press(page, "Add a second group")
    enter(page, "True value, B", 0.25)
    enter(page, "Threshold", 0)
    page.get_by_label("Allocation ratio").fill("2:1")
    expect(page.get_by_text("40 trials for A and 20 for B").first).to_be_visible()

    drag(page, "Planned trials", 0.2, 0.15, release=False)
    expect(page.get_by_text("Let go to see the smallest study").first).to_be_visible()
    page.mouse.up()
    adopt = page.get_by_role("button", name="as the planned sizes")
    _, first, _, second, *_ = adopt.inner_text().split()
    adopt.click()
    expect_link(page, f"future={first}")
    expect(page.get_by_text(f"in a study of {first} trials for A and {second} for B").first).to_be_visible()
