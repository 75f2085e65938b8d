"""Widgets for link keys, showing the page's current values."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from propcache.api import cached_property

from explorer.base.formatting import listed, round_up, rounded
from explorer.base.keys import NOT_GIVEN, Choice, Flag, Key, Number, Text
from explorer.base.row_keys import Limits, Rows
from explorer.families import FAMILIES
from explorer.scenario import link_keys as k
from explorer.scenario import ranges
from explorer.scenario.actions.action import Action
from explorer.scenario.actions.effects import switch_sibling
from explorer.scenario.actions.switching import switch_asked_scale
from explorer.scenario.examples import typical
from explorer.scenario.file_rows import FileTotals
from explorer.scenario.given import among, names
from explorer.scenario.group import Group
from explorer.scenario.link_names import name_in_link
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.stats.extent import bulk
from explorer.stats.scales import Scale
from explorer.views.widgets import Box, Checkbox, Hint, Options, Pair, Pick, Section, Slider, Widget

Span = tuple[float, float, float]
Spans = dict[int, dict[object, Span]]  # by the place of the group
_MOST_STEPS = 250
_ROUND_ENDS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)


@dataclass
class Controls:
    """Those of a group's own keys are for the chosen group.

    `all_spans` outlives the request, so that sliders hold still until a number is typed.
    """

    state: State
    all_spans: Spans
    examples: Mapping[str, Any]  # by name in the link
    awaited: Number | None = None  # the total for which the other is waiting
    whose: str = ""  # for screen readers, where both groups have boxes of the same label

    @cached_property
    def scenario(self) -> Scenario:
        return self.state.scenario

    @property
    def spans(self) -> dict[object, Span]:
        return self.all_spans.setdefault(self.scenario.group.place, {})

    def for_group(self, group: Group) -> "Controls":
        """Return the controls of one group, to stand beside the other's."""
        state = replace(self.state, scenario=self.scenario.choosing(group))
        return replace(self, state=state, whose=f", {group.name}" if group.first else "")

    def name_of(self, box: str) -> str:
        return name_in_link(self.scenario.group.place, box)

    def example(self, key: Key[Any], otherwise: Any = NOT_GIVEN) -> Any:
        return self.examples.get(self.name_of(key.name), otherwise)

    def is_refused(self, key: Key[Any]) -> bool:
        return self.name_of(key.name) in self.state.memory.refused

    def _is_blank(self, key: Number) -> bool:
        """A default with a unit must not look like an answer."""
        has_unit = key in (*self.scenario.family.data.with_units, *k.PRECISION_PRIOR)
        return has_unit and self.scenario.lacks(key)

    @property
    def has_files(self) -> bool:
        """Whether the app around the explorer takes files in and out."""
        return self.state.find(FileTotals) is not None

    @property
    def reads_files(self) -> bool:
        return self.has_files and self.scenario.family.data.adding is not None

    def slider(self, key: Number, label: str = "", span: Callable[[], Span] | None = None) -> Slider:
        scenario = self.scenario
        key = scenario.number_key(key)
        limit = key.follows_limit * scenario[k.LIMIT]
        value = scenario.group.draft.sureness(key) if key in k.SURE_KEYS else scenario[key]
        example = self.example(key)
        is_empty = self._is_blank(key) or not math.isnan(example)
        box = self.number_box(key.name, label or key.label, key, NOT_GIVEN if is_empty else value, example)
        at = value if math.isnan(example) else example
        at = key.read_or(box.text, at) if box.refused else at
        name = key, limit
        if not span and name not in self.spans:
            # Limits that were raised are wanted however coarse the steps, and a default sets no scale.
            is_raised = limit and scenario[k.LIMIT] > k.LIMIT.default
            self.spans[name] = _fine_enough(self._own_span(key, limit), at, 5 * (key in scenario and not is_raised))
        if self._is_blank(key) and not (box.text or box.hint):
            low, high, step = self.spans[name]
            if not low <= at <= high:  # A default that nobody gave must not stretch the slider.
                return Slider(box, rounded(low + round((high - low) / 2 / step) * step, 13), self.spans[name])
        return self.placed(box, name, span or (lambda: self.spans[name]), at)

    def _own_span(self, key: Number, limit: float) -> Span:
        low, high, step = key.slider
        if not (ends := ranges.reach(self.scenario, key)):
            return _coarse(low, limit, step, 1000 if key.whole else _MOST_STEPS) if limit else key.slider
        stretch = limit / key.follows_limit / k.LIMIT.default if limit else 1
        low, high, step = round_span(ends[0], ends[1] * stretch)
        low = low if key.permits(low) else max(low + step, math.ceil(key.low / step) * step)
        return rounded(low, 13), high if key.permits(high) else rounded(high - step, 13), max(step, key.whole)

    def placed(self, box: Box, name: object, first: Callable[[], Span], at: float, lead: Box | None = None) -> Slider:
        """The slider for a box. With no value its handle rests at the start, where it suggests nothing."""
        if math.isfinite(at):
            return Slider(box, at, self.span(name, first, at), lead)
        span = self.spans.get(name) or first()
        return Slider(box, span[1] if at > 0 else span[0], span, lead)

    def number_box(self, name: str, label: str, key: Number, value: float, example: float = NOT_GIVEN) -> Box:
        text = key.write(value) if not math.isinf(value) else "∞" if value > 0 else "−∞"
        signed = key.low < 0 and not self._is_positive(key)
        return self.text_box(name, label, text, "number", key.write(example), signed=signed, whole=key.whole)

    def text_box(self, name: str, label: str, text: str, kind: str = "text", hint: str = "", **traits: Any) -> Box:
        box = Box(self.name_of(name), label, text, kind, hint=hint, whose=self.whose, **traits)
        if (typed := self.state.memory.refused.get(box.name)) is None:
            return box
        keys = self.scenario.family.data
        is_waiting = self.awaited and name in names(keys.result, keys.size)
        return box._replace(text=typed, refused="waiting" if is_waiting else "invalid")

    def _is_positive(self, key: Number) -> bool:
        return (
            key in (*k.JUDGEMENTS, *k.JUDGED.columns, *k.TRUNCATE.columns, *k.SPAN.columns)
            and self.scenario.model.support[0] == 0
        )

    def span(self, name: object, first: Callable[[], Span], value: float) -> Span:
        low, high, step = self.spans.get(name) or _fine_enough(first(), value, 1)
        if not low <= value <= high:
            low, high, step = _reaching(low, high, step, value)
        self.spans[name] = low, high, step
        return low, high, step

    def pair(self, first: Number, second: Number) -> Pair:
        """The handles show what was accepted, so they never cross."""
        sliders = {key: self.slider(key) for key in (first, second)}
        span = max(slider.span for slider in sliders.values())
        return Pair(
            self.name_of(first.name), *(Slider(each.box, self.scenario[key], span) for key, each in sliders.items())
        )

    def value_slider(self, key: Number, scale: Scale | None = None) -> Slider:
        """For a value of the parameter, over the range where the prior lives; by default on the asked scale."""
        scenario = self.scenario
        named = (not scale or key is k.NULL) and len(scenario.family.judged_scales) > 1
        shown = scale or scenario.subject.scale
        closed = scenario.spoken_scale.is_natural if key is k.NULL else key is k.SUPPOSE and scenario.model.discrete
        return self.slider(
            key, f"{key.label} ({shown.label})" if named else "", lambda: self.value_span(shown, closed=closed)
        )

    def value_span(self, scale: Scale | None = None, *, closed: bool = False) -> Span:
        """A `closed` one reaches the ends of what is possible."""
        shown = scale or self.scenario.family.natural_scale
        low, high = (min(end, 1e15) for end in bulk(shown.view(typical(self.scenario.group))))
        floor, ceiling = shown.kind.support
        if high - low > (ceiling - floor) / 8:
            low, high = floor, ceiling
        low, high, step = round_span(max(1.5 * low - high / 2, floor), min(1.5 * high - low / 2, ceiling))
        inset = 0 if closed else step
        return low + inset if low <= floor else low, high - inset if high >= ceiling else high, step

    def box(self, key: Number | Text, hint: str = "") -> Box:
        scenario = self.scenario
        if isinstance(key, Text):
            label = scenario.keys[key.name].label
            return self.text_box(key.name, label, scenario[key], "lines" if key.lines else "text", hint)
        key = scenario.number_key(key)
        value = NOT_GIVEN if self._is_blank(key) else scenario[key]
        return self.number_box(key.name, key.label, key, value, self.example(key))

    def cell(self, key: Rows, place: int, index: int) -> Box:
        cells, examples = self.scenario[key][place], self.example(key, None)
        name, label = f"{key.name}.{place}.{index}", key.cell_label(place, index)
        if not isinstance(column := key.column(cells, index), Number):
            return self.text_box(name, f"Component {place + 1}", cells[index])
        return self.number_box(name, label, column, cells[index], examples[place][index] if examples else NOT_GIVEN)

    def ends(self, key: Limits, hints: Sequence[str] = ("", "")) -> Iterator[Box]:
        values = self.scenario[key][0] if key in self.scenario else (NOT_GIVEN, NOT_GIVEN)
        for index, (column, value, hint) in enumerate(zip(key.columns, values, hints, strict=True)):
            yield self.number_box(f"{key.name}.0.{index}", column.label, column, value)._replace(hint=hint)

    def pick(self, key: Choice, look: str = "segments", *, quiet: bool = False) -> Pick:
        return Pick(self.name_of(key.name), key.label, self._options(key), self.scenario[key], look, quiet)

    def converting_pick(self, key: Choice, action: Action) -> Pick:
        """For a choice that other values go along with, so that it takes an action."""
        options = tuple((action.order(value), label) for value, label in self._options(key))
        return Pick("do", key.label, options, action.order(self.scenario[key]))

    def _options(self, key: Choice) -> Options:
        return tuple(self.scenario.options(key).items())

    def scale_choice(self, chosen: str = "") -> Iterator[Widget]:
        """Yield the choice between a difference and a ratio, or among the scales that people think in."""
        family = self.scenario.family
        if len(family.judged_scales) > 1:
            pick = self.converting_pick(k.ASK, switch_asked_scale)
            yield pick._replace(value=switch_asked_scale.order(chosen)) if chosen else pick
        elif family.siblings and not self.state.is_prior_wanted:
            options = tuple((switch_sibling.order(app), FAMILIES[app].natural_scale.label) for app in family.siblings)
            yield Pick("do", "The effect is a", options, switch_sibling.order(family.name))

    def asked_scale(self) -> Iterator[Widget]:
        scenario = self.scenario
        yield from self.scale_choice()
        for scale in scenario.family.judged_scales:
            shelf = self.state.aside(self.state.own(scale.name))
            if kept := [f"“{key.label}”" for key in among(scenario.keys, shelf).values()]:
                yield Hint(f"Kept for when you return to {scale.label}, since it does not convert: {listed(kept)}.")

    def check(self, key: Flag) -> Checkbox:
        return Checkbox(self.name_of(key.name), key.label, self.scenario[key])

    def folded(self, name: str, title: str, children: Callable[[], Iterable[Widget | None]]) -> Section:
        """Its contents are worked out only while it is open."""
        expanded = name in (self.state.memory.opened or ())
        return Section(name, title, tuple(filter(None, children())) if expanded else (), expanded)


