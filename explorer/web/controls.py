"""Widgets for link keys, showing the page's current values."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from explorer import settings as s
from explorer.examples import example, typical
from explorer.formatting import exact, round_up, rounded
from explorer.keys import Choice, Flag, Key, Number, Text
from explorer.stats.scales import Scale
from explorer.web.state import State
from explorer.web.widgets import Box, Check, Pair, Pick, Section, Slider, Widget

Span = tuple[float, float, float]
Spans = dict[object, Span]


@dataclass
class Controls:
    """`spans` outlives the request, so a slider that has been extended stays extended."""

    state: State
    spans: Spans

    def slider(self, key: Number, label: str = "", span: Callable[[], Span] | None = None) -> Slider:
        scenario = self.state.scenario
        key = scenario.number_key(key)
        value = scenario[key] if not math.isnan(scenario[key]) else example(scenario, key)
        refused = self.state.memory.refused.get(key.name)
        if refused is not None:
            value = key.read_or(refused, value)
        limit = key.follows_limit * scenario[s.LIMIT]
        stated = (key.slider[0], limit or key.slider[1], key.slider[2])
        held = self.span((key, limit), span or (lambda: stated), value)
        return Slider(
            key.name, label or key.label, exact(value) if refused is None else refused, value, held, refused is not None
        )

    def span(self, name: object, first: Callable[[], Span], value: float) -> Span:
        low, high, step = self.spans.get(name) or first()
        if name not in self.spans and low <= step and 0 < value < step:  # too small for this slider to reach
            step = round_up(value / 40)
            low, high = step if low > 0 else 0, rounded(100 * step, 1)
        if not low <= value <= high:
            reach = round_up(1.25 * abs(value) or 1)
            low, high = (
                (low, reach) if value > high > 0 else (low, 0) if value > high else (-reach if value < 0 else 0, high)
            )
            if (high - low) / step > 1000:
                step = round_up((high - low) / 500)
                low = math.ceil(low / step) * step if low <= 0 else low
        self.spans[name] = low, high, step
        return low, high, step

    def pair(self, first: Number, second: Number) -> Pair:
        lower, upper = self.slider(first), self.slider(second)
        span = max(lower.span, upper.span)
        return Pair(first.name, *(Slider(x.name, x.label, x.text, x.value, span, x.refused) for x in (lower, upper)))

    def value_slider(self, key: Number, scale: Scale | None = None) -> Slider:
        """For a value of the parameter, over the range where the prior lives; by default on the asked scale."""
        scenario = self.state.scenario
        shown = scale or scenario.asked_scale
        named = not scale and self.asked_scale() is not None

        def span() -> Span:
            belief = shown.view(typical(scenario))
            (low, high), (floor, ceiling) = belief.bulk, belief.support
            if high - low > (ceiling - floor) / 8:
                low, high = floor, ceiling
            low, high, step = round_span(max(1.5 * low - high / 2, floor), min(1.5 * high - low / 2, ceiling))
            return low + step * (low <= floor), high - step * (high >= ceiling), step

        return self.slider(key, f"{key.label} ({shown.label})" * named, span)

    def box(self, key: Number | Text, hint: str = "") -> Box:
        kind = "number" if isinstance(key, Number) else "lines" if key.longest > 200 else "text"
        label, refused = self.state.scenario.keys[key.name].label, key.name in self.state.memory.refused
        return Box(key.name, label, self.state.text_of(key), kind, refused, hint)  # type: ignore[arg-type]

    def cells(self, key: Key[Any]) -> list[list[str]]:
        text = self.state.text_of(key)
        return [row.split(":") for row in text.split(",")] if text else []

    def pick(self, key: Choice, look: str = "segments", *, quiet: bool = False) -> Pick:
        fitted = self.state.scenario.keys[key.name]
        assert isinstance(fitted, Choice)
        return Pick(key.name, key.label, tuple(fitted.options.items()), self.state.scenario[key], look, quiet)

    def asked_scale(self) -> Pick | None:
        pick = self.pick(s.ASK)
        return pick if len(pick.options) > 1 else None

    def check(self, key: Flag) -> Check:
        return Check(key.name, key.label, self.state.scenario[key])

    def folded(self, name: str, title: str, children: Callable[[], Iterable[Widget | None]]) -> Section:
        """Its contents are worked out only while it is open."""
        expanded = name in (self.state.memory.opened or ())
        return Section(name, title, tuple(filter(None, children())) if expanded else (), expanded)


def section(name: str, title: str, *children: Widget | None) -> Section:
    return Section(name, title, tuple(filter(None, children)))


def round_span(low: float, high: float) -> Span:
    step = round_up(max(min(high - low, 1e15), 1e-13 * abs(low), 1e-15) / 200, (1, 10))
    step = step if (high - low) / step >= 50 else step / 5 if (high - low) / step < 25 else step / 2
    return (float(f"{math.floor(low / step) * step:.15g}"), float(f"{math.ceil(high / step) * step:.15g}"), step)
