"""Plan's curves, in the order of the report."""

from explorer.scenario import link_keys as k
from explorer.views.plan.by_size import ASSURANCE, POWER
from explorer.views.plan.critical import CRITICAL
from explorer.views.plan.effect import EFFECT
from explorer.views.plan.risk import RISK
from explorer.views.plan.width import WIDTH

_OF_TWO = (view.for_two_groups(k.CURVE_OF_TWO, {k.TRUTH: 0.85}) for view in (ASSURANCE, POWER, EFFECT, RISK))
PLAN = (ASSURANCE, CRITICAL, POWER, EFFECT, WIDTH, *_OF_TWO)
