"""Axes, and their ticks."""

import math
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np

from explorer.base.formatting import number, round_up
from explorer.stats.numerics.arrays import Array

Along = TypeVar("Along", float, Array)
Ticks = tuple[tuple[float, str], ...]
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
