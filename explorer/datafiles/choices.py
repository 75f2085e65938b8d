"""What someone can say about a file, and how the reader asks when it needs to know."""

from dataclasses import dataclass

from explorer.errors import InputError


@dataclass(frozen=True)
class Choices:
    """Columns go by name, in any case, or by number from 1. What is left empty is worked out or asked."""

    sheet: str = ""
    columns: tuple[str, ...] = ()
    exposure: str = ""  # the units, or the trials, behind each row
    event: str = ""  # 1 where the wait ended in an event
    censored: str = ""  # 1 where it did not
    decimal: str = ""  # "point" or "comma"
    header: str = ""  # "yes" or "no"
    totals: str = ""  # "skip" or "keep" the rows that may be totals
    draws: bool = False  # the values are of the parameter itself, to fit a prior to


class Ambiguous(InputError):
    """`choice` is the field of Choices that would settle it."""

    def __init__(self, message: str, choice: str) -> None:
        super().__init__(message)
        self.choice = choice
