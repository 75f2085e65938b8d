"""One open page: a request in, and out the fragments that changed."""

import logging
from itertools import groupby
from typing import Any

from explorer import link, views
from explorer import settings as s
from explorer.actions import ACTIONS
from explorer.charts.axis import Steady
from explorer.keys import Flag, Key, Number
from explorer.scenario import Scenario
from explorer.stats.mixture import Mixture
from explorer.views.sheet import Sheet
from explorer.web import layout, panels
from explorer.web.controls import Controls, Spans
from explorer.web.lesson_card import OWN_FILE, LessonCard
from explorer.web.protocol import Belongings, Request
from explorer.web.room_page import RoomPage
from explorer.web.services import Services
from explorer.web.state import STATE_ACTIONS, State, toggle
from explorer.web.view_panels import PANELS
from explorer.web.widgets import Fragments, emit

_NEW_PRIOR_OR_DATA = ("preset", "use_fit", "use_pool", "carry", "load", "clear_data", "posterior_as_prior")
_REPLACING = (*_NEW_PRIOR_OR_DATA, "lesson", "join", "pool_room", "reduce", "quantile_shortcut")
_FAILED = "Something went wrong while working that out. Your scenario is unchanged."
_log = logging.getLogger(__name__)


class Visit:
    """All it keeps is to save work or to hold the picture still; a new one answers the same request alike."""

    def __init__(self, services: Services, client: str) -> None:
        self.lessons = LessonCard(services.lessons)
        self.room = RoomPage(services, client)
        self._actions = {**STATE_ACTIONS, **self.lessons.actions, **self.room.actions}
        self._link: str | None = None
        self._scenario = link.start()
        self._problems: list[str] = []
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
            and scenario[s.VIEW] == "explore"
            and scenario[s.INTERVAL] == "equal"
            and not isinstance(scenario.prior, Mixture)
            and all(len(rows) == 1 for rows in scenario[s.PINS])
            and all(
                isinstance(keys.get(name), Number | Flag) for name in (*dict(request.edits), *request.memory.refused)
            )
            and scenario[s.LESSON] != OWN_FILE
            and self.room.is_quiet
        )

    def respond(self, request: Request, belongings: Belongings) -> dict[str, Any]:
        reply: dict[str, Any] = {"seq": request.seq}
        try:
            fragments = {} if request.only_pointer else self._redraw(request, belongings, reply)
            fragments["read-out"] = layout.read_out(self._sheet, request.size, request.pointer)
        except Exception:
            _log.exception("Could not answer %s with %s", request.link, request.edits)
            fragments = {"alerts": layout.alerts([_FAILED], dismissible=True)}
        reply["fragments"] = {slot: html for slot, html in fragments.items() if self._sent.get(slot) != html}
        self._sent |= fragments
        return reply

    def _redraw(self, request: Request, belongings: Belongings, reply: dict[str, Any]) -> Fragments:
        state = State(self._scenario, request.memory, belongings, [] if request.edits else self._problems)
        if request.link != self._link:
            self._open(request.link, state)
        before = state.scenario
        for is_action, run in groupby(request.edits, lambda edit: edit[0] == "do"):
            edits = list(run)
            if is_action:
                for _, action in edits:
                    self._act(action, state)
            else:
                with state.reporting():
                    state.type_in(dict(edits))
        with state.reporting():
            self.room.keep_up(state, dragging=request.dragging)
        if _framing(state.scenario) != _framing(before):
            self._steady.held.clear()
            self._spans.clear()

        self._steady.dragging = request.dragging
        fragments = self._fragments(state, request.size)
        self._scenario, self._link, self._problems = (state.scenario, link.write(state.scenario), state.problems)
        reply |= {"link": self._link, "memory": state.memory.model_dump(exclude_defaults=True)}
        done = {action.partition(":")[0] for name, action in request.edits if name == "do"}
        if not done.isdisjoint(_REPLACING) and self._link != link.write(before):
            reply["replaces"] = True  # so that the browser's Back button undoes it
        if state.download:
            reply["download"] = state.download
        return fragments

    def _open(self, text: str, state: State) -> None:
        reading = self.lessons.read(text, state)
        state.scenario, state.problems = reading.scenario, reading.problems
        waiting, state.memory.refused = state.memory.refused, reading.refused
        if waiting and not reading.problems:  # after a dropped connection
            state.type_in(waiting)
        if state.memory.opened is None:
            state.memory.opened = panels.sections_in_use(state.scenario)
        self._steady.held.clear()
        self._spans.clear()

    def _act(self, action: str, state: State) -> None:
        name, _, argument = action.partition(":")
        if name in ("toggle", "show"):
            toggle(state, argument, only_open=name == "show")
            state.problems = self._problems
            return
        if name == "again":  # a tick of the play timer, which may have crossed with Pause
            if argument != state.memory.playing:
                return
            name, _, argument = argument.partition(":")
        else:
            state.memory.playing = argument[:100] if name == "play" else ""
        state.memory.refused, state.problems = {}, []
        if name in (*_NEW_PRIOR_OR_DATA, "form"):
            self._spans.clear()
        before = state.scenario
        with state.reporting():
            if name in ACTIONS:
                state.scenario = ACTIONS[name](before, argument)
            elif name in self._actions:
                self._actions[name](state, argument)
        if name != "form":
            state.memory.carried = ""
        if name != "row" and state.scenario.data != before.data:
            state.memory.row = 0

    def _fragments(self, state: State, size: layout.Size) -> Fragments:
        scenario, controls = state.scenario, Controls(state, self._spans)
        fragments = dict(layout.navigation(scenario))
        if scenario[s.VIEW] == "class":
            sections, self._sheet, board = self.room.page(controls, self._steady)
        else:
            sections, board = PANELS[scenario[s.VIEW]](controls), ""
            self._sheet = views.show(state.with_file_history(), self._steady)
        fragments["controls"] = "".join(emit(section, fragments) for section in sections)
        fragments |= layout.sheet_fragments(self._sheet, size)
        fragments["board"] = board
        fragments["card"] = self.lessons.card(state) or self.room.card(controls, fragments)
        fragments["lessons"] = self.lessons.menu
        problems = [*state.problems, *filter(None, [self._sheet.problem])]
        fragments["alerts"] = layout.alerts(problems, dismissible=bool(state.problems))
        return fragments


def _framing(scenario: Scenario) -> tuple[object, ...]:
    """What, when it changes, makes the axes and the sliders' ranges start afresh."""
    keys: tuple[Key[Any], ...] = (s.VIEW, s.SCALE, s.ZOOM, s.ASK, s.QUESTION, s.CURVE, s.LESSON, s.STEP)
    extremes = scenario.values.get(s.LOWEST.name), scenario.values.get(s.HIGHEST.name)
    return (scenario.family, extremes, *(scenario.values.get(key.name, key.default) for key in keys))
