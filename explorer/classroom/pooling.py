"""Taking a question's priors into Elicit, as a panel of experts."""

from collections import Counter
from typing import Any

from explorer.classroom.room import Question, Room
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import EXPERTS
from explorer.scenario.family_keys import DATA
from explorer.scenario.given import names
from explorer.scenario.panel import Expert
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State

_ASKED = "The panel was asked: "
_PANEL = EXPERTS | names(k.CONSENSUS, k.DRAFT)
_SUBJECT = DATA | names(
    k.NAME, k.NAME_OF, k.RESULTS, k.SIZES
)  # These say what the priors are of, so they come with them.
CHANGED = _PANEL | _SUBJECT | names(k.RATIONALE)


def with_pool(scenario: Scenario, room: Room) -> Scenario:
    """Put the current question's priors in place of any panel, with its names and its published data."""
    question = room.question
    with_subject = scenario.showing(**_subject(question)).checked()
    pooled = _with_panel(with_subject.without(_PANEL), room)
    lines = scenario[k.RATIONALE].splitlines()
    own_lines = [line for line in lines if not line.startswith(_ASKED)]
    if _people(pooled) == _people(scenario):
        pooled = with_subject  # She has this panel already, and may have weighted it.
        if own_lines == lines:  # She has also taken the question out of her rationale.
            return pooled
    return pooled.changed({k.RATIONALE: "\n".join([_ASKED + question.title, *own_lines])})


def warning(state: State, question: Question) -> str:
    """Return what to ask first, if the pool could replace something of her own."""
    app = question.scenario.family.name
    scenario = state.scenario
    if scenario.family.name != app:
        scenario = link.read(state.memory.apps.get(app, f"app={app}")).scenario
    subject = _subject(question)
    replaces_subject = any(value != subject[name] for name, value in scenario.values.items() if name in subject)
    if replaces_subject or scenario.values.keys() & _PANEL:
        return "Replace the experts, names and data on your own page with this question's? Back undoes that."
    return ""


def _subject(question: Question) -> dict[str, Any]:
    asked = question.scenario
    return {name: asked.values.get(name) for name in _SUBJECT & asked.keys.keys()}


def _with_panel(scenario: Scenario, room: Room) -> Scenario:
    question = room.question
    experts: list[Expert] = []
    for place, (name, entry) in enumerate(zip(room.names_in(question), question.entries, strict=True)):
        has_room = sum(bool(expert.said) for expert in experts) < k.MOST_RECORDS
        experts.append(Expert(name, 1.0, question.prior_at(place), entry.said if has_room else ""))
    return changes.with_experts(scenario, experts)


def _people(scenario: Scenario) -> Counter[tuple[Any, ...]]:
    """Count each expert's name with their prior. A row of the key begins with a weight, which is left out."""
    rows = zip(scenario.group.panel.experts, scenario[k.EXPERTS], strict=True)
    return Counter((expert.name, *row[1:]) for expert, row in rows)
