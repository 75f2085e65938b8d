"""What if's questions, in the order of the report."""

from dataclasses import replace

from explorer.scenario import link_keys as k
from explorer.views.groups.focus import for_chosen_group
from explorer.views.whatif.borrowing import BORROWING
from explorer.views.whatif.predictions import PREDICTIONS
from explorer.views.whatif.sensitivity_map import MAP
from explorer.views.whatif.strength import STRENGTH
from explorer.views.whatif.tipping import TIPPING

_OF_TWO = (view.for_two_groups(k.QUESTION_OF_TWO, {k.SUPPOSE: 0.8}) for view in (TIPPING, BORROWING, MAP))
_PREDICTIONS_TWO = replace(for_chosen_group(PREDICTIONS), topic=(k.QUESTION_OF_TWO, "predict"), report=())
WHAT_IF = (PREDICTIONS, TIPPING, STRENGTH, MAP, _PREDICTIONS_TWO, *_OF_TWO)
