"""Axes, and their ticks."""

import math
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeVar

import numpy as np

from explorer.base.formatting import number, round_up, rounded
from explorer.stats.numerics.arrays import Array

Along = TypeVar("Along", float, Array)
Ticks = tuple[tuple[float, str], ...]
_LOG_SCALE = " (log scale)"
# The roundest come first.
_RATIOS = (1, 10, 0.1, 100, 0.01, 2, 0.5, 5, 0.2, 30, 0.03, 3, 0.3, 1.5, 0.7, 1.25, 0.8, 0.6, 0.4, 1.1, 0.9)
_FEW_DECADES = 7  # in natural logarithms; a longer axis has enough powers of ten for its ticks
CHARACTER = 7.6  # pixels, at the size of a chart's text


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    log: bool = False
    whole: bool = False
    percent: bool = False
    named_ticks: Ticks = ()
    per: float = 1.0  # what a density is multiplied by, beside stems or chips

    def share(self, value: Along) -> Along:
        """How far along the axis a value lies."""
        if self.log:
            return np.log(np.maximum(value, 1e-300) / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def value(self, share: float) -> float:
        return self.low * (self.high / self.low) ** share if self.log else self.low + share * (self.high - self.low)

    @property
    def straight(self) -> "Axis":
        """The same axis with even steps, which for a log axis are in the logarithms."""
        if not self.log:
            return self
        return Axis(self.label.removesuffix(_LOG_SCALE), math.log(self.low), math.log(self.high))


def ratio_axis(logs: Axis) -> Axis:
    """Return the log axis of the ratios whose logarithms are on this axis."""
    axis = Axis(logs.label + _LOG_SCALE, math.exp(logs.low), math.exp(logs.high), log=True)
    length = logs.high - logs.low
    if length > _FEW_DECADES:
        return axis
    kept: list[float] = []
    for ratio in _RATIOS:
        if axis.low <= ratio <= axis.high and all(abs(math.log(ratio / other)) > length / 9 for other in kept):
            kept.append(ratio)
    if len(kept) < 2:
        kept = [rounded(axis.value(share), 2, spread=axis.high - axis.low) for share in (0.15, 0.5, 0.85)]
    return replace(axis, named_ticks=tuple((ratio, number(ratio, 9)) for ratio in kept))


def text_width(text: str) -> float:
    """In pixels. Chinese, Japanese and Korean characters take two places."""
    wide = 0 if text.isascii() else sum(unicodedata.east_asian_width(each) in "WF" for each in text)
    return (len(text) + wide) * CHARACTER


def bare_axis(label: str = "") -> Axis:
    """For a chart with nothing on it yet."""
    return Axis(label, 0, 1, named_ticks=((0, ""),))


@lru_cache(maxsize=1024)
def ticks(axis: Axis, pixels: float, *, upright: bool = False) -> Ticks:
    """Round values whose labels fit along an axis of this length."""
    room = pixels / CHARACTER
    if axis.named_ticks:
        needed = len(axis.named_ticks) * (max(len(text) for _, text in axis.named_ticks) + 0.5)
        return axis.named_ticks[:: 1 if upright else math.ceil(needed / room)]
    if axis.log:
        powers = range(math.ceil(math.log10(axis.low) - 1e-9), math.floor(math.log10(axis.high) + 1e-9) + 1)
        shown = powers[:: 1 + int(len(powers) * 8 / room)]
        return tuple((10.0**power, number(10.0**power)) for power in powers if power % shown.step == 0)
    for most in (10, 7, 5, 4, 3, 2):
        step = max(round_up((axis.high - axis.low) / most), axis.whole)
        places = range(math.ceil(axis.low / step - 1e-9), math.floor(axis.high / step + 1e-9) + 1)
        values = [round(place * step, 1 - math.floor(math.log10(step))) for place in places]
        labels = [number(100 * v) + "%" if axis.percent else number(v, 3, spread=step) for v in values]
        if len(labels) * (4 + pixels / 200 if upright else max(map(len, labels), default=0) + 3) <= room:
            break
    return tuple(zip(values, labels, strict=True))
