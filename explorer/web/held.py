"""Inputs that the browser holds for its user, such as a lesson file. `www/held.js` is their binding."""

from collections.abc import Callable
from typing import TypeVar

from htmltools import Tag
from pydantic import BaseModel, ValidationError
from shiny import module, reactive, ui

M = TypeVar("M", bound=BaseModel)


def input_held(id: str) -> Tag:
    return ui.div(id=module.resolve_id(id), data_held=id, hidden=True)


def follow_held(value: Callable[[], object], shape: type[M], take: Callable[[M], None]) -> None:
    """A value of the wrong shape counts as none."""

    @reactive.effect(priority=1)  # before any edits that came with it
    def _take() -> None:
        try:
            take(shape.model_validate(value()))
        except ValidationError:
            take(shape())
