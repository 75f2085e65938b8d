"""The page loses nothing, and does nothing with a refused value."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from explorer.families import FAMILIES
from explorer.scenario import link
from explorer.scenario import link_keys as k
from tests.pages import Page

JUDGED = "view=elicit&judged=0.5:0.3,0.9:0.5"


def test_each_method_has_its_own_sureness():
    page = Page("view=elicit&method=mode&likely=0.2&bound=0.5&lower=0.1&upper=0.4").type(mode_sure=0.8)
    page.type(method="interval", interval_sure=0.95)
    assert np.diff(page.do("use_fit").scenario.group.prior.cdf(np.array([0.1, 0.4]))) == approx([0.95])
    assert page.type(method="mode").do("use_fit").scenario.group.prior.cdf(0.5) == approx(0.8)


def test_the_shared_rule_says_so():
    assert all("share this rule" in Page(f"view={view}").text("controls") for view in ("whatif", "plan"))


def test_a_long_rationale_is_kept_with_its_spaces():
    rationale = "a\tb\u00a0c\u200dd\n" * 300 + "end"
    assert Page().type(rationale=rationale).do("view:plan").scenario[k.RATIONALE] == rationale
    assert Page().type(name="two\twords").scenario[k.NAME] == "two words"


def test_text_past_its_limit_waits_in_its_box_through_clicks_other_apps_and_a_reconnection():
    page = Page().do("show:names").type(rationale="x" * 10_001).do("view:plan", "preset:weak", "app:gamma")
    assert page.box("rationale") == page.text("alerts") == ""
    page.do("app:beta").reconnect().send()
    assert len(page.box("rationale")) == 10_001 and "at most 10,000 characters, and has 10,001" in page.text("alerts")
    [earlier] = page.do("dismiss").reply["replaced"]
    assert len(earlier["memory"]["refused"]["rationale"]) == 10_001


def test_correcting_the_known_mean_restates_the_data_and_keeps_undo():
    page = Page("app=precision").type(known_mean=0)
    for value in (102, 97, 104, 100, 1000):
        page.type(observation=value).do("observe")
    assert page.type(known_mean=100).do("undo").scenario.group.data.result == approx(4 + 9 + 16)
    assert page.do("undo", "undo").scenario.group.data.result == approx(4 + 9)


def test_a_typed_sum_of_squares_is_never_silently_mixed_with_another_known_mean():
    page = Page("app=precision").do("show:sequence").type(n=10, sum_squares=14, known_mean=5)
    assert page.scenario.group.data.result == 14 and "stays as it is" in page.text("controls")
    page.type(observation=7).do("observe").type(known_mean=6)
    assert "Undo the measurements" in page.text("alerts") and page.scenario.group.data.known_mean == 5
    assert (page.do("undo").scenario.group.data.known_mean, page.text("alerts")) == (6, "")


def test_what_does_not_convert_is_set_aside_until_its_scale_returns():
    start = "app=precision&view=elicit&ask=sd&lowest=0&highest=40&judged_mean=12&threshold=15&direction=below&name=SD"
    page = Page(start).do("ask:variance", "view:whatif")
    assert "the variance is below 225" in page.text("sentence") and "return to SD" in page.text("controls")
    assert page.do("ask:natural", "ask:sd", "view:elicit").given() == link.pairs(f"{start}&scale=sd&prior_scale=sd")


@pytest.mark.parametrize(("low", "high"), [(0.1, 0.7), (0.5, 1), (0, 0.123456), (0.99999, 0.999999)])
def test_a_range_keeps_its_probability_on_every_scale_and_comes_back_as_typed(low, high):
    page = Page(f"alpha=2&beta=0.5&range=1&from={low}&to={high}")
    for scale in ("logit", "odds", "logit", "natural"):
        scenario = page.do(f"scale:{scale}").scenario
        held = np.diff(scenario.scale.view(scenario.group.prior).cdf(np.array(scenario.asked_range)))
        assert held == approx(np.diff(stats.beta.cdf([low, high], 2, 0.5)), rel=1e-4)
    assert page.type(range=0).type(range=1).scenario.asked_range == (low, high)


def test_a_range_turns_round_on_a_falling_scale():
    page = Page("app=precision&range=1&from=0&to=4").do("scale:sd")
    assert "from 0.5 to ∞ on the SD scale" in page.text("sentence")


def test_a_step_that_would_make_the_link_too_long_is_refused():
    rng = np.random.default_rng(0)
    experts = ",".join(f"1:{a:.7f}:{b:.7f}" for a, b in rng.uniform(2, 9, (500, 2)))
    page = Page(f"view=elicit&experts={experts}&expert_names={';'.join(['n' * 30 + 'ééé'] * 500)}").do(
        "use_pool:mixture"
    )
    before = page.link
    assert "longer than its limit" in page.do("pin").text("alerts") and page.link == before
    assert "longer than its limit" in page.type(rationale="é" * 9000).text("alerts") and page.link == before
    assert len(page.reconnect().send().scenario.group.panel.experts) == 500


@pytest.mark.parametrize(
    ("query", "box", "text", "action"),
    [
        ("view=elicit&method=mode&likely=0.2&bound=0.5", "mode_sure", "95", "use_fit"),
        (JUDGED, "judged.0.1", "about 0.3", "add_expert"),
        ("view=elicit&experts=1:2:8,1:6:4", "experts.1.0", "", "use_pool:mixture"),
        ("app=gamma&observation=4", "observation", "four", "observe"),
        ("trials=5", "successes", "7", "posterior_as_prior"),
        ("truth=0.3", "truth", "30", "simulate"),
        ("", "mode", "15", "pin"),
    ],
)
def test_an_action_waits_for_the_boxes_that_it_reads(query, box, text, action):
    page = Page(query).do("show:sequence")
    before = page.link
    assert "That was not done" in page.send((box, text), ("do", action)).text("alerts")
    assert (page.link, page.box(box)) == (before, text)
    assert page.do("dismiss", action).link != before


def test_an_action_does_not_wait_for_other_boxes():
    page = Page(JUDGED).type(likely="x").do("use_fit")
    assert page.scenario.group.prior.cdf(0.3) == approx(0.5) and "Most likely value" in page.text("alerts")


def test_an_empty_box_adds_nothing():
    page = Page("app=gamma").type(observation=4).do("observe").type(observation="").do("observe")
    assert page.scenario.group.data.size == 1 and "Type the count" in page.text("alerts")


@pytest.mark.parametrize("action", ["nonsense", "form:nonsense", "preset:nonsense", "view:nonsense"])
def test_an_unknown_action_is_an_error(action):
    assert 'role="alert"' in Page().do(action).html("alerts")


@pytest.mark.parametrize("app", FAMILIES)
def test_data_can_be_typed_in_screen_order(app):
    page, keys = Page(f"app={app}"), FAMILIES[app].data.sufficient
    assert sorted(keys, key=lambda key: page.html("controls").index(f"box-{key.name}")) == list(keys)
    for value, key in enumerate(keys, 3):
        assert 'role="alert"' not in page.send((key.name, str(value))).html("alerts")
    assert [page.scenario[key] for key in keys] == [3, 4, 5][: len(keys)] and page.text("alerts") == ""


def test_a_comma_in_a_cell_is_a_decimal_mark():
    page = Page("view=elicit").send(("judged.0.1", "0,2"), ("judged.1.0", "50%"), ("judged.2.1", "2/5"))
    assert page.given()["judged"] == "0.25:0.2,0.5:,0.75:0.4"


def test_back_returns_to_what_was_typed_just_before():
    [earlier] = Page().send(("mode", "0.7"), ("do", "preset:strong")).reply["replaced"]
    assert earlier["link"] == "app=beta&mode=0.7"


def test_chips_stay_where_they_were_put_when_the_extremes_move():
    page = Page("view=elicit&method=roulette&lowest=0&highest=0.5&chips=0,2,5,2,0,0,0,0,0,0")
    fitted = Page(page.link).do("use_fit").scenario.group.prior
    assert Page(page.type(highest=1).link).do("use_fit").scenario.group.prior == fitted
    assert "Chips from 0.9 to 1" in page.do("clear_chips").html("controls")


def test_back_restores_the_observations_that_typing_over_their_totals_forgot():
    page = Page().do("observe:1", "observe:0")
    before = page.link
    assert page.type(trials=9).reply["replaced"][0]["link"] == before and "replaced" not in page.type(trials=8).reply
