"""Plan's curves, in the order of the report."""

from dataclasses import replace

from explorer.scenario import link_keys as k
from explorer.views.plan.by_size import ASSURANCE, POWER
from explorer.views.plan.critical import CRITICAL
from explorer.views.plan.effect import EFFECT
from explorer.views.plan.risk import RISK
from explorer.views.plan.width import WIDTH
from explorer.views.view import View


def _for_two_groups(view: View) -> View:
    assert view.topic
    return replace(view, groups=2, topic=(k.CURVE_OF_TWO, view.topic[1]), example_shares={k.TRUTH: 0.85})


PLAN = (ASSURANCE, CRITICAL, POWER, EFFECT, WIDTH, *map(_for_two_groups, (ASSURANCE, POWER, EFFECT, RISK)))
