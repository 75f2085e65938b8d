"""Says what is wrong with the layout of a lesson file, in its author's terms."""

from collections.abc import Collection
from difflib import get_close_matches

from pydantic import ValidationError

from explorer.base.errors import InputError
from explorer.base.formatting import listed, quoted

_WANTED = {
    "string_type": "must be text, in quotes",
    "list_type": 'must be a list, such as ["one", "two"]',
    "float_type": "must be a number, without quotes",
    "float_parsing": "must be a number, without quotes",
    "missing": "is missing",
}


def slip(error: ValidationError, of_lesson: Collection[str], of_step: Collection[str]) -> InputError:
    """An unknown field comes first, since a missing one is usually the same slip."""
    first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    path, kind = first["loc"], first["type"]
    in_step = len(path) > 2 and isinstance(path[1], int)
    where = f"In the lesson, step {int(path[1]) + 1}:" if in_step else "In the lesson,"
    field = str(path[2 if in_step else 0])
    if kind == "extra_forbidden":
        own, other = (of_step, of_lesson) if in_step else (of_lesson, of_step)
        if field in other:
            return InputError(f"{where} {field} belongs {'above the first' if in_step else 'under a'} [[step]].")
        near = [f"[[{name}]]" if name == "step" else name for name in get_close_matches(field[:40].lower(), own, 1)]
        hint = f"Did you mean {near[0]}?" if near else f"The fields are {listed(own)}."
        return InputError(f"{where} {quoted(field)} is not a field. {hint}")
    if field == "step" and not in_step and kind != "too_long":
        return InputError("The lesson needs steps, each under its own [[step]], with two pairs of brackets.")
    if kind in _WANTED:
        return InputError(f"{where} {'each entry of ' * (len(path) > 3 and field != 'number')}{field} {_WANTED[kind]}.")
    return InputError(f"{where} {field}: {first['msg']}.")
