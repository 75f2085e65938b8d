"""In a table of earlier studies, which column has each one's result, its size and its name."""

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised, quoted
from explorer.datafiles.choices import NO_COLUMN, Question, as_ranges
from explorer.datafiles.column import Column, titles
from explorer.datafiles.labels import Labels
from explorer.datafiles.roles import ROLES, SIZES, Roles, given_roles, having
from explorer.datafiles.table import DataTable
from explorer.families.study_list import MOST_STUDIES, StudyList

_FAILURES = "failures|non[ _.-]?responders"
_STUDY = "(study|trial|site|cent(re|er))([ _.]?(no|number|name|id))?|author|name"


def assign(table: DataTable, records: str, key: StudyList, roles: Roles) -> None:
    """Fills in `roles`. A column of figures is taken unasked only by its usual name."""
    roles |= given_roles(table, records)
    if len(having(roles, "columns")) > 1 or having(roles, "frequency"):
        raise InputError("Each study is one row, with one result and one size. Choose one column for each.")
    labels, chosen = ROLES[records], table.choices
    usual = {"columns": key.headings[0], "exposure": key.headings[1], "failures": _FAILURES}
    for role in filter(labels.__contains__, usual):
        kind = ("columns",) if role == "columns" else SIZES
        named = [each for each in table.filled if each not in roles and each.is_named(usual[role])]
        if len(named) == 1 and not (having(roles, *kind) or any(getattr(chosen, each) for each in kind)):
            roles[named[0]] = role
    for role, kind in (("columns", ("columns",)), ("exposure", SIZES)):
        if not having(roles, *kind):
            free = [each for each in table.filled if each.is_numeric and each not in roles and not _is_label(each)]
            if free and NO_COLUMN not in (*chosen.columns, chosen.exposure, chosen.failures):
                raise _question(table, records, role, free)
            needed = f"one for its {labels['columns'].lower()} and one for its {labels['exposure'].lower()}"
            raise InputError(f"Each study needs two columns of numbers: {needed}.")
    worded = [each for each in table.filled if each not in roles and each.kind == "text"]
    names = (
        table.named([chosen.names]) if chosen.names else [each for each in worded if each.is_named(_STUDY)] or worded
    )
    roles |= {each: "names" for each in names[:1] if each not in roles}
    if not chosen.rows and len(table.rows) <= 10 * MOST_STUDIES:
        _check_one_arm(table, roles)


def _is_label(column: Column) -> bool:
    return column.is_named_id or column.is_named(f"{_STUDY}|year")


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


def _check_one_arm(table: DataTable, roles: Roles) -> None:
    """A meta-analysis lists both arms of each trial, and the prior is for one of them."""
    free = (each for each in table.filled if each not in roles or not each.is_named(_STUDY))
    others = (each for each in free if roles.get(each, "names") == "names" and (each.is_bits or not each.is_numeric))
    found = [each for column in others if 1 < len((each := Labels(column, table.choices)).found) <= len(table.rows) / 2]
    if found:
        arms = min(found, key=lambda each: len(each.found))
        answers = {
            f"Only {quoted(label.text)}": {"rows": ",".join(as_ranges(table.rows[np.equal(arms.codes, label.code)]))}
            for label in arms.found[:6]
        }
        message = f"Column {arms.column.title} sorts the rows into kinds, and the prior may be for only one of them."
        raise Question(message, {**answers, "Use them all": {"rows": table.ranges}})
