"""A lesson file, and what its steps make of a scenario."""

import math
import re
import tomllib
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from explorer.base.errors import InputError
from explorer.base.formatting import number, percent, quoted
from explorer.lessons.quantities import Criterion, quantity
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.views.panels import sections_in_use

Prose = Annotated[str, Field(max_length=3000)]
_QUOTE = re.compile(r"\{(%?)([\w.]+(?:\([^(){}]*\))?)\}")


class Step(BaseModel):
    """A task has a `check`; a prediction has `choices` and an `answer`. Either way `solution` is the scene after."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    scene: Prose
    say: Prose = ""
    ask: Prose = ""
    check: list[Prose] = Field(default_factory=list, max_length=10)
    choices: list[Prose] = Field(default_factory=list, max_length=10)
    answer: Prose = ""
    solution: Prose = ""
    explain: Prose = ""
    open: list[Prose] = Field(default_factory=list, max_length=5)

    def start(self) -> Scenario:
        return link.parse(self.scene)

    def solved(self) -> Scenario:
        """The solution's keys laid over the scene's; if it states a prior, in place of the scene's prior."""
        start, changes = self.start(), link.pairs(self.solution)
        prior_keys = {key.name for form in start.family.priors.forms.values() for key in form.keys}
        new_form = changes.keys() & prior_keys - start.keys.keys()
        kept = {name: text for name, text in link.pairs(self.scene).items() if not (new_form and name in prior_keys)}
        return link.parse(link.query(kept | changes))

    @property
    def sections(self) -> list[str]:
        """Those to unfold: the ones it names, and any that its task needs."""
        return sorted({*self.open, *(sections_in_use(self.solved()) if self.check else ())})

    def is_done(self, scenario: Scenario) -> bool:
        if self.choices:
            return bool(scenario[k.ANSWER])
        is_on_scene = scenario.family.name == link.APP.read(link.pairs(self.scene).get("app", link.APP.default))
        return is_on_scene and all(Criterion.parse(text).holds(scenario) for text in self.check)


class Lesson(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    title: Annotated[str, Field(min_length=1, max_length=100)]
    step: list[Step] = Field(min_length=1, max_length=100)


def parse_lesson(text: str) -> Lesson:
    """Every step is tried out, so that a slip shows when the file is loaded and not in front of a class."""
    try:
        lesson = Lesson.model_validate(tomllib.loads(text.removeprefix("\ufeff")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"The lesson is not valid TOML: {error}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        where = " ".join(str(part + 1) if isinstance(part, int) else part[:40] for part in first["loc"])
        raise InputError(f"In the lesson, {where}: {first['msg']}.") from None
    for place, step in enumerate(lesson.step, 1):
        try:
            _try_out(step)
        except InputError as error:
            raise InputError(f"In the lesson, step {place}: {error}") from None
    return lesson


def filled(text: str, scenario: Scenario, now: Scenario | None = None) -> str:
    """With each {name} replaced by its value, and each {%name} by a percentage. {now.name} follows the page."""

    def value(found: re.Match[str]) -> str:
        name = found[2].removeprefix("now.")
        figure = quantity(now if now and name != found[2] else scenario, name)
        if isinstance(figure, str):
            return figure
        return "undefined" if not math.isfinite(figure) else percent(figure) if found[1] else number(figure, 3)

    return _QUOTE.sub(value, text)


def _try_out(step: Step) -> None:
    start, solved = step.start(), step.solved()
    for text in step.check:
        if not Criterion.parse(text).holds(solved) and step.solution:
            raise InputError(f"the solution does not pass the check {quoted(text)}.")
    if bool(step.choices) != bool(step.answer) or (step.choices and step.answer not in step.choices):
        raise InputError("the answer must be one of the choices, word for word.")
    filled(step.say + step.ask, start)
    filled(step.explain, solved)
