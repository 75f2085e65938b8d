"""Controls as plain data. They are built and hashed for every frame, which named tuples do faster than dataclasses."""

from typing import NamedTuple, TypeAlias

Options = tuple[tuple[str, str], ...]


class Box(NamedTuple):
    name: str
    label: str
    text: str
    kind: str = "number"  # or "text", "lines"
    refused: str = ""  # "invalid", or "waiting" for another box
    hint: str = ""
    quiet: bool = False  # the label is only for screen readers
    whose: str = ""  # after the label, for screen readers
    signed: bool = True  # a phone's keypad for numbers has no minus sign
    whole: bool = False  # its arrow keys step by 1, however coarse its slider
    is_second_copy: bool = False  # as in a dialog, so its element needs another id


class Slider(NamedTuple):
    """`value` is where the handle is. With no text in its box nothing was given, and the hint is any example."""

    box: Box
    value: float
    span: tuple[float, float, float]
    lead: Box | None = None  # shown in place of the label
    switch: "Pick | None" = None  # shown beside it

    @property
    def name(self) -> str:
        return self.box.name


class Pair(NamedTuple):
    """Two handles on one track; the first never passes the second."""

    name: str
    first: Slider
    second: Slider


class Chips(NamedTuple):
    name: str
    bins: tuple[tuple[str, int], ...]  # each one's range and chips
    ends: tuple[str, str, str]


class Pick(NamedTuple):
    """One of several options. `name` is a key, or "do" for options that are actions."""

    name: str
    label: str
    options: Options
    value: str
    look: str = "segments"  # or "list", "menu"
    quiet: bool = False


class Checkbox(NamedTuple):
    name: str
    label: str
    checked: bool
    lacks: str = ""  # why it cannot be ticked


class Button(NamedTuple):
    """`do` is an action for the server, or after a "#" a command for the browser."""

    label: str
    do: str
    look: str = ""  # or "primary", "quiet"
    enabled: bool = True
    spoken: str = ""
    confirm: str = ""
    repeats: bool = False  # two quick presses mean two, and not a double click


class Hint(NamedTuple):
    text: str
    look: str = "hint"


class SideBySide(NamedTuple):
    children: tuple["Widget", ...]


class Section(NamedTuple):
    """`expanded` is None where it cannot be folded."""

    name: str
    title: str
    children: tuple["Widget", ...]
    expanded: bool | None = None


Widget: TypeAlias = Box | Slider | Pair | Chips | Pick | Checkbox | Button | Hint | SideBySide | Section


def row(*children: Widget | None) -> SideBySide:
    return SideBySide(tuple(child for child in children if child))
