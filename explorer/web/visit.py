"""One open page: a request in, and out the fragments that changed."""

import logging
from itertools import groupby
from typing import Any

from explorer import views
from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.base.keys import Flag, Key, Number
from explorer.charts.axis import Steady
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.mixture import Mixture
from explorer.views.sheet import Sheet
from explorer.web import boxes, panels
from explorer.web.controls import Controls, Spans
from explorer.web.file_rows import with_file_history
from explorer.web.lesson_card import OWN_FILE, LessonCard
from explorer.web.page import layout
from explorer.web.page.protocol import Belongings, Request
from explorer.web.page_actions import ACTIONS
from explorer.web.report_panel import report_choices
from explorer.web.room_page import RoomPage
from explorer.web.services import Services
from explorer.web.state import State
from explorer.web.view_panels import PANELS
from explorer.web.widgets import Fragments, emit

_FAILED = "Something went wrong while working that out. Your scenario is unchanged."
_log = logging.getLogger(__name__)


class Visit:
    """All it keeps is to save work or to hold the picture still; a new one answers the same request alike."""

    def __init__(self, services: Services, client: str) -> None:
        self.lessons = LessonCard(services.lessons)
        self.room = RoomPage(services, client)
        self._actions = {**ACTIONS, **self.lessons.actions, **self.room.actions}
        self._link: str | None = None
        self._scenario = link.start()
        self._problems: list[InputError] = []
        self._refused: dict[str, str] = {}
        self._refusals: list[InputError] = []
        self._sheet = Sheet()
        self._sent: Fragments = {}
        self._steady = Steady()
        self._spans: Spans = {}

    def is_quick(self, request: Request) -> bool:
        """Whether it can be answered at once without keeping other visitors waiting: a slider moving in
        a picture of plain curves."""
        if request.only_pointer:
            return True
        scenario, keys = self._scenario, self._scenario.keys
        return (
            request.link == self._link
            and scenario[k.VIEW] == "explore"
            and scenario[k.INTERVAL] == "equal"
            and not isinstance(scenario.prior, Mixture)
            and all(len(rows) == 1 for rows in scenario[k.PINS])
            and all(
                isinstance(keys.get(name), Number | Flag) for name in (*dict(request.edits), *request.memory.refused)
            )
            and scenario[k.LESSON] != OWN_FILE
            and self.room.is_quiet
        )

    def respond(self, request: Request, belongings: Belongings) -> dict[str, Any]:
        reply: dict[str, Any] = {"seq": request.seq}
        try:
            fragments = {} if request.only_pointer else self._redraw(request, belongings, reply)
            fragments["read-out"] = layout.read_out(self._sheet, request.size, request.pointer)
        except Exception:
            _log.exception("Could not answer %s with %s", request.link, request.edits)
            fragments = {"alerts": layout.alerts([_FAILED], "", dismissible=True)}
        reply["fragments"] = {slot: html for slot, html in fragments.items() if self._sent.get(slot) != html}
        self._sent |= fragments
        return reply

    def _redraw(self, request: Request, belongings: Belongings, reply: dict[str, Any]) -> Fragments:
        state = State(
            self._scenario, request.memory, belongings, [] if request.edits else self._problems, self._refusals
        )
        if request.link != self._link:
            self._open(request.link, state)
        elif request.memory.refused != self._refused:  # the browser has gone Back
            boxes.type_in(state, {})
        framing = _framing(state.scenario)
        self._follow_room(state)
        for is_action, run in groupby(request.edits, lambda edit: edit[0] == "do"):
            if is_action:
                for _, order in run:
                    self._act(order, state, reply)
            else:
                self._type(dict(run), state, reply)
        if _framing(state.scenario) != framing:
            self._steady.held.clear()
            self._spans.clear()

        self._steady.dragging = request.dragging
        fragments = self._fragments(state, request.size)
        reply |= _snapshot(state)
        self._scenario, self._link = state.scenario, reply["link"]
        self._problems, self._refused, self._refusals = state.problems, state.memory.refused, state.refusals
        if state.download:
            reply["download"] = state.download
        return fragments

    def _open(self, text: str, state: State) -> None:
        state.is_new = state.memory.opened is None
        reading = self.lessons.read(text, state)
        state.scenario = reading.scenario
        boxes.type_in(state, {})  # what was refused before a reload or a dropped connection
        state.problems = [error for error in reading.problems if reading.refused.keys().isdisjoint(error.keys)]
        state.refusals = [*state.refusals, *(error for error in reading.problems if error not in state.problems)]
        state.memory.refused |= reading.refused
        if state.memory.opened is None:
            state.memory.opened = panels.sections_in_use(state.scenario)
        self._steady.held.clear()
        self._spans.clear()

    def _follow_room(self, state: State) -> None:
        with state.reporting():
            self.room.keep_up(state)

    def _type(self, typed: dict[str, str], state: State, reply: dict[str, Any]) -> None:
        before, earlier = state.scenario, _snapshot(state) if k.HISTORY in state.scenario else None
        boxes.type_in(state, typed)
        if state.scenario.data != before.data:
            state.memory.previewing = state.scenario[k.VIEW] == "class"
        if earlier and k.HISTORY not in state.scenario:
            reply.setdefault("replaced", []).append(earlier)

    def _act(self, order: str, state: State, reply: dict[str, Any]) -> None:
        name, _, argument = order.partition(":")
        is_tick = name == "again"  # of the play timer, which may have crossed with Pause
        if is_tick:
            if argument != state.memory.playing:
                return
            name, _, argument = argument.partition(":")
        with state.reporting():
            if not (action := self._actions.get(name)):
                raise InputError(f"There is no action {quoted(name)}. Reload the page.")
            if action.pauses and not is_tick:
                state.memory.playing = ""
            earlier = _snapshot(state) if action.replaces else None
            action.perform(state, argument)
            if earlier and (link.write(state.scenario), state.memory.refused) != _work(earlier):
                reply.setdefault("replaced", []).append(earlier)  # for the browser's history
                self._spans.clear()
            if name != "form" and action.pauses:
                state.memory.carried = ""
        boxes.type_in(state, {})
        self._follow_room(state)

    def _fragments(self, state: State, size: layout.Size) -> Fragments:
        scenario, examples = state.scenario, state.examples
        awaited = boxes.awaited(state, dragging=self._steady.dragging)
        controls = Controls(state, self._spans, examples, awaited)
        fragments = dict(layout.navigation(scenario))
        if scenario[k.VIEW] == "class":
            sections, self._sheet, board = self.room.page(controls, self._steady)
        else:
            sections, board = PANELS[scenario[k.VIEW]](controls), ""
            self._sheet = views.show(with_file_history(state), self._steady, examples)
        fragments["controls"] = "".join(emit(section, fragments) for section in sections)
        fragments |= layout.sheet_fragments(self._sheet, size)
        fragments["board"] = board
        fragments["examples"] = layout.example_notice(scenario, examples)
        fragments["card"] = self.lessons.card(state) or self.room.card(controls, fragments)
        fragments["lessons"] = self.lessons.menu
        fragments["report-choices"] = "".join(emit(widget, fragments) for widget in report_choices(controls))
        refusals = [error for error in state.refusals if not awaited or awaited.name not in error.keys]
        errors = refusals[:3] + state.problems
        problems = [*map(str, errors), *filter(None, [self._sheet.problem])]
        prompt = f"Now give the {awaited.label.lower()}." if awaited else ""
        fragments["alerts"] = layout.alerts(problems, prompt, dismissible=bool(errors or awaited))
        return fragments


def _snapshot(state: State) -> dict[str, Any]:
    return {"link": link.write(state.scenario), "memory": state.memory.model_dump(exclude_defaults=True)}


def _work(snapshot: dict[str, Any]) -> tuple[str, dict[str, str]]:
    return snapshot["link"], snapshot["memory"].get("refused", {})


def _framing(scenario: Scenario) -> tuple[object, ...]:
    """What, when it changes, makes the axes and the sliders' ranges start afresh."""
    keys: tuple[Key[Any], ...] = (k.VIEW, k.SCALE, k.ZOOM, k.ASK, k.QUESTION, k.CURVE, k.LESSON, k.STEP)
    extremes = scenario.values.get(k.LOWEST.name), scenario.values.get(k.HIGHEST.name)
    return (scenario.family, extremes, *(scenario.values.get(key.name, key.default) for key in keys))
