"""In a table of earlier studies, which column has each one's result and which its size."""

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised
from explorer.datafiles.choices import NO_COLUMN, Question
from explorer.datafiles.column import Column, titles
from explorer.datafiles.roles import ROLES, SIZES, Roles, given_roles, having
from explorer.datafiles.table import DataTable

_PEOPLE = "n|size|sample[ _.]?size|total|patients|subjects|participants"
_USUAL_NAMES = {
    "outcomes": {
        "columns": "success(es)?|events|responders|responses|r|x|y",
        "exposure": f"trials|{_PEOPLE}",
        "failures": "failures|non[ _.-]?responders",
    },
    "counts": {"columns": "counts?|events|y", "exposure": "exposure|units|effort|(person|patient)[ _.-]?(years|time)"},
    "means": {"columns": "(sample[ _.])?mean|average|y", "exposure": _PEOPLE},
}


def assign(table: DataTable, records: str, roles: Roles) -> None:
    """Fills in `roles`. A column is taken unasked by its usual name, or as the only one left."""
    roles |= given_roles(table, records)
    if len(having(roles, "columns")) > 1 or having(roles, "frequency"):
        raise InputError("Each study is one row, with one result and one size. Choose one column for each.")
    labels, chosen = ROLES[records], table.choices
    for wanted in (("columns",), SIZES):
        named = {each: role for role in wanted for each in _free(table, roles) if _is_usually(each, records, role)}
        is_chosen = any(getattr(chosen, role) for role in wanted)
        if named and not is_chosen and len(named) == len(set(named.values())):
            roles |= [next(iter(named.items()))]  # with both trials and failures, either will do
    for role, found in (("columns", ("columns",)), ("exposure", SIZES)):
        if having(roles, *found):
            continue
        free = _free(table, roles)
        if not free or NO_COLUMN in (*chosen.columns, chosen.exposure, chosen.failures):
            needed = f"one for its {labels['columns'].lower()} and one for its {labels['exposure'].lower()}"
            raise InputError(f"Each study needs two columns of numbers: {needed}.")
        # A last column beside successes may be the failures, and beside counts or means anything at all.
        if role == "exposure" or len(free) > 1:
            raise _question(table, records, role, free)
        roles[free[0]] = role


def _free(table: DataTable, roles: Roles) -> list[Column]:
    return [each for each in table.filled if each.is_numeric and each not in roles and not _is_label(each, table)]


def _is_label(column: Column, table: DataTable) -> bool:
    return column in table.ids or column.is_named("(study|trial|site|cent(re|er))([ _.]?(no|number))?|year")


def _is_usually(column: Column, records: str, role: str) -> bool:
    return role in _USUAL_NAMES[records] and column.is_named(_USUAL_NAMES[records][role])


def _question(table: DataTable, records: str, role: str, columns: list[Column]) -> Question:
    labels = ROLES[records]
    offered = [role, *["failures"] * (role == "exposure" and "failures" in labels)]
    answers = {
        f"{labels[each]}: {column.title}": {each: reference if each == "columns" else reference[0]}
        for column in columns[:6]
        for reference in [table.references([column])]
        for each in offered
    }
    meanings = " or ".join(labels[each].lower() for each in offered)
    return Question(f"{capitalised(titles(columns))} could be the studies' {meanings}.", answers)
