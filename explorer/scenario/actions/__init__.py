"""What the buttons do. Each action is one function, with what it reads and changes declared above it."""

from explorer.scenario.actions import data, eliciting, page, prior, switching

__all__ = ["data", "eliciting", "page", "prior", "switching"]  # importing them enters their actions in ACTIONS
