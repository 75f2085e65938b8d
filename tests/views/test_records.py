"""What the views, and the page's own buttons, declare."""

import re

import pytest

from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import ACTIONS
from explorer.views import VIEWS
from explorer.web import app  # noqa: F401  (with it come the lessons' and the rooms' actions)
from tests.servers import ROOT


@pytest.mark.parametrize("groups", [1, 2])
def test_each_place_that_a_link_can_name_has_one_view(groups):
    views = [view for view in VIEWS if view.groups == groups]
    choosers = {view.tab: view.topic[0] for view in views if view.topic}
    places = [
        (tab, (choosers[tab], topic) if tab in choosers else None)
        for tab in (*k.VIEW.options, *k.SAMPLER_VIEW)
        for topic in (choosers[tab].options if tab in choosers else [None])
    ]
    assert sorted(map(str, places)) == sorted(str((view.tab, view.topic)) for view in views)


def test_each_section_of_the_report_is_declared_once():
    one, two = ([section.key for view in VIEWS if view.groups == n for section in view.report] for n in (1, 2))
    assert len(set(one)) == len(one) and len(set(two)) == len(two)
    assert {*one, *two, k.REPORT["methods"]} == set(k.REPORT.values())


def test_the_templates_and_scripts_order_only_actions_that_exist():
    files = [*(ROOT / "explorer/web/templates").glob("*.html"), *(ROOT / "www").glob("*.js")]
    text = "".join(path.read_text(encoding="utf-8") for path in files)
    ordered = set(re.findall(r"""(?:data-do="|\bact\(["`])([a-z_]+)""", text)) - {"again", "stroke"}  # prefixes
    assert len(ordered) > 10 and ordered <= ACTIONS.keys()
