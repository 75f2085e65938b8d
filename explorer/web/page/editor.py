"""Applies a request's edits to the page's state."""

import logging
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from pydantic import TypeAdapter

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.base.keys import Flag, Key, Number
from explorer.exports.sections import noting_work
from explorer.scenario import boxes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import ACTIONS
from explorer.scenario.actions.switching import switch_app
from explorer.scenario.given import names
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import Memory, State
from explorer.views import accept_examples, panels
from explorer.web.page.companion import Companion
from explorer.web.page.protocol import Request

_MEMORY = TypeAdapter(Memory)
_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Frame:
    """What a request came to. It has no state if only the pointer moved, or if it `failed`."""

    request: Request
    state: State | None = None
    failed: bool = False
    snapshot: dict[str, Any] = field(default_factory=dict)
    replaced: list[dict[str, Any]] = field(default_factory=list)  # snapshots for the browser's history
    was_moved: bool = False  # by another module, and not by the page's own user
    resets_axes: bool = False
    resets_sliders: bool = False


class Editor:
    """All it keeps is to save work; a new one answers the same request alike."""

    def __init__(self, companions: Sequence[Companion]) -> None:
        self._companions = companions
        self._link: str | None = None
        self._last = State(link.start(), Memory())

    def is_quick(self, request: Request) -> bool:
        """Whether it only moves sliders, beside a prior that takes no time to build."""
        scenario, keys = self._last.scenario, self._last.scenario.keys
        return request.only_pointer or (
            request.link == self._link
            and is_plain(scenario)
            and all(isinstance(keys.get(box), Number | Flag) for box in (*dict(request.edits), *request.memory.refused))
            and all(companion.is_quick(self._last) for companion in self._companions)
        )

    def apply(self, request: Request) -> Frame:
        try:
            return Frame(request) if request.only_pointer else self._edited(request)
        except Exception:
            _log.exception("Could not apply %s to %s", request.edits, request.link)
            return Frame(request, failed=True)

    def _edited(self, request: Request) -> Frame:
        last, services = self._last, [companion.service for companion in self._companions]
        state = State(last.scenario, request.memory, services, [] if request.edits else last.problems, last.refusals)
        state.request_id = request.id
        state.is_being_edited = bool(request.edits) or request.dragging
        for companion in self._companions:
            companion.recall(state, request.link)
        frame, is_opening = Frame(request, state), request.link != self._link
        if is_opening:
            self._open(request.link, state)
        elif request.memory.refused != last.memory.refused:  # the browser has gone Back
            boxes.type_in(state, {})
        framing = _framing(state.scenario)
        self._follow(state, frame)
        # Messages about a page go with it, unless the move was waiting for the edits that they are about.
        if frame.was_moved and not (is_opening or last.move_waits):
            state.problems = []
        for is_action, run in groupby(request.edits, lambda edit: edit[0] == "do"):
            if is_action:
                for _, order in run:
                    self._act(order, state, frame)
            else:
                for typed in _in_turns(run):
                    self._type(typed, state, frame)
        frame.resets_axes |= is_opening or _framing(state.scenario) != framing
        frame.snapshot = self._snapshot(state)
        self._last, self._link = state, frame.snapshot["link"]
        return frame

    def _open(self, text: str, state: State) -> None:
        state.is_new = state.memory.opened is None
        readings = (companion.read_link(text, state) for companion in self._companions)
        reading = next(filter(None, readings), None) or link.read(text)
        state.scenario = reading.scenario
        boxes.type_in(state, {})  # what was refused before a reload or a dropped connection
        state.problems = [error for error in reading.problems if reading.refused.keys().isdisjoint(error.keys)]
        state.refusals = [*state.refusals, *(error for error in reading.problems if error not in state.problems)]
        state.memory.refused |= reading.refused
        if state.memory.opened is None:
            state.memory.opened = panels.sections_in_use(state.scenario)

    def _follow(self, state: State, frame: Frame) -> None:
        before = State(state.scenario, copy(state.memory), [copy(service) for service in state.services])
        for companion in self._companions:
            with state.reporting():
                companion.follow(state)
        if state.was_moved:
            if not state.is_new and before.scenario != state.scenario:
                frame.replaced.append(self._snapshot(before))
            frame.resets_axes = frame.was_moved = True
            state.was_moved = False

    def _type(self, typed: dict[str, str], state: State, frame: Frame) -> None:
        before = state.scenario
        earlier = self._snapshot(state) if _records(before) else None
        boxes.type_in(state, typed)
        state.scenario = noting_work(before, state.scenario)
        for companion in self._companions:
            companion.type_in(state, typed)
        if earlier and _records(state.scenario) < _records(before):
            frame.replaced.append(earlier)

    def _act(self, order: str, state: State, frame: Frame) -> None:
        name, _, argument = order.partition(":")
        is_tick = name == "again"  # of the play timer, which may have crossed with Pause
        begins_stroke = name == "stroke"  # Back undoes a whole stroke on the chart, and not each move
        if is_tick and argument != state.memory.playing:
            return
        if is_tick or begins_stroke:
            name, _, argument = argument.partition(":")
        with state.reporting():
            if not (action := ACTIONS.get(name)):
                raise InputError(f"There is no action {quoted(name)}. Reload the page.")
            if action.pauses and not is_tick:
                state.memory.playing = ""
            if begins_stroke:
                frame.replaced.append(self._snapshot(state))
            ends_lesson = action is switch_app and k.LESSON in state.scenario
            earlier = self._snapshot(state) if action.replaces or ends_lesson else None
            before = state.scenario
            action.perform(state, argument)
            if action is accept_examples:
                state.scenario = noting_work(before, state.scenario)
            if earlier and _work(self._snapshot(state)) != _work(earlier):
                frame.replaced.append(earlier)
                frame.resets_sliders = True
            if not action.keeps_carried:
                state.memory.carried = ""
        boxes.type_in(state, {})
        self._follow(state, frame)

    def _snapshot(self, state: State) -> dict[str, Any]:
        """Return the page's address and memory, which are all that the browser needs to come back to it."""
        address = [link.write(state.scenario)]
        for companion in self._companions:
            if keys := companion.record(state):
                address.append(link.query(keys))
        return {"link": "&".join(address), "memory": _MEMORY.dump_python(state.memory, exclude_defaults=True)}


