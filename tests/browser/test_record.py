import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box, enter, exported, press, settle

pytestmark = pytest.mark.reuses_tabs


@pytest.mark.parametrize("phone", [False, True])
def test_a_panel_from_first_judgement_to_consensus(visit, phone):
    page = visit("view=elicit&method=moments", phone=phone)

    def judge(mean, *buttons):
        enter(page, "Mean", mean)
        enter(page, "SD", 0.2)
        for name in buttons:
            press(page, name)

    press(page, "Pool several experts")
    judge(0.3, "I agree with the feedback statements", "Add this fit as an expert")
    expect(box(page, "Mean")).to_have_value("")
    expect(page.get_by_role("cell", name="Judgements; feedback accepted")).to_have_count(1)
    judge(0.6, "Add this fit as an expert")
    judge(0.4, "Edit expert 1")
    expect(box(page, "Mean")).to_have_value("0.3")
    judge(0.35, "Save the changes")
    expect(box(page, "Mean")).to_have_value("0.4")
    expect(page.get_by_role("cell", name="Judgements; feedback accepted")).to_have_count(0)

    page.go_back()
    expect(box(page, "Mean")).to_have_value("0.35")
    page.reload()
    settle(page)
    press(page, "Save the changes")
    press(page, "Record this fit as the consensus")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    press(page, "Use the consensus as the prior")
    table = exported(page, "Table (JSON)").decode()
    assert "judged_mean:0.35" in table and "alpha=2&beta=3" in table
