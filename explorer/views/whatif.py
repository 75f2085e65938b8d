"""What if: four questions to ask of a prior before there are data."""

from dataclasses import replace

from explorer.charts.axis import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.views import predictions, sensitivity, tipping
from explorer.views.sheet import Notes, Sheet

_QUESTIONS = {
    "tipping": tipping.show,
    "predict": predictions.show,
    "strength": sensitivity.show_strength,
    "map": sensitivity.show_map,
}
_PURPOSE = Notes("", ("This is an exercise for before you collect data, not a way to tune a prior to real results.",))


def show(scenario: Scenario, steady: Steady) -> Sheet:
    sheet = _QUESTIONS[scenario[k.QUESTION]](scenario, steady)
    return replace(sheet, blocks=[*sheet.blocks, _PURPOSE])
