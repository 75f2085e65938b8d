"""Taking a question's priors into Elicit, as a panel of experts."""

from collections import Counter
from typing import Any

from explorer.classroom.room import Question, Room
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import DATA, EXPERTS, names
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State

_ASKED = "The panel was asked: "
_PANEL = EXPERTS | names(k.CONSENSUS, k.DRAFT)
_SUBJECT = DATA | names(k.NAME, k.RESULTS, k.SIZES)  # These say what the priors are of, so they come with them.
CHANGED = _PANEL | _SUBJECT | names(k.RATIONALE)


def with_pool(scenario: Scenario, room: Room) -> Scenario:
    """Put the current question's priors in place of any panel, with its names and its published data."""
    question = room.question
    with_subject = link.changed(scenario, _subject(question))
    pooled = _with_panel(link.changed(with_subject, dict.fromkeys(_PANEL)), room)
    lines = scenario[k.RATIONALE].splitlines()
    own_lines = [line for line in lines if not line.startswith(_ASKED)]
    if _people(pooled) == _people(scenario):
        pooled = with_subject  # She has this panel already, and may have weighted it.
        if own_lines == lines:  # She has also taken the question out of her rationale.
            return pooled
    return link.changed(pooled, {k.RATIONALE.name: "\n".join([_ASKED + question.title, *own_lines])})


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
    experts = [(name, 1.0, question.prior_at(place)) for place, name in enumerate(room.names_in(question))]
    judgements: list[str] = []
    for entry in question.entries:
        has_room = sum(map(bool, judgements)) < k.MOST_RECORDS
        judgements.append(entry.said if has_room else "")
    return changes.with_experts(scenario, experts, judgements)


def _people(scenario: Scenario) -> Counter[tuple[Any, ...]]:
    """Count each expert's name with their prior. A row of the key begins with a weight, which is left out."""
    rows = zip(scenario.experts, scenario[k.EXPERTS], strict=True)
    return Counter((name, *row[1:]) for (name, _, _), row in rows)