def section(name: str, title: str, *children: Widget | None) -> Section:
    return Section(name, title, tuple(filter(None, children)))


def _reaching(low: float, high: float, step: float, value: float) -> Span:
    """Extended past the value; but downwards not to a 0 that may be impossible."""
    far = round_up(1.4 * abs(value) or 1, _ROUND_ENDS)
    if value > high:
        high = far if value > 0 else 0
    elif value > 0:
        low = rounded(math.floor(0.7 * value / step) * step, 13) if value > 5 * step else value
    else:
        low = -far if value else 0
    return _coarse(low, high, step, 1000 if step == 1 else 2 * _MOST_STEPS)


def _fine_enough(span: Span, value: float, fewest_steps: int) -> Span:
    """A shorter one, for a value that lies between the first few steps, or a probability's last few."""
    low, high, step = span
    if low >= 0 and 0.5 < value < 1 and 1 - step <= high <= 1:
        near, far, step = _fine_enough((1 - high, 1 - low, step), rounded(1 - value, 9), fewest_steps)
        return rounded(1 - far, 13), rounded(1 - near, 13), step
    if not (0 <= low <= 1.001 * step and 0 < value < fewest_steps * step and rounded(value / step, 9) % 1):
        return span
    step = round_up(value / 40)
    return step if low > 0 else 0, rounded(100 * step, 1), step


def _coarse(low: float, high: float, step: float, most: int) -> Span:
    """Steps much finer than a pixel cannot be reached, and each one is a curve to send."""
    if (high - low) / step <= most:
        return low, high, step
    step = round_up((high - low) / most)
    return rounded(math.ceil(low / step - 1e-9) * step, 13), high, step


def round_span(low: float, high: float) -> Span:
    step = round_up(max(min(high - low, 1e15), 1e-13 * abs(low), 1e-15) / 200, (1, 10))
    step = step if (high - low) / step >= 50 else step / 5 if (high - low) / step < 25 else step / 2
    return (float(f"{math.floor(low / step) * step:.15g}"), float(f"{math.ceil(high / step) * step:.15g}"), step)
