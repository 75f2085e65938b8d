"""The page says only what the user said."""

import numpy as np
import pytest
from pytest import approx

from explorer.families import FAMILIES
from explorer.scenario import link
from explorer.scenario.methods import METHODS
from tests.pages import Page


@pytest.mark.parametrize("app", FAMILIES)
def test_looking_at_every_view_gives_nothing(app):
    page = Page(f"app={app}")
    for view in page.scenario.keys["view"].options:
        assert page.do(f"view:{view}", "example:1").text("alerts") == ""
    assert page.do("view:explore").link == f"app={app}"


def test_a_given_value_stays_in_the_link_even_if_it_is_the_default_or_the_example():
    page = Page("view=plan").type(certainty=0.9, future=30, mode=0.2).do("view:explore")
    assert page.link == "app=beta&mode=0.2&future=30&certainty=0.9&worked_on=plan"


def test_an_example_is_shown_as_one_and_one_action_accepts_it():
    page = Page("alpha=3.84&beta=9.52&view=whatif").type(suppose=0.5)
    assert page.text("examples") == "Example Threshold 0.31 Use as mine" and page.box("threshold") == ""
    said = page.text("sentence")
    assert page.do("accept").link.endswith("beta=9.52&view=whatif&suppose=0.5&threshold=0.31&worked_on=tipping")
    assert (page.text("examples"), page.text("sentence")) == ("", said)
    assert "threshold" not in page.type(threshold="").link


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("app", FAMILIES)
def test_elicit_opens_empty_with_an_example_on_request(app, method):
    page = Page(f"app={app}&view=elicit&method={method}&side=above")
    assert "A fit needs" in page.text("sentence") and 'class="line' not in page.html("chart")
    assert "A fit needs" in page.do("use_fit").text("alerts") and "A fit needs" in page.do("add_expert").text("alerts")
    assert "Fit" in page.do("example:1").text("chart") and "not yours" in page.text("examples")
    assert page.given().keys() == {"app", "view", "method", "side"}
    assert page.do("accept", "use_fit").scenario.group.prior != link.start(app).group.prior


def test_an_example_gives_way_to_the_first_real_judgement():
    page = Page("view=elicit&method=mode").do("example:1").type(likely=0.95)
    assert (page.text("examples"), page.text("alerts"), page.box("bound")) == ("", "", "")


def test_judgements_stay_when_the_extremes_move():
    page = Page("view=elicit&method=mode").type(lowest=0, highest=0.7, likely=0.25, bound=0.45).type(highest=0.9)
    assert (page.box("likely"), page.box("bound")) == ("0.25", "0.45")


def test_more_chances_come_without_answers():
    page = Page("view=elicit").send(("judged.1.1", "0.3")).do("quantile_shortcut:tails", "add_quantile")
    assert page.given()["judged"] == "0.05:,0.5:0.3,0.95:,0.975:"


def test_gibbs_uses_the_sd_of_measurements_added_by_hand():
    page, heights = Page("app=normal&mean=170&sd=20"), [172.5, 160, 181, 169]
    for height in [*heights, 999]:
        page.type(observation=height).do("observe")
    page.do("undo").type(sigma=12).do("view:gibbs")
    assert float(page.box("sample_sd")) == approx(np.std(heights, ddof=1)) and page.text("examples") == ""
    assert len(page.scenario.group.history) == 4


def test_an_sd_that_is_not_known_is_an_example_in_gibbs():
    page = Page("app=normal&n=5&sample_mean=3").type(observation=4).do("observe", "view:gibbs")
    assert "Sample SD 1.5" in page.text("examples") and "sample_sd" not in page.link


def test_normals_elicit_gives_a_worth_only_with_a_known_sd():
    page = Page("app=normal&view=elicit&method=moments&judged_mean=170&judged_sd=4")
    assert "worth" not in page.text("sentence") and page.box("sigma") == ""
    assert "worth about 9 observations with a known SD of 12" in page.type(sigma=12).text("sentence")


def test_nothing_is_simulated_from_a_true_value_that_nobody_gave():
    page = Page().do("simulate")
    assert page.link == "app=beta" and "Set the true value" in page.text("alerts")


@pytest.mark.parametrize("app", FAMILIES)
def test_simulating_in_rounds_is_one_long_simulation(app):
    rounds = Page(f"app={app}&truth=0.5").do(*(["simulate"] * 4 + ["posterior_as_prior"]) * 5)
    at_once = Page(f"app={app}&truth=0.5").do(*["simulate"] * 20)
    assert rounds.scenario.group.prior.parameters == approx(at_once.scenario.group.posterior.parameters)


def test_gibbs_example_names_every_figure_that_accepting_it_gives():
    page = Page("app=normal&mean=170&sd=10&view=gibbs")
    assert "Observations 8, Sample mean 183, Sample SD 1.5" in page.text("examples")


def test_a_plan_on_the_default_known_sd_says_so():
    page = Page("app=normal&mean=170&sd=10&view=plan&curve=width&width=2")
    assert "default known SD of 1" in page.text("sentence") and "default" not in page.type(sigma=1).text("sentence")
