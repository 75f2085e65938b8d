"""What the file dialog's buttons and menus do to the choices that have been made so far."""

from dataclasses import asdict, replace
from typing import Any

from explorer.datafiles.choices import NO_COLUMN, Answer, Choices
from explorer.datafiles.roles import ALL_ROLES, SHARED, SIZES

# An answer adds to these lists, and takes its items out of the others in their set. It replaces any other choice.
_LISTS = (("where",), ("skip", "keep"), ("yes", "no", "missing"))
_OF_THE_SHEET = ("sheet", "draws", "studies", "into")
_OF_THE_ROWS = (*_OF_THE_SHEET, "separator", "header", "hidden", "ragged", "rows", "skip", "keep", "where", "decimal")
_OF_THE_VALUES = ("yes", "no", "others", "empty", "totals", "extremes", "running", "occupied", "histories")
_OF_THE_LABELS = ("labels", "unlabelled")


def answered(choices: Choices, answer: Answer) -> Choices:
    """Return the choices with one more answer. Those that the answer outdates are withdrawn.

    Beside the fields of `Choices`, an answer can be `role` with the references of its `picked` columns, or `without`
    a condition of `where`.
    """
    if "role" in answer:
        return _with_role(choices, answer["picked"], answer["role"])
    if "without" in answer:
        return replace(choices, where=tuple(each for each in choices.where if each != answer["without"]))
    fields: dict[str, Any] = asdict(choices)
    if answer.keys() & {"sheet", "separator"}:
        fields = {name: fields[name] for name in _OF_THE_SHEET}
    elif answer.keys() & {"draws", "studies"}:
        fields = {name: fields[name] for name in _OF_THE_ROWS}
    for rivals in _LISTS:
        given = [item for name in rivals for item in answer.get(name, ())]
        for name in rivals:
            earlier = (item for item in fields.get(name, ()) if item not in given)
            fields[name] = (*earlier, *answer.get(name, ()))
    return Choices(**{**fields, **{name: answer[name] for name in answer if name not in sum(_LISTS, ())}})


def _with_role(choices: Choices, picked: list[str], role: str) -> Choices:
    """Give the columns this role, or none. A role that loses its last column is ruled out, and is not asked again."""
    changes: dict[str, Any] = {}
    for name in ALL_ROLES:
        chosen = getattr(choices, name)
        if name in SHARED:
            others = [column for column in chosen if column not in (*picked, NO_COLUMN)]
            if name == role or set(chosen) & set(picked):
                changes[name] = (*others, *(picked if name == role else ())) or (NO_COLUMN,)
        elif name == role:
            changes[name] = picked[0]
        elif name in SIZES and role in SIZES:
            changes[name] = ""
        elif chosen in picked:
            changes[name] = NO_COLUMN
    outdated: list[str] = []
    if "columns" in changes:  # Other data may have a partner where these had none.
        outdated += [name for name in ALL_ROLES if getattr(choices, name) in (NO_COLUMN, (NO_COLUMN,))]
    if changes.keys() & {"columns", *SIZES}:
        outdated += _OF_THE_VALUES
    if "group" in changes:
        outdated += _OF_THE_LABELS
    return replace(choices, **{name: getattr(Choices(), name) for name in outdated} | changes)
