"""A number that someone types as their answer."""

import math

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.base.keys import Number, decimal
from explorer.base.typed import as_meant


def typed_number(text: str, box: Number, *, is_share: bool) -> float:
    if not text.strip():
        raise InputError(f"{box.label} is empty. Type a number.")
    value = decimal(as_meant(text, box, is_share=is_share))
    if box.permits(value):
        return value
    if box.high == 1:
        raise InputError(f"{box.label} must be from 0 to 1, or a percentage with its % sign, not {quoted(text)}.")
    raise InputError(f"{box.label} must be {'a number' if math.isnan(value) else box.allowed}, not {quoted(text)}.")