def is_plain(scenario: Scenario) -> bool:
    """Whether each of its priors is one conjugate distribution of one parameter, in one group."""
    group = scenario.group
    priors = group.prior, group.design_prior, *group.pins
    return not (scenario.model.has_nuisance or scenario.has_two_groups) and all(
        map(scenario.model.is_conjugate, priors)
    )


def _records(scenario: Scenario) -> int:
    """Count the records of where a prior or the data came from. Typing over those ends one, and Back restores it."""
    kept = names(k.HISTORY, *scenario.family.data.measured)
    return sum(bool(group.origin) + len(kept.intersection(group.values)) for group in scenario.groups)


def _in_turns(edits: Iterable[tuple[str, str]]) -> list[dict[str, str]]:
    """Boxes are read together, until one comes again."""
    turns: list[dict[str, str]] = [{}]
    for box, text in edits:
        if box in turns[-1]:
            turns.append({})
        turns[-1][box] = text
    return turns


def _work(snapshot: dict[str, Any]) -> tuple[object, ...]:
    """Return the parts of a snapshot that hold what the user has given."""
    memory = snapshot["memory"]
    return snapshot["link"], memory.get("refused"), memory.get("modules")


def _framing(scenario: Scenario) -> tuple[object, ...]:
    """What, when it changes, makes the axes and the sliders' ranges start afresh."""
    keys: tuple[Key[Any], ...] = (k.VIEW, k.SCALE, k.ZOOM, k.ASK, k.QUESTION, k.CURVE, k.CONTRAST, k.LESSON, k.STEP)
    forms = [group.form.start and group.form for group in scenario.groups]
    return scenario.family, forms, scenario.group.draft.extremes, *(scenario[key] for key in keys)
