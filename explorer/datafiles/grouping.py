"""Which column says what group each row is in."""

from collections.abc import Sequence

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised
from explorer.datafiles.cells import tidy
from explorer.datafiles.choices import NO_COLUMN, Question
from explorer.datafiles.column import Column, titles
from explorer.datafiles.labels import UNLABELLED, Labels
from explorer.datafiles.meanings import FATES, MOST_LISTED, OUTCOMES, is_said
from explorer.datafiles.roles import SIZES, Roles, given_roles, usual_role
from explorer.datafiles.table import DataTable

_USUAL_NAME = "(.*[ _.])?(group|arm|treatment|trt|condition|variant)"
_LONGEST_SUMMARY = 6  # rows, each with a label of its own
# The roles that a column of words could have instead.
_WORDED_ROLES = {"outcomes": ("columns", *SIZES), "waits": SIZES}


def group_column(table: DataTable, records: str, names: Sequence[str]) -> tuple[Column | None, bool]:
    """And whether it is sure, or only the sole column of labels. `names` are those given to the groups."""
    if table.choices.group:
        if len(given := table.named([table.choices.group])) > 1:
            raise InputError("Only one column can say which group a row is in.")
        return next(iter(given), None), True
    roles = given_roles(table, records)
    free = _labelled(table, roles)
    wanted = list(filter(None, table.choices.labels or names))
    called = [each.column for each in free if wanted and all(map(each.called, wanted))]
    for sure in (called, [each.column for each in free if each.column.is_named("group")]):
        if len(sure) == 1:
            return sure[0], True
    found = _candidates(table, records, free, names)
    if len(found) > 1 or (found and _may_be_answers(found[0], table, records, roles)):
        raise _question(table, found)
    return next(iter(found), None), False


def check_no_rival(table: DataTable, roles: Roles, group: Column | None) -> None:
    """Codes such as 0 and 1 could be labels too, once the data are known to be elsewhere."""
    if rivals := [column for column in with_two_labels(table, roles) if len(table.rows) > 2 or not column.is_numeric]:
        raise _question(table, [*filter(None, [group]), *rivals])


def with_two_labels(table: DataTable, roles: Roles) -> list[Column]:
    """Of the columns that have no role."""
    return [each.column for each in _labelled(table, roles) if len(each.found) == 2 and _is_filled_in(each)]


def offered(table: DataTable, records: str, roles: Roles) -> list[Column]:
    """Those by which one group's file could be compared as two."""
    found = with_two_labels(table, roles)
    return [each for each in found if each.is_named(_USUAL_NAME) or _is_worded(each, table, records)]


def _labelled(table: DataTable, roles: Roles) -> list[Labels]:
    few = (each for each in table.filled if each.is_named(_USUAL_NAME) or each.has_few_values(MOST_LISTED))
    return [Labels(column, table.choices) for column in few if column not in roles]


def _candidates(table: DataTable, records: str, free: list[Labels], names: Sequence[str]) -> list[Column]:
    rows = len(table.rows)
    worded = [each for each in free if _is_worded(each.column, table, records) and _is_filled_in(each)]
    found = [each for each in worded if 1 < len(each.found) < rows or any(map(each.called, names))]
    found += [each for each in free if each.column.is_named(_USUAL_NAME) and each not in found]
    if not found and rows <= _LONGEST_SUMMARY:
        found = [each for each in worded if len(each.found) > 1 and (rows == 2 or each.column not in table.ids)]
    return [each.column for each in free if each in found]


def _is_filled_in(labels: Labels) -> bool:
    """Unlike a column of occasional remarks."""
    are_labelled = labels.codes != UNLABELLED
    return bool(are_labelled[0] or are_labelled.mean() > 0.5)


def _is_worded(column: Column, table: DataTable, records: str) -> bool:
    is_alone = all(other is column or (other in table.ids and records == "outcomes") for other in table.filled)
    return not (column.is_numeric or column.is_dates or is_alone or _are_answers(column, table, records))


def _are_answers(column: Column, table: DataTable, records: str) -> bool:
    if records not in _WORDED_ROLES:
        return False
    are_known = set(map(tidy, column.sample)) <= OUTCOMES.keys() | FATES.keys()
    is_named = usual_role(column, records) in _WORDED_ROLES[records]
    return column.is_binary or column.is_history or are_known or is_named or is_said(column, table.choices.yes)


def _may_be_answers(column: Column, table: DataTable, records: str, roles: Roles) -> bool:
    """Words of the user's own may be the outcomes or events, unless another column has those."""
    return (
        records in _WORDED_ROLES
        and not column.is_named(_USUAL_NAME)
        and not any(getattr(table.choices, role) for role in _WORDED_ROLES[records])
        and not any(_are_answers(other, table, records) for other in table.filled if other not in (column, *roles))
    )


def _question(table: DataTable, columns: list[Column]) -> Question:
    answers = {f"Group: {each.title}": {"group": table.references([each])[0]} for each in columns[:6]}
    answers["They are all one group"] = {"group": NO_COLUMN}
    return Question(f"{capitalised(titles(columns))} could say which group each row is in.", answers)
