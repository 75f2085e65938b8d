"""Plan's curves, in the order of the report."""

from explorer.views.groups.plan import ASSURANCE_TWO, POWER_TWO, RISK
from explorer.views.plan.rule import ASSURANCE, CRITICAL, POWER
from explorer.views.plan.width import WIDTH

PLAN = (ASSURANCE, CRITICAL, POWER, WIDTH, ASSURANCE_TWO, POWER_TWO, RISK)
