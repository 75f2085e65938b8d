"""The lesson beside the explorer."""

from contextlib import suppress
from functools import lru_cache

from markdown_it import MarkdownIt
from markupsafe import Markup

from explorer.base.errors import InputError
from explorer.base.formatting import number, percent
from explorer.charts.steady import Steady
from explorer.lessons.calibration.exercise import Round
from explorer.lessons.guide import OWN_FILE, Guide
from explorer.lessons.lesson import Step
from explorer.lessons.quoting import filled, written
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.views.controls import Controls
from explorer.views.explore import CLASS
from explorer.web.page import calibration_screen
from explorer.web.page.companion import Companion, Screen
from explorer.web.page.templating import macro
from explorer.web.page.widget_html import Fragments

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable(["image", "heading", "lheading"])


class LessonCard(Companion):
    def __init__(self, guide: Guide) -> None:
        self.service = self._guide = guide

    def read_link(self, text: str, state: State) -> link.Reading:
        reading = self._guide.read(text)
        name = reading.scenario[k.LESSON]
        if name and state.memory.opened is None and not self._guide.is_calibrating(reading.scenario):
            state.memory.opened = self._guide.step(name, reading.scenario[k.STEP]).sections or None
        return reading

    def is_quick(self, state: State) -> bool:
        return state.scenario[k.LESSON] != OWN_FILE

    def screen(self, controls: Controls, steady: Steady) -> Screen | None:
        return calibration_screen.screen(Round.of(controls.scenario)) if self._has_page(controls.scenario) else None

    def fill(self, controls: Controls, fragments: Fragments) -> None:
        scenario = controls.scenario
        if self._has_page(scenario):
            fragments |= {"tabs": "", "examples": ""}  # they belong to the scenario that waits behind it
        elif scenario[k.LESSON] and not CLASS.is_open(scenario):
            with suppress(InputError):  # reading the link has already said what is wrong
                fragments["card"] = self._card(scenario)

    def _has_page(self, scenario: Scenario) -> bool:
        return self._guide.is_calibrating(scenario) and not CLASS.is_open(scenario)

    def _card(self, scenario: Scenario) -> str:
        name, place = scenario[k.LESSON].lower(), int(scenario[k.STEP])
        lesson = self._guide.lesson(name, place)
        step = lesson.step[place - 1].keeping(scenario)
        start, solved, done = step.start(), step.solved(), step.is_done(scenario)
        now = scenario if scenario.family is start.family and len(scenario.groups) >= len(start.groups) else None
        say, ask = (filled(text, start, now=now, then=solved) for text in (step.say, step.ask))
        explained = filled(step.explain, solved if step.is_prediction else scenario, then=solved) if done else ""
        verdict, missed = _verdict(step, scenario) if done else ("", False)
        return macro("lesson", "card")(
            name=name,
            lesson=lesson,
            step=step,
            place=place,
            say=_prose(say),
            ask=_prose(ask),
            explain=_prose(explained),
            done=done,
            verdict=verdict,
            missed=missed,
            following=self._guide.after(name),
        )


def _verdict(step: Step, scenario: Scenario) -> tuple[str, bool]:
    """On a step that is done; and whether the answer missed."""
    if not step.is_prediction:
        return "That's it." * bool(step.check), False
    outcome = step.outcomes[step.outcome(scenario) - 1]
    if step.choices:
        answer = step.answer + "." * (not step.answer.endswith((".", "!", "?")))
        return (f"Correct: {answer}", False) if outcome == step.answer else (f"Not quite. The answer: {answer}", True)
    [given], target = scenario[k.ANSWER], written(step.target(), as_percent=step.asks_percent)
    said = percent(given, 6) if step.asks_percent else number(given, 10)
    return f"{outcome}. You said {said}, and it is {target}.", outcome != step.outcomes[1]


@lru_cache(maxsize=512)
def _prose(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text))
