"""The boxes in which a lecturer enters a question's data. Each question has its own, apart from Explore's.

They are edited as a small page of their own, whose scenario is the question's, so they follow Explore's rules.
"""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote

from explorer.base.errors import InputError
from explorer.base.formatting import uncapitalised
from explorer.classroom.room import Question, Room
from explorer.classroom.state import ClassState, UnpublishedData
from explorer.classroom.store import MOST_QUESTIONS
from explorer.scenario import boxes, link
from explorer.scenario import link_keys as k
from explorer.scenario.family_keys import DATA
from explorer.scenario.given import names
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import Memory, State
from explorer.views import panels
from explorer.views.controls import Controls
from explorer.views.explore import CLASS
from explorer.views.widgets import Button, Hint, Pair, Slider, Widget

_KEYS = (DATA - names(k.HISTORY)) | names(k.LIMIT)
# A box's name says whose it is, so that an edit which arrives after Next question still goes to its own question.
_BOX_NAME = re.compile(r"data([0-9]{1,15})_(\w+)")


def entered(own: ClassState, question: Question) -> State:
    """Return what the question's boxes hold: the lecturer's unpublished data, or else the published ones."""
    if not (unpublished := own.unpublished.get(question.id)):
        return State(question.scenario, Memory(), is_prior_wanted=True)
    blank = question.scenario.without(_KEYS)
    scenario = link.edit(blank, unpublished.accepted).scenario
    page = State(scenario, Memory(refused=unpublished.refused), is_prior_wanted=True)
    boxes.type_in(page, {})  # This finds the reasons for the refusals again.
    return page


def keep(own: ClassState, question: Question, page: State) -> None:
    """Remember what the boxes now hold. Boxes that agree with the room go on following it."""
    discard(own, question)
    accepted = _texts(page.scenario)
    if page.memory.refused or accepted != _texts(question.scenario):
        newest_last = [*own.unpublished.items(), (question.id, UnpublishedData(accepted, page.memory.refused))]
        own.unpublished = dict(newest_last[-MOST_QUESTIONS:])


def discard(own: ClassState, question: Question) -> None:
    own.unpublished = {id: data for id, data in own.unpublished.items() if id != question.id}


def type_in(own: ClassState, room: Room, typed: Mapping[str, str]) -> None:
    """Take whichever of the edits are to these boxes."""
    by_question: dict[Question, dict[str, str]] = {}
    for box, text in typed.items():
        found = _BOX_NAME.fullmatch(box)
        if found and found[2] in _KEYS and (question := room.question_numbered(int(found[1]))):
            by_question.setdefault(question, {})[found[2]] = text
    for question, texts in by_question.items():
        page = entered(own, question)
        boxes.type_in(page, texts)
        keep(own, question, page)


def lacking(scenario: Scenario) -> str:
    """Name a box that must be filled before these data can be published, if there is one."""
    keys, group = scenario.family.data, scenario.group
    if not (scenario.model.observed(group.entered) or group.lacking_data):
        return ""
    if group.lacks_known_sd:
        return "the known SD of one measurement"
    return next(
        (
            f"the {uncapitalised(key.label)}"
            for key in (keys.result, keys.size, *group.lacking_data)
            if key not in group
        ),
        "",
    )


def to_publish(own: ClassState, question: Question) -> str:
    """Return the question's link with the data in its boxes, or raise InputError if they are not whole."""
    page = entered(own, question)
    scenario = page.scenario
    if page.memory.refused:
        label = boxes.box_label(scenario, next(iter(page.memory.refused)))
        raise InputError(f"Nothing was published, because “{label}” has not been accepted. Put that right first.")
    if needed := lacking(scenario):
        raise InputError(f"Nothing was published. Give {needed} first.")
    if not scenario.group.observed and scenario.group.data == question.scenario.group.data:
        raise InputError(f"Nothing was published. Give the {scenario.family.data.size.label.lower()} first.")
    return link.write(scenario.changed({k.LIMIT: question.scenario.get(k.LIMIT)}))


def problem(page: State) -> str:
    """Say why a box was refused, unless it only waits for the other total."""
    return "" if boxes.awaited(page, dragging=False) else " ".join(map(str, page.refusals))


def widgets(controls: Controls, question: Question, page: State, load_order: str) -> Iterator[Widget]:
    """Yield the boxes. A file's totals are sent as a link, which is added to `load_order`."""
    awaited = boxes.awaited(page, dragging=False)
    own_controls = Controls(page, controls.all_spans, {}, awaited)
    limit = None if page.scenario.family.data.interval else own_controls.slider(k.LIMIT)
    for widget in (*panels.totals(own_controls), limit):
        if isinstance(widget, Pair):
            first = _as_box_of(question, widget.first)
            yield Pair(first.name, first, _as_box_of(question, widget.second))
        elif isinstance(widget, Slider):
            yield _as_box_of(question, widget)
    if controls.has_files and page.scenario.family.data.adding:
        setting = link.write(CLASS.opened(page.scenario))
        yield Button("Load a file…", f"#totals:{quote(load_order, '')},{quote(setting, '')}", "quiet")
    if awaited:
        yield Hint(f"Now give the {uncapitalised(awaited.label)}.", "status")


def _as_box_of(question: Question, slider: Slider) -> Slider:
    return slider._replace(box=slider.box._replace(name=f"data{question.id}_{slider.name}"))


def _texts(scenario: Scenario) -> dict[str, str]:
    return {name: scenario.keys[name].write(value) for name, value in scenario.values.items() if name in _KEYS}
