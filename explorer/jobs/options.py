"""Choices about a data file as the command's options, which the dialog shows and takes too."""

import csv
import io
import shlex
from collections.abc import Sequence

from explorer.datafiles.choices import Answer


def as_options(choices: Answer) -> str:
    """Write choices as they are typed in a shell."""
    words = []
    for name, value in choices.items():
        if value is True:
            words.append(f"--{name}")
        elif name == "where":
            words += [word for condition in value for word in ("--where", condition)]
        elif value:
            words += [f"--{name}", value if isinstance(value, str) else joined(value)]
    return shlex.join(words)


def joined(items: Sequence[str]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(items)
    return text.getvalue()


def split(text: str) -> tuple[str, ...]:
    """Read a list with commas between its items, and quotes round any item that has one."""
    return tuple(next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])) or ("",)
