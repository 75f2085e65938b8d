"""What the controls and buttons do, without a browser."""

import pytest
from pytest import approx

from explorer.scenario import link_keys as k
from explorer.scenario.file_rows import FileTotals
from explorer.stats.distributions.beta import Beta
from tests.pages import Page

STRONG = "alpha=15&beta=45"


def test_each_form_keeps_its_values_and_one_action_carries_the_prior():
    page = Page().type(mode=0.5).do("form:shapes")
    assert page.scenario.group.prior == Beta(0.8, 0.8)
    assert page.do("carry").scenario.group.prior == Beta(2.5, 2.5)
    assert "mode=0.5" in page.type(alpha=0.3).do("form:mode").link
    assert "Beta(0.3, 2.5) cannot be stated as Mode + concentration" in page.text("controls")


def test_the_uniform_prior_survives_mean_and_sd():
    assert Page("alpha=1&beta=1").do("form:moments", "carry").scenario.group.prior == Beta(1, 1)


def test_each_app_keeps_its_scenario():
    page = Page(STRONG).do("app:gamma").type(rate=3).do("app:beta")
    assert page.scenario.group.prior == Beta(15, 45)
    assert "rate=3" in page.do("app:gamma").link


def test_a_refused_value_waits_in_its_box_until_it_fits():
    page = Page("trials=5").type(successes=30)
    assert "more successes (30)" in page.text("alerts") and 'data-text="30"' in page.html("controls")
    assert page.type(trials=8).scenario.group.data.size == 8
    assert (page.type(trials=50).scenario.group.data.result, page.text("alerts")) == (30, "")


def test_a_links_problem_outlives_a_redraw():
    assert "Did you mean mode" in Page("modee=0.3").send().text("alerts")


@pytest.mark.parametrize(
    ("query", "words"),
    [
        (f"{STRONG}&successes=3&trials=5", ["Beta(18, 47)", "0.05508", "0.1760 to 0.3909", "7.69% of the weight"]),
        ("app=gamma&count=10&units=6", ["Gamma(13, 7)", "0.9889 to 2.995", "85.7% of the weight"]),
        ("alpha=0&beta=0&trials=5", ["Beta(0, 5), is still improper", "Improper: its area is infinite"]),
        ("alpha=0&beta=0&successes=3&trials=5", ["Beta(3, 2)", "is 0.6 on average", "100% of the weight"]),
        ("alpha=1&beta=1&scale=logit", ["1.814", "on the Logit scale"]),
        ("alpha=0.0001&beta=10.0001", ["< 1e-300", "beyond floating point"]),
        ("alpha=0.5&beta=0.5&interval=hdi", ["0 and 1", "0 to 0.4608, or 0.5392 to 1"]),
        ("app=precision&n=4", ["The likelihood has no finite area"]),
        ("app=precision&shape=0.5&scale=variance", ["none (heavy tail)"]),
        ("app=normal&flat=1&n=4&sample_mean=2", ["Normal(2, SD 0.5)"]),
        ("alpha=1&beta=1&successes=1&trials=1&range=1&from=0.5&to=1", ["50% before the data and 75% after"]),
        (f"{STRONG}&successes=3&trials=5&view=derivation", ["0.0923075", "Weight of successes"]),
        (f"{STRONG}&successes=18&trials=30&view=whatif&question=predict", ["would conflict", "0.0009104"]),
        ("app=gamma&shape=1&rate=0&units=6", ["0.167 on average", "The data alone point to 0: this improper prior"]),
        ("app=exponential&shape=0&rate=0&events=2&time=8", ["100% of the weight"]),
        ("alpha=1&beta=1&view=whatif&question=predict&future=5", ["0 to 5 100%"]),
        ("pins=1:2:2&scale=logit", ["pinned priors on the Logit scale"]),
        ("app=precision&ask=sd&view=elicit&experts=1:3:3", ["Mean of the SD", "(3, 3) for the SD 1.151"]),
        ("app=precision&view=whatif&question=strength", ["a prior mean precision of 1"]),
        ("view=elicit&method=mode&likely=0.85&bound=0.6&side=above&sure=0.9", ["Beta(7.5163, 2.1499)"]),
        ("view=elicit&judged=0.25:0.4,0.75:0.3", ["contradict each other"]),
        ("view=elicit&highest=0.5&judged=0.25:0.3,0.75:0.6", ["outside your plausible extremes"]),
        ("view=elicit&lowest=0&highest=1&judged=0.25:0.1,0.5:0.11,0.75:0.9", ["The fit is poor"]),
        ("alpha=4&beta=6&view=plan&threshold=0.3&assurance=0.9", ["cannot be reached", "73.0%"]),
    ],
)
def test_what_the_page_says(query, words):
    text = Page(query + "&posterior=1").text()
    assert [word for word in words if word not in text] == []


def test_posterior_as_prior_does_not_count_the_data_twice():
    scenario = Page(f"{STRONG}&successes=3&trials=5").do("posterior_as_prior").scenario
    assert (scenario.group.prior, scenario.group.observed) == (Beta(18, 47), False)
    robust = Page(f"{STRONG}&successes=18&trials=30&robust=0.2").do("posterior_as_prior").scenario
    assert robust.group.prior.weights == approx([0.067807, 0.932193], abs=1e-6)


