"""A lesson file, and what its steps make of a scenario."""

import math
import tomllib
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from functools import lru_cache
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from explorer.base.errors import InputError
from explorer.base.formatting import listed, quoted
from explorer.base.keys import Number
from explorer.lessons.checks import Criterion, Impossible, refuse_impossible
from explorer.lessons.quantities import Figure, figure
from explorer.lessons.quoting import filled, refuse_near_quotes
from explorer.lessons.slips import slip
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.given import among
from explorer.scenario.link_names import slots_of
from explorer.scenario.scenario import Scenario
from explorer.views.panels import sections_in_use

Prose = Annotated[str, Field(max_length=3000)]
SECTIONS = ("ask", "display", "compare", "sequence", "names", "experts", "design", "points", "groups", "overall")
_NEARNESS = ("Too low", "About right", "Too high")
_parsed = lru_cache(maxsize=256)(link.parse)


class Step(BaseModel):
    """A task has a `check`. A prediction has `choices` and an `answer`, or a `number`. `solution` comes after."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    scene: Prose
    say: Prose = ""
    ask: Prose = ""
    check: list[Prose] = Field(default_factory=list, max_length=10)
    choices: list[Prose] = Field(default_factory=list, max_length=10)
    answer: Prose = ""
    number: Prose | float = ""
    tolerance: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    solution: Prose = ""
    explain: Prose = ""
    open: list[Prose] = Field(default_factory=list, max_length=5)
    keep: list[Prose] = Field(default_factory=list, max_length=20)

    def start(self) -> Scenario:
        return _parsed(self.scene)

    def solved(self) -> Scenario:
        """The solution's keys laid over the scene's."""
        return _parsed(self._laid_over(link.pairs(self.solution)))

    def keeping(self, scenario: Scenario) -> "Step":
        """With the student's own values in its scene, where it asks for them and they suit it."""
        if self.keep and scenario.family is self.start().family:
            own = among(link.texts_of(scenario), self.keep)
            with suppress(InputError):
                step = self.model_copy(update={"scene": self._laid_over(own)})
                step.solved()
                return step
        return self

    def _laid_over(self, changes: dict[str, str]) -> str:
        """If they state a prior, it takes the place of the scene's."""
        start = self.start()
        prior_keys = start.family.priors.key_names
        new_form = changes.keys() & prior_keys - slots_of(start).keys()
        kept = {name: text for name, text in link.pairs(self.scene).items() if not (new_form and name in prior_keys)}
        return link.query(kept | changes)

    @property
    def sections(self) -> list[str]:
        """Those to unfold: the ones it names, and any that its task needs."""
        return sorted({*self.open, *(sections_in_use(self.solved()) if self.check else ())})

    @property
    def asks_number(self) -> bool:
        return self.number != ""

    @property
    def asks_percent(self) -> bool:
        return str(self.number).startswith("%")

    @property
    def is_prediction(self) -> bool:
        return bool(self.choices) or self.asks_number

    @property
    def box(self) -> Number:
        """What a number must be to count as an answer."""
        low, high = (0, 1) if self.asks_percent else (k.ANSWERED.low, k.ANSWERED.high)
        return Number("", "Your answer", math.nan, low, high)

    def target(self) -> Figure:
        """The number that is asked for."""
        name = str(self.number).removeprefix("%").strip()
        if not math.isnan(given := k.ANSWERED.read_or(name, math.nan)):
            return Figure(given, 10)
        found = figure(self.solved(), name)
        if isinstance(found, str) or not self.box.permits(found.value):
            raise InputError(f"number must come to {self.box.allowed} at the solution, and {quoted(name)} does not.")
        return found

    @property
    def outcomes(self) -> tuple[str, ...]:
        """The ways in which a prediction can be answered."""
        return _NEARNESS if self.asks_number else tuple(self.choices)

    def outcome(self, scenario: Scenario) -> int:
        """Which of them it was, counted from 1; 0 until then."""
        given = scenario[k.ANSWER]
        if len(given) != 1:
            return 0
        if not self.asks_number:
            return int(given[0]) if given[0] in range(1, len(self.choices) + 1) else 0
        if not self.box.permits(given[0]):
            return 0
        target = self.keeping(scenario).target().value
        slack = (self.tolerance or 0) + 1e-12 * abs(target)  # 0.4 − 0.3 is over 0.1 in floating point
        return 1 if given[0] < target - slack else 3 if given[0] > target + slack else 2

    def is_done(self, scenario: Scenario) -> bool:
        if self.is_prediction:
            return bool(self.outcome(scenario))
        if scenario.family is not self.start().family:
            return False
        try:
            return all(Criterion.parse(text).holds(scenario) for text in self.check)
        except InputError:  # it names a key that the page has lost, such as a second group's
            return False


class Lesson(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    title: Annotated[str, Field(min_length=1, max_length=100)]
    part: Annotated[str, Field(max_length=60)] = ""
    step: list[Step] = Field(min_length=1, max_length=100)


def parse_lesson(text: str) -> Lesson:
    """Every step is tried out, so that a slip shows when the file is loaded and not in front of a class."""
    try:
        if not (fields := tomllib.loads(text.removeprefix("\ufeff"))):
            raise InputError("The lesson file is empty. It needs a title, and at least one [[step]].")
        lesson = Lesson.model_validate(fields)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"The lesson is not valid TOML: {error}.") from None
    except ValidationError as error:
        raise slip(error, Lesson.model_fields, Step.model_fields) from None
    for place, step in enumerate(lesson.step, 1):
        try:
            _check_fields(step)
            _try_out(step)
        except InputError as error:
            raise InputError(f"In the lesson, step {place}: {error}") from None
    return lesson


def _check_fields(step: Step) -> None:
    if step.asks_number and (step.choices or step.answer):
        raise InputError("a step has a number, or choices and an answer, but not both.")
    if step.asks_number != (step.tolerance is not None):
        raise InputError("number and tolerance go together. The tolerance says how near is about right.")
    if step.asks_percent and (step.tolerance or 0) >= 1:
        raise InputError("the tolerance of a percentage is a share, such as 0.05 for 5 points.")
    if bool(step.choices) != bool(step.answer) or (step.choices and step.answer not in step.choices):
        raise InputError("the answer must be one of the choices, word for word.")


def _try_out(step: Step) -> None:
    start, solved = step.start(), step.solved()
    for each in map(Criterion.parse, step.check):
        with nullcontext() if step.solution else suppress(Impossible):
            if not each.holds(solved) and step.solution:
                raise InputError(f"the solution does not pass the check {quoted(each.text)}.")
    for name in step.keep:
        if name not in slots_of(start) and name not in start.family.priors.key_names:
            raise InputError(f"keep names {quoted(name)}, which is not a link key of this scene.")
    if step.asks_number:
        step.target()
    for text, scenario in ((step.say, start), (step.ask, start), (step.explain, solved)):
        filled(text, scenario, then=solved)


def lesser_slips(lesson: Lesson) -> Iterator[str]:
    """The lesson runs in spite of these, so they are pointed out and it is not refused."""
    for place, step in enumerate(lesson.step, 1):
        try:
            if unknown := [name for name in step.open if name not in SECTIONS]:
                raise InputError(f"open names {quoted(unknown[0])}, but the sections are {listed(SECTIONS)}.")
            if not step.solution:
                refuse_impossible([*map(Criterion.parse, step.check)], step.start())
            for text, scenario in ((step.say, step.start()), (step.ask, step.start()), (step.explain, step.solved())):
                refuse_near_quotes(text, scenario)
        except InputError as error:
            yield f"In the lesson, step {place}: {error}"
