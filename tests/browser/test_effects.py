"""A published effect, a prior for a lifetime, and two means, as someone would reach them from the first screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box, chart, drag, enter, expect_link, press, settle
from tests.browser.test_accessibility import assert_accessible

pytestmark = pytest.mark.reuses_tabs


def choose(page, label):
    page.get_by_label(label, exact=True).first.check()
    settle(page)


@pytest.mark.parametrize("phone", [False, True])
def test_a_hazard_ratio_is_read_by_a_sceptic_and_an_enthusiast(visit, phone):
    page = visit("app=effect", phone=phone)
    choose(page, "Ratio")
    choose(page, "95% interval")
    for name, value in {"Estimate": 0.76, "95% CI from": 0.63, "95% CI to": 0.9}.items():
        enter(page, name, value)
    page.get_by_text("Sceptic, enthusiast and other priors").click()
    enter(page, "Worthwhile ratio", 0.73)
    press(page, "Pin a sceptic and an enthusiast")
    expect(page.get_by_role("row", name="Sceptical").first).to_contain_text("0.7995")
    expect(page.get_by_role("row", name="Enthusiastic").first).to_contain_text("0.7544")
    expect(chart(page)).to_contain_text("Ratio, ρ (log scale)")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert_accessible(page)


def test_the_chart_follows_a_drag_of_a_ratios_median(visit):
    page = visit("app=ratio&median=1&log_sd=0.4&estimate=0.76&se=0.1&posterior=1")
    before = chart(page).inner_html()
    drag(page, "Prior median", 0.3, 0.5, release=False)
    assert chart(page).inner_html() != before
    page.mouse.up()
    settle(page)
    expect_link(page, f"median={box(page, 'Prior median').input_value()}")


def test_choosing_the_lifetime_scale_turns_the_priors_controls(visit):
    page = visit("app=exponential")
    page.get_by_text("Interval, scale and zoom").click()
    page.get_by_label("Mean lifetime", exact=True).last.check()
    enter(page, "Prior mean of the lifetime", 2000)
    enter(page, "Prior SD of the lifetime", 500)
    expect(page.locator("#sentence")).to_contain_text("the mean lifetime is 2000 on average")


def test_two_means_are_compared_with_their_sds_unknown(visit):
    page = visit("app=normal&groups=2&n=36&sample_mean=1.173&sigma=0.2&b_n=32&b_sample_mean=1.013&b_sigma=0.24")
    choose(page, "Unknown")
    expect(page.locator("#sentence")).to_contain_text("99.75%")
