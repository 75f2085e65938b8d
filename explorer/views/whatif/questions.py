"""What if's questions, in the order of the report."""

from dataclasses import replace

from explorer.scenario import link_keys as k
from explorer.views.groups.focus import for_chosen_group
from explorer.views.groups.whatif import BORROWING, MAP_TWO, TIPPING_TWO
from explorer.views.whatif.predictions import PREDICTIONS
from explorer.views.whatif.sensitivity import MAP, STRENGTH
from explorer.views.whatif.tipping import TIPPING

_PREDICTIONS_TWO = replace(for_chosen_group(PREDICTIONS), topic=(k.QUESTION_OF_TWO, "predict"), report=())
WHAT_IF = (PREDICTIONS, TIPPING, STRENGTH, MAP, _PREDICTIONS_TWO, TIPPING_TWO, BORROWING, MAP_TWO)
