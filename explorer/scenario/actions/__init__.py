"""What the buttons do. Each action is one function, with what it reads and changes declared above it."""

from explorer.scenario.actions import (
    data,
    earlier,
    effects,
    eliciting,
    experts,
    groups,
    page,
    prior,
    shaping,
    strokes,
    switching,
)

# Importing them enters their actions in ACTIONS.
__all__ = [
    "data",
    "earlier",
    "effects",
    "eliciting",
    "experts",
    "groups",
    "page",
    "prior",
    "shaping",
    "strokes",
    "switching",
]
