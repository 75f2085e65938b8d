import pytest
from playwright.sync_api import expect

from tests.browser.gestures import press
from tests.browser.test_accessibility import SETTINGS, assert_accessible

pytestmark = pytest.mark.reuses_tabs


@SETTINGS
def test_an_expert_judges_ten_quantities_by_keyboard(visit, phone, scheme):
    page = visit(phone=phone, color_scheme=scheme)
    page.get_by_text("Lessons", exact=True).click()
    page.get_by_role("link", name="How sure should you be?").click()
    for place in range(1, 11):
        expect(page.get_by_text(f"Quantity {place} of 10")).to_be_visible()
        if place == 3:
            assert_accessible(page)
            puzzle = page.locator("#puzzle").inner_text()
            page.go_back()
            expect(page.get_by_text("Quantity 2 of 10")).to_be_visible()
            page.go_forward()
            page.reload()
            expect(page.locator("#puzzle")).to_have_text(puzzle, use_inner_text=True)
        expect(page.get_by_label("Low end")).to_be_focused()
        page.keyboard.type("-1000\n100 000\n")
    expect(page.locator("#score")).to_contain_text("10 of your 10 intervals held")
    expect(page.locator("#score")).to_be_in_viewport()
    assert_accessible(page)
    press(page, "Try new quantities")
    expect(page.get_by_text("Quantity 1 of 10")).to_be_visible()
    press(page, "Close the exercise")
    expect(page.get_by_role("slider", name="Prior mode")).to_be_visible()
