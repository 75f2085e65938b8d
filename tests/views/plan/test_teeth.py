"""The drawn saw-tooth is the true one, also where a tooth is thousands of units long."""

import numpy as np
import pytest
from scipy import stats

from tests.pages import Page


@pytest.mark.parametrize("direction", ["above", "below"])
def test_the_curve_for_rare_events(direction):
    page = Page(f"app=gamma&view=plan&shape=1.5&rate=60000&threshold=3e-5&direction={direction}&future=200000")
    line = page.painter._sheet.charts[0].marks[0]
    sizes = np.arange(1, line.x[-1] + 1)
    # Each count has a size at which its posterior is exactly 90% sure.
    edges = stats.gamma.ppf(0.1 if direction == "above" else 0.9, 1.5 + np.arange(200)) / 3e-5 - 60000
    counts, first = stats.nbinom(1.5, 60000 / (60000 + sizes)), edges.searchsorted(sizes)
    assurance = counts.sf(first - 1) if direction == "above" else counts.cdf(first - 1)
    assert abs(np.interp(sizes, line.x, line.y) - assurance).max() < 0.005
