"""Stepping through a file's rows, in every app."""

import numpy as np
import pytest
from pytest import approx

from explorer.datafiles.choices import Choices
from explorer.families import FAMILIES
from explorer.jobs.preview import preview
from explorer.scenario.file_rows import FileTotals, with_file_history
from explorer.scenario.state import Memory, State
from tests.pages import Page

COLUMNS = {
    "outcomes": [1, 0, 0, 1, 1, 0],
    "counts": [3, 0, 7, 2, 2, 5],
    "measurements": [1.5, -0.4, 2.25, 0.7, 3.1, 1.9],
    "waits": [1.5, 0.4, 2.25, 0.7, 3.1, 1.9],
}


def page_with_file(app):
    values = COLUMNS[FAMILIES[app].data.records]
    query = f"app={app}" + {"normal": "&sigma=2", "precision": "&known_mean=1"}.get(app, "")
    read = preview("\n".join(["x", *map(str, values)]).encode(), "file.csv", query, Choices(), "")
    page = Page(query).do("show:sequence")
    page.files.service = FileTotals(app, read.steps)
    return page, values, read.link


@pytest.mark.parametrize("app", [name for name, family in FAMILIES.items() if family.data.adding])
def test_the_rows_can_be_stepped_through_and_back(app):
    page, values, whole_file = page_with_file(app)
    forwards = [("next", taken) for taken in range(1, len(values) + 1)]
    backwards = [("back", taken) for taken in reversed(range(len(values)))]
    for way, taken in forwards + backwards:
        page.do(f"row:{way}")
        assert page.text("alerts") == ""
        assert f"{taken} of {len(values)} rows added" in page.text("controls")
        assert taken < 4 or "earlier" in page.text("chart")
        if taken == len(values):
            assert page.given() == Page(whole_file).given()


def test_with_an_unknown_sd_each_faded_posterior_has_the_sd_of_its_own_rows():
    page, values, _ = page_with_file("normal-gamma")
    page.do(*["row:next"] * 5)
    earlier = with_file_history(State(page.scenario, Memory(), [page.files.service])).group.history
    assert [data.sample_sd for data in earlier[2:]] == approx([np.std(values[:count], ddof=1) for count in (2, 3, 4)])
