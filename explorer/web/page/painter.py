"""Draws a page's state as HTML fragments."""

import logging
from collections.abc import Sequence
from typing import Any

from explorer import views
from explorer.charts.steady import Steady
from explorer.charts.sweep_json import packed
from explorer.scenario import boxes
from explorer.scenario import link_keys as k
from explorer.scenario.analysis import Analysis
from explorer.scenario.file_rows import with_file_history
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.views.controls import Controls, Spans
from explorer.views.sheet import Sheet
from explorer.web.page import crowd, layout
from explorer.web.page.companion import Companion, Screen
from explorer.web.page.editor import Frame, is_plain
from explorer.web.page.shared_sheets import shared_sheet
from explorer.web.page.widget_html import Fragments, emit

Reply = dict[str, Any]
_FAILED = "Something went wrong while working that out. Your scenario is unchanged."
_QUICK_STOPS = 300
_log = logging.getLogger(__name__)


class Painter:
    """All it keeps is to hold the picture still, or to send less."""

    def __init__(self, companions: Sequence[Companion]) -> None:
        self._companions = companions
        self._sheet = Sheet()
        self._steady = Steady()
        self._spans: Spans = {}
        self._sent: Fragments = {}
        self._drawn: Scenario | None = None  # with its examples

    def is_quick(self, frame: Frame) -> bool:
        """Whether it is a picture of plain curves, which keeps no other visitor waiting."""
        curves = 1 + len(self._drawn.group.pins if self._drawn else ())
        if curves * sum(track.size for track in frame.request.sweep) > _QUICK_STOPS:
            return False
        if not frame.state:
            return True
        is_light = _has_plain_curves(frame.state.scenario)
        return is_light and all(companion.is_quick(frame.state) for companion in self._companions)

    def draw(self, frame: Frame, analysis: Analysis | None) -> Reply:
        request, state = frame.request, frame.state
        reply: Reply = {"seq": request.seq}
        try:
            if not frame.failed:
                fragments = self._fragments(frame, state, analysis) if state else {}
                fragments["read-out"] = layout.read_out(self._sheet, request.size, request.pointer)
                extras: Reply = {"replaced": frame.replaced, "download": state and state.download}
                extras["more"] = state and state.move_waits
                extras["moved"] = frame.was_moved
                extras |= self._for_dragging(frame)
                return reply | frame.snapshot | {name: v for name, v in extras.items() if v} | {"fragments": fragments}
        except Exception:
            _log.exception("Could not draw %s with %s", request.link, request.edits)
        return reply | {"fragments": {"alerts": layout.alerts([_FAILED], "", dismissible=True)}}

    def without_repeats(self, frame: Frame, reply: Reply) -> Reply:
        """For a reply that is about to be sent."""
        if frame.request.has_nothing:
            self._sent = {}
        changed = {slot: html for slot, html in reply["fragments"].items() if self._sent.get(slot) != html}
        self._sent |= changed
        return reply | {"fragments": changed}

    def _for_dragging(self, frame: Frame) -> Reply:
        request, drawn, charts = frame.request, self._drawn, self._sheet.charts
        if not (drawn and charts and (sweep := views.view_of(drawn).sweep)):
            return {}
        chart, size = charts[0], layout.chart_sizes(len(charts), request.size)[0]
        sweeps = (sweep(drawn, track.key, track.stops, chart, self._steady) for track in request.sweep)
        return {
            "limits": (chart.x.low, chart.x.high, chart.y.high),
            "description": request.swept and chart.description,
            "sweeps": [packed(each, *size) for each in sweeps if each],
            "pause": (request.swept or request.sweep) and crowd.pause_for(self),
        }

    def _fragments(self, frame: Frame, state: State, analysis: Analysis | None) -> Fragments:
        scenario, steady = state.scenario, self._steady
        steady.dragging, steady.frozen = frame.request.dragging, frame.request.drawing
        steady.held |= {
            name: ends for name, ends in frame.request.axes.items() if name in steady.held and ends[0] < ends[1]
        }
        if frame.resets_axes:
            steady.held.clear()
        if frame.resets_axes or frame.resets_sliders or frame.request.typed:
            self._spans.clear()
        awaited, examples = boxes.awaited(state, dragging=steady.dragging), views.examples_on_page(state)
        controls = Controls(state, self._spans, examples, awaited)
        screen = self._screen(controls, analysis)
        self._sheet = screen.sheet
        self._drawn = with_file_history(state).showing(**examples) if examples else with_file_history(state)

        fragments = dict(layout.navigation(scenario))
        fragments["controls"] = "".join(emit(section, fragments) for section in screen.sections if section)
        fragments |= layout.sheet_fragments(screen.sheet, frame.request.size, swept=frame.request.swept)
        fragments |= {"board": screen.board, "examples": layout.notices(scenario, examples), "card": ""}
        for companion in self._companions:
            companion.fill(controls, fragments)
        refusals = [error for error in state.refusals if not awaited or awaited.name not in error.keys]
        errors = refusals[:3] + state.problems
        problems = [*map(str, errors), *filter(None, [screen.sheet.problem])]
        prompt = f"Now give the {awaited.label.lower()}." if awaited else screen.prompt
        fragments["alerts"] = layout.alerts(problems, prompt, dismissible=bool(errors or awaited))
        return fragments

    def _screen(self, controls: Controls, analysis: Analysis | None) -> Screen:
        for companion in self._companions:
            if screen := companion.screen(controls, self._steady):
                return screen
        view, steady = views.view_of(controls.scenario), self._steady
        # Nobody else wants a frame of this page's drag, and plain curves may be on the event loop, which cannot wait.
        is_own = steady.dragging or steady.frozen or _has_plain_curves(controls.scenario)
        work_out = views.sheet_on_page if is_own else shared_sheet
        sheet = work_out(with_file_history(controls.state), steady, controls.examples, analysis)
        return Screen(view.controls(controls), sheet, prompt=view.prompt(controls.scenario, controls.examples))


def _has_plain_curves(scenario: Scenario) -> bool:
    is_of_curves = views.view_of(scenario).from_analysis is not None
    return is_of_curves and scenario[k.INTERVAL] == k.INTERVAL.default and is_plain(scenario)