def test_five_pins_and_no_more():
    page = Page("successes=3&trials=5&posterior=1").do("preset:jeffreys", "pin", "pin", "preset:strong")
    for alpha in range(1, 6):
        page.type(alpha=alpha).do("pin")
    assert "Up to 5" in page.text("alerts") and "Beta(3.5, 2.5)" in page.text("blocks")
    assert page.do("unpin:0").scenario.group.pins == [Beta(alpha, 45) for alpha in range(1, 5)]


@pytest.mark.parametrize("app", ["beta", "gamma", "normal", "precision", "exponential"])
def test_simulated_observations_repeat_and_undo(app):
    query = f"app={app}&truth=0.4" + {"normal": "&sigma=1", "precision": "&known_mean=0"}.get(app, "")
    page = Page(query).do(*["simulate"] * 3)
    after_three = page.link
    assert page.do("simulate").scenario.group.data.size == 4
    assert page.html("chart").count("opacity=") == 3
    assert page.do("undo").link == after_three == Page(query).do(*["simulate"] * 3).link


def test_play_stops_at_pause_even_if_a_tick_is_on_its_way():
    page = Page("truth=0.4").do("play:simulate", "again:simulate", "play", "again:simulate")
    assert page.scenario.group.data.size == 1


def test_an_impossible_observation_is_refused():
    assert "possible count" in Page("app=gamma").type(observation=-2).do("observe").text("alerts")


def test_a_files_rows_feed_the_sequence_but_not_the_link():
    page = Page()
    page.files.service = FileTotals("beta", [(1, 1, 1, 0), (2, 1, 2, 0), (3, 3, 5, 0)])
    page.do(*["row:next"] * 4)
    assert page.link.endswith("successes=3&trials=5&posterior=1")
    assert page.html("chart").count("opacity=") == 2


def test_eliciting_pooling_and_using():
    page = Page("view=elicit&lowest=0&highest=1&judged=0.5:0.3,0.9:0.5").do("add_expert")
    page.send(("judged.0.1", "0.6"), ("judged.1.1", "0.7")).do("add_expert").send(
        ("experts.1.0", "3"), ("expert_names.0", "A;n")
    )
    assert [(name, weight) for name, weight, _, _ in page.scenario.group.panel.experts] == [("A,n", 1), ("Expert 2", 3)]
    mixture = Page(page.link).do("use_pool:mixture").scenario.group.prior
    assert mixture.weights == approx([0.25, 0.75]) and mixture.components[0][1].alpha == approx(3.26374468)
    single = Page(page.link).do("use_pool:single").scenario.group.prior
    assert (single.mean, single.sd) == approx((mixture.mean, mixture.sd))
    assert page.do("edit_expert:2", "use_fit").scenario.group.prior.cdf(0.7) == approx(0.9)


def test_a_drag_resends_only_what_changed():
    page = Page("trials=5&posterior=1").type(mode=0.3)
    assert page.reply["fragments"].keys() == {"slot-mode", "chart", "sentence", "block-0"}
    assert page.send(pointer=0.5, only_pointer=True).reply["fragments"].keys() == {"read-out"}


@pytest.mark.parametrize("view", ["explore", "elicit", "whatif", "plan", "derivation"])
def test_users_text_stays_text(view):
    evil = '"><img src=x>'
    page = Page(f"view={view}&trials=3&experts=1:2:3").do("show:names", "show:experts")
    page.type(name=evil, results=evil, sizes=evil, rationale=evil, expert_names=evil, mode=evil)
    everything = "".join(page.fragments.values())
    assert "<img" not in everything and "&lt;img" in everything


def test_a_quantile_shortcut_keeps_what_was_typed_for_the_same_chance():
    page = Page("view=elicit&lowest=0&highest=1&judged=0.25:0.45,0.5:0.55,0.75:0.63")
    assert "judged=0.25:0.45,0.5:0.55,0.75:0.63" in page.do("quantile_shortcut:quartiles").link


def test_a_pool_leads_and_examples_are_not_shown_as_anyones_judgements():
    page = Page("view=elicit&experts=1:2:8,1:6:4")
    assert page.text("sentence").startswith("The pool of 2 experts gives the probability of success a mean of 0.4 ")
    assert "You said" not in page.text() and "Use the pool as the prior" in page.text("controls")
    assert "You said" in page.type(judged="0.5:0.3,0.9:0.5").text()


def test_the_true_value_is_drawn_while_simulating():
    assert "True value" in Page("truth=0.3").do("simulate").text("chart")


def test_a_prior_judged_as_an_sd_is_read_out_as_one():
    query = "app=precision&view=elicit&ask=sd&method=moments&lowest=0.01&highest=0.2&judged_mean=0.05&judged_sd=0.02"
    assert "the assay SD is 0.0500 on average" in Page(f"{query}&name=assay SD").do("use_fit").text("sentence")


def test_answers_are_converted_when_the_scale_changes():
    page = Page("app=precision&view=elicit&ask=sd&lowest=0.1&highest=2&judged=0.1:0.25,0.5:0.5&threshold=0.5")
    converted = page.do("ask:natural").scenario
    assert converted[k.JUDGED] == ((0.5, 4), (0.9, 16))
    assert [converted[key] for key in (k.LOWEST, k.HIGHEST, k.THRESHOLD, k.DIRECTION)] == [0.25, 100, 4, "below"]


def test_a_slider_fits_itself_to_a_tiny_value():
    assert 'min="0" max="0.02" step="0.0002"' in Page("app=gamma&shape=3&rate=0.006").html("controls")
