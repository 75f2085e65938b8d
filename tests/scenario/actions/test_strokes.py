"""After a stroke the prior is what was drawn, whichever way the pen went and however few messages got through."""

import random
import re

import numpy as np
import pytest
from pytest import approx

from tests.pages import Page

SCENES = [
    "drawn=0:0,0.2:1,1:0",
    "drawn=0:1,1:1",
    "drawn=0:0,0.5:0,0.5:1,1:1",
    "app=gamma&drawn=0:0,1:1,12:0",
    "app=normal&drawn=150:1,190:1",
    "app=normal&drawn=-3:0,-2.5:1,3:0",
    "groups=2&drawn=0:0,0.2:1,1:0",
    "groups=2&group=b&b_drawn=0:0,0.9:1,1:0",
]


def x_axis(page):
    low, high, _ = re.search('data-pad="[a-z:]+([^"]+)"', page.html("chart"))[1].split(",")
    return float(low), float(high)


def hump(shares, middle, reach):
    """It lies on the axis, except within `reach` of `middle`."""
    return 0.7 * np.cos(np.clip((shares - middle) / reach, -1, 1) * np.pi / 2)


@pytest.mark.parametrize("seed", range(2 * len(SCENES)))
def test_a_stroke_across_the_chart_gives_the_hump_that_was_drawn(seed):
    chosen, page = random.Random(seed), Page(SCENES[seed // 2])
    low, high = x_axis(page)
    middle, reach = chosen.uniform(0.4, 0.6), chosen.uniform(0.12, 0.25)
    across = np.linspace(chosen.uniform(-0.03, 0.05), chosen.uniform(0.95, 1.03), 60)
    if seed % 2:
        across = across[::-1]
    page.draw(list(zip(across, hump(across, middle, reach), strict=True)), every=chosen.choice([4, 9, 60]))

    shares = np.linspace(0, 1, 201)
    drawn = (np.sin(np.clip((shares - middle) / reach, -1, 1) * np.pi / 2) + 1) / 2  # the hump's integral
    assert page.scenario.group.prior.cdf(low + shares * (high - low)) == approx(drawn, abs=0.01)
    assert page.text("alerts") == "" and len(page.history) == 1


def test_a_slow_line_gives_the_same_prior_as_a_fast_one():
    places = [(0.3, 0.5), (0.31, 0.1), (0.6, 0), (0.1, 0), (0.05, 0.3), (0.42, 0.6), (0.41, 0.2), (0.7, 0.4)]
    assert Page(SCENES[0]).draw(places).link == Page(SCENES[0]).draw(places, every=99).link


@pytest.mark.parametrize("scene", ["drawn=0:0,0.2:1,1:0", "drawn=0.3:1,0.6:1"])
def test_a_level_line_that_stops_just_short_of_the_ends_rules_nothing_out(scene):
    prior = Page(scene).draw([(0.04, 0.4), (0.96, 0.4)]).scenario.group.prior
    assert prior.pdf(np.linspace(0, 1, 21)) == approx(1)


def test_a_stroke_that_stops_just_short_of_the_old_lines_end_leaves_no_spike():
    page = Page("app=normal&drawn=150:1,190:1")
    low, high = x_axis(page)
    places = [((value - low) / (high - low), up) for value, up in ((152, 0), (160, 0), (170, 0.6), (180, 0), (188, 0))]
    assert page.draw(places).scenario.group.prior.support == approx((160, 180), abs=2)


def test_rubbing_out_the_peak_leaves_the_rest_to_be_drawn_over():
    page = Page(SCENES[0]).draw([(share / 10, 0) for share in range(5)])
    assert page.text("alerts") == ""
    assert page.scenario.group.prior.mean == approx(0.6, abs=0.01)  # of a right triangle from 0.4 to 1
    prior = page.draw([(0.4, 0), (0.6, 0.5), (0.8, 0)]).scenario.group.prior
    assert (*prior.support, prior.mean) == approx((0.4, 0.8, 0.6), abs=0.002)


def test_rubbing_out_everything_is_refused_and_back_undoes_it():
    page = Page(SCENES[0]).draw([(0, 0), (0.5, 0), (1, 0)])
    assert "A prior needs some area" in page.text("alerts")
    assert page.back().given()["drawn"] == "0:0,0.2:1,1:0"


def test_painting_over_the_only_stem_with_weight_does_not_leave_it_standing():
    page = Page("points=" + ",".join(f"{place / 20}:{int(place == 2)}" for place in range(21)))
    page.draw([(0, 0), (0.2, 0), (0.5, 0), (0.55, 0.5), (0.6, 0.5)])
    atoms = page.scenario.group.prior.atoms
    assert atoms.values[atoms.probabilities > 0] == approx([0.55, 0.6])
