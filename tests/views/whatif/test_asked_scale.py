"""Prior strength and the map speak of the quantity that the user was asked about."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from explorer import views
from explorer.scenario import link

LIFETIME = "app=exponential&ask=lifetime&shape=4&rate=200&events=10&time=900&threshold=60&view=whatif"
SD = "app=precision&ask=sd&shape=4&rate=100&n=10&sum_squares=400&threshold=5&view=whatif"


def lifetime_above(centre, strength):
    return stats.invgamma.sf(60, strength + 10, scale=strength * centre + 900)


def sd_above(centre, strength):
    return stats.invgamma.sf(5**2, (strength + 10) / 2, scale=(strength * centre**2 + 400) / 2)


@pytest.mark.parametrize(("query", "name", "above"), [(LIFETIME, "lifetime", lifetime_above), (SD, "SD", sd_above)])
def test_the_columns_of_the_map_are_on_the_asked_scale(query, name, above):
    sheet = views.answered(link.parse(f"{query}&question=map"))
    centres, strengths = (np.array(sheet.numbers[column]) for column in ("prior_centre", "strength"))
    assert sheet.numbers["probability"] == approx(above(centres, strengths))
    assert list(map(float, sheet.blocks[0].headings[1:])) == approx(np.unique(centres))
    assert len(np.unique(centres)) >= 5
    assert name in sheet.blocks[0].caption
    assert not {"rate", "precision"} & set(f"{sheet.charts[0].x.label} {sheet.sentence}".split())


@pytest.mark.parametrize(("query", "words"), [(LIFETIME, "mean lifetime on 50,"), (SD, "SD on 5,")])
def test_prior_strength_gives_the_centre_on_the_asked_scale(query, words):
    assert f"a prior that centres the {words}" in views.answered(link.parse(f"{query}&question=strength")).sentence


def test_the_map_of_a_lifetime_with_no_events():
    sheet = views.answered(link.parse(f"{LIFETIME.replace('events=10', 'events=0')}&question=map"))
    assert max(sheet.numbers["prior_centre"]) < 1000
