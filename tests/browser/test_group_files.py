import pytest
from playwright.sync_api import expect

from tests.browser.gestures import expect_link, press
from tests.browser.test_files import give_role, paste, says

pytestmark = pytest.mark.reuses_tabs

TRIAL = "arm\tsex\toutcome\ndrug\tm\t1\nplacebo\tm\t0\nDrug\tw\t1\nplacebo\tw\t1\ndrug\tw\t0\n"


def test_a_file_fills_both_groups_and_back_undoes_it(visit):
    page = visit("app=beta&groups=2&b_successes=6&b_trials=8")
    paste(page, TRIAL + "\tm\t1\n")
    press(page, "Successes: “outcome”")
    says(page, "Which column says what group each row is in?")
    give_role(page, "arm", "Group")
    press(page, "All of these rows")
    press(page, "Leave them out")
    says(page, "“drug” to group A: 2 successes in 3 trials; “placebo” to group B: 1 success in 2 trials")
    says(page, "row 7 (no group label)")
    press(page, "Swap the groups")
    says(page, "“placebo” to group A")
    page.get_by_label("Rows for group A").select_option("drug")
    says(page, "“placebo” to group B")
    press(page, "Use these data")
    expect_link(page, "successes=2&trials=3")
    expect_link(page, "b_successes=1&b_trials=2")
    expect_link(page, "b_group_name=placebo")
    page.go_back()
    expect_link(page, "b_successes=6&b_trials=8")
    assert "drug" not in page.url

    paste(page, "1\n0\n0\n0\n")
    says(page, "For group A only")
    page.get_by_label("For group").select_option("b")
    says(page, "For group B only")
    press(page, "Use these data")
    expect_link(page, "b_successes=1&b_trials=4")
    assert "&trials" not in page.url


def test_one_groups_file_can_be_compared_as_two(visit):
    page = visit("app=beta")
    paste(page, TRIAL)
    press(page, "Successes: “outcome”")
    press(page, "All of these rows")
    says(page, "3 successes in 5 trials")
    press(page, "Compare as two groups, by “sex”")
    says(page, "“m” to group A: 1 success in 2 trials")
    press(page, "Use these data")
    expect_link(page, "b_group_name=w")
    expect(page.get_by_text("The groups", exact=True)).to_be_visible()
