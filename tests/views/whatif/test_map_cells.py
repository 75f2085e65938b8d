"""A sensitivity map's cell gives its probability in whole per cent, rounded down, and never says 100.

So a cell never claims more than is so, and one that reads as the certainty is always filled. The probabilities
here come from SciPy's normal distribution and the textbook update, for the priors that the map's table names.
"""

import re
from itertools import product

import numpy as np
import pytest
from scipy import stats

from explorer import views
from explorer.scenario import link
from tests.pages import Page

CELL = re.compile(r'<g class="cell( filled)?"><rect[^>]*/><text x="(\d+)" y="(\d+)">([^<]*)</text>')
MAP = "app=normal&view=whatif&question=map&sigma=2&mean=0&sd=1&n=10&sample_mean=1"
MAP_OF_TWO = f"{MAP}&groups=2&b_mean=0.5&b_sd=1&b_n=10&b_sample_mean=-1"
# A probability, and how its cell must read when the certainty is 90%.
EDGES = [
    (1e-30, "0", False),
    (0.009999, "0", False),
    (0.010001, "1", False),
    (0.506, "50", False),
    (0.899999, "89", False),
    (0.900001, "90", True),
    (0.989999, "98", True),
    (0.990001, "99", True),
    (0.999999, "99", True),
]


def updated(mean, strength, sample_mean):
    """The posterior's mean and variance, after 10 observations with an SD of 2."""
    return (strength * mean + 10 * sample_mean) / (strength + 10), 2**2 / (strength + 10)


def one_group(prior_mean, strength):
    mean, variance = updated(prior_mean, strength, 1)
    return stats.norm(mean, variance**0.5)


def two_groups(strength, b_strength):
    (mean, variance), (b_mean, b_variance) = updated(0, strength, 1), updated(0.5, b_strength, -1)
    return stats.norm(mean - b_mean, (variance + b_variance) ** 0.5)


def cells(query):
    """Each cell's text and whether it is filled, by the numbers of its column and row in the table."""
    table = views.answered(link.parse(query)).blocks[0]
    columns = [float(heading.replace("−", "-")) for heading in table.headings[1:]]
    rows = [float(row.cells[0]) for row in table.rows]
    places = [(column, row) for row, column in product(rows, columns)]
    chart = Page(query).html("chart")
    drawn = sorted((int(y), int(x), text, bool(filled)) for filled, x, y, text in CELL.findall(chart))
    return {place: (text, filled) for place, (_, _, text, filled) in zip(places, drawn, strict=True)}


MAPS = pytest.mark.parametrize(
    ("query", "posterior", "place"),
    [(MAP, one_group, (0, 10)), (MAP_OF_TWO, two_groups, (3, 10))],
    ids=["one group", "two groups"],
)


@MAPS
@pytest.mark.parametrize(("probability", "text", "filled"), EDGES)
def test_a_cell_on_either_side_of_a_whole_per_cent(query, posterior, place, probability, text, filled):
    threshold = posterior(*place).isf(probability)
    assert cells(f"{query}&certainty=0.9&threshold={threshold}")[place] == (text, filled)


@MAPS
@pytest.mark.parametrize(("threshold", "cell"), [(-50, ("99", True)), (50, ("0", False))])
def test_cells_that_floating_point_makes_certain(query, posterior, place, threshold, cell):
    found = cells(f"{query}&threshold={threshold}")
    certain = [each for each in found if posterior(*each).sf(threshold) == (threshold < 0)]
    assert place in certain
    assert {found[each] for each in certain} == {cell}


@MAPS
@pytest.mark.parametrize(("probability", "filled"), [(0.9749, False), (0.9751, True)])
def test_a_cell_is_filled_by_its_probability_and_not_by_its_text(query, posterior, place, probability, filled):
    threshold = posterior(*place).isf(probability)
    assert cells(f"{query}&certainty=0.975&threshold={threshold}")[place] == ("97", filled)


@pytest.mark.parametrize("direction", ["above", "below"])
@pytest.mark.parametrize(("query", "posterior"), [(MAP, one_group), (MAP_OF_TWO, two_groups)], ids=["one", "two"])
def test_every_cell_counts_the_whole_per_cents_that_its_probability_reaches(query, posterior, direction):
    found = cells(f"{query}&certainty=0.8&threshold=0.37&direction={direction}")
    assert {filled for _, filled in found.values()} == {True, False}
    for place, cell in found.items():
        probability = posterior(*place).sf(0.37) if direction == "above" else posterior(*place).cdf(0.37)
        reached = np.count_nonzero(np.arange(1, 100) / 100 <= probability)
        assert cell == (str(reached), probability >= 0.8), place
