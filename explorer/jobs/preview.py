"""How far a file got, as plain data for the dialog: the sheet, what was made of it, and any question."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised
from explorer.base.keys import Number
from explorer.base.typed import as_meant
from explorer.datafiles.choices import MOST_LISTED, NO_COLUMN, Answer, Choices, Places, Question
from explorer.datafiles.groups import NO_LABEL, OTHER_GROUP
from explorer.datafiles.labels import NOT_WANTED
from explorer.datafiles.load import Loaded, Loading
from explorer.datafiles.meanings import Meaning
from explorer.datafiles.roles import ALL_ROLES, GROUP, SHARED
from explorer.datafiles.table import Table
from explorer.jobs.file_charts import draws_chart, rows_chart
from explorer.jobs.options import as_options
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.data import load, load_groups
from explorer.scenario.actions.earlier import load_studies
from explorer.scenario.actions.groups import add_group, choosing
from explorer.scenario.file_rows import MOST_STEPS
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import Memory, State
from explorer.stats.model import Data
from explorer.views.explore import CLASS

_HEAD, _FOOT, _MOST_ROWS = 6, 3, 40  # of the rows that are shown
_LONGEST_CELL = 40
_MOST_OFFERS = 2
_MOST_FILTERS = 30  # columns


@dataclass
class SheetRow:
    number: int
    cells: list[str]
    remark: str  # why it is not data, if it may not be
    is_header: bool
    in_doubt: bool
    is_used: bool
    follows_gap: bool

    @property
    def is_fixed(self) -> bool:
        """Whether a tick could not bring it back, because another choice or the file's format leaves it out."""
        return self.remark in (NOT_WANTED, NO_LABEL, OTHER_GROUP, "comments", "warm-up")


@dataclass
class Preview:
    """With a `link`, the file was read."""

    choices: Choices  # with every role by its column's number, which is how the dialog's menus change them
    records: str
    subject: str  # what draws would be of
    role_labels: Mapping[str, str]
    takes_studies: bool
    only_totals: bool  # so neither draws nor studies are offered
    known: tuple[str, str] | None = None  # the label and text of the family's known value
    sheets: list[str] = field(default_factory=list)
    sheet: str = ""
    columns: list[tuple[str, str]] = field(default_factory=list)  # each one's name and role
    data_columns: tuple[str, ...] = ()
    rows: list[SheetRow] = field(default_factory=list)
    filters: Mapping[str, list[str]] = field(default_factory=dict)  # each column's values, to keep rows by
    meanings: list[Meaning] = field(default_factory=list)
    usual_yeses: tuple[str, ...] = ()
    group_names: tuple[str, ...] = ()  # where there are two
    into: str = ""  # the one that a file with no column of groups is for
    labels: list[str] = field(default_factory=list)  # of that column
    sides: list[str] = field(default_factory=list)  # each group's label
    offers: Mapping[str, Answer] = field(default_factory=dict)  # like answers, where nothing is asked
    problem: str = ""
    answers: Mapping[str, Answer] = field(default_factory=dict)
    summary: str = ""
    used: str = ""
    left_out: list[str] = field(default_factory=list)
    chart: str = ""
    command: str = ""
    link: str = ""
    orders: list[str] = field(default_factory=list)  # the actions that put it on the page
    steps: list[list[float | None]] = field(default_factory=list)


def preview(raw: bytes, name: str, query: str, choices: Choices, known: str) -> Preview:
    """Read the file for the page whose link is `query`. `known` is the known SD or mean, if it was typed."""
    current = link.read(query).scenario
    family = current.family
    is_data = not (choices.draws or choices.studies)
    only_totals = CLASS.is_open(current)  # The file is for a question's data boxes.
    can_split = bool(family.contrasts) and is_data and not only_totals and link.ROOM not in link.pairs(query)
    if can_split and choices.group not in ("", NO_COLUMN):
        current = _with_second_group(current)
    loading = Loading(current, choices)
    labels = {name: role.label for name, role in loading.roles.items()} | ({"group": GROUP.label} if can_split else {})
    takes_studies = bool(family.priors.earlier)
    shown = Preview(choices, loading.records, current.subject.quantity, labels, takes_studies, only_totals)
    doubts: Places = ()
    try:
        given: changes.Changes = {}
        if is_data and (key := family.data.known):
            shown.known = key.label, known or _known_text(current, key)
            if known:
                given = {key: key.read(as_meant(known, key, is_share=False))}
                loading.scenario = current.with_each_group(lambda each: each.changed(given))
            elif key is family.data.known_mean and not shown.known[1]:
                raise InputError("Give the known mean, about which the sum of squares is taken.")
        _show_result(shown, loading, loading.run(raw), given)
        shown.command = _command(loading, name)
    except InputError as error:
        shown.problem = str(error)
        if isinstance(error, Question):
            shown.answers, doubts = error.answers, error.rows
    shown.sheets, shown.sheet = loading.sheets, loading.sheet
    if current.has_two_groups:
        _show_groups(shown, loading)
    if hasattr(loading, "table"):
        _show_table(shown, loading, doubts)
        if can_split and not current.has_two_groups:
            shown.offers = _comparisons(loading.table)
    return shown


def _known_text(scenario: Scenario, key: Number) -> str:
    """Return the known value that the page has, unless it has none or its two groups' differ."""
    texts = {"" if group.lacks(key) else key.write(group[key]) for group in scenario.groups}
    return texts.pop() if len(texts) == 1 else ""


def _with_second_group(scenario: Scenario) -> Scenario:
    add_group.run(state := State(scenario, Memory()), "")
    return state.scenario


def _show_result(shown: Preview, loading: Loading, found: Loaded, known: changes.Changes) -> None:
    """Say what the file came to, and how the page is to take it. `known` has the known value, if it was typed."""
    scenario = loading.scenario
    key = None if scenario.has_two_groups else scenario.family.data.known  # Each of two groups may have its own.
    blank = link.start(scenario.family.name).showing(**scenario.subject.values)
    blank = blank.changed({key: scenario.get(key)} if key else {}).changed(known)
    if isinstance(found, list):
        loaded = changes.with_shares(_with_second_group(blank), found)
        shown.orders = [load_groups.order(link.write(loaded))]
    elif isinstance(found, tuple):
        loaded = blank.changed({k.EARLIER: found})
        shown.orders = [load_studies.order(loaded.keys[k.EARLIER.name].write(found))]
    else:
        loaded = changes.with_loaded(blank, found)
        shown.orders = [load.order(link.write(loaded))]
    if scenario.has_two_groups and not isinstance(found, list):
        shown.orders[:0] = [add_group.order(), choosing(scenario.groups[loading.place])]
    shown.link = link.write(loaded)
    shown.summary, shown.used, shown.left_out = capitalised(loading.summary), loading.used, loading.left_out
    if loading.choices.draws:
        shown.chart = draws_chart(loaded, loading.observations.values)
    elif isinstance(found, Data) and not scenario.has_two_groups and not shown.only_totals:
        shown.steps = _steps(loading, loaded)


def _steps(loading: Loading, loaded: Scenario) -> list[list[float | None]]:
    """Return how many rows are in, and their totals, after each row or, in a long file, after each few."""
    places, keys = loading.observations.places, loaded.family.data
    row_ends = np.append(np.flatnonzero(np.diff(places)) + 1, len(places))
    counts = np.unique(np.ceil(np.linspace(0, len(row_ends), MOST_STEPS + 1)[1:]).astype(int))
    ends = row_ends[counts - 1]
    totals: list[Data] = []
    for start, end in zip([0, *ends[:-2]], ends[:-1], strict=False):
        more = loading.observations.totals(loaded.group, slice(start, end))
        totals.append(keys.tally.combine(totals[-1], more) if totals else more)
    steps = []
    for count, data in zip(counts.tolist(), [*totals, loaded.group.entered], strict=True):
        result, size, *measured = keys.totals_of(data)
        steps.append([None if np.isnan(x) else x for x in (count, result, size, data.known_mean, *measured)])
    return steps


def _show_groups(shown: Preview, loading: Loading) -> None:
    shown.group_names = tuple(group.name for group in loading.scenario.groups)
    if loading.sharing:
        shown.sides = loading.sharing.chosen
        shown.labels = list(dict.fromkeys([*loading.sharing.labels.texts[:MOST_LISTED], *filter(None, shown.sides)]))
    elif not shown.problem:
        shown.into = "ab"[loading.place]


def _show_table(shown: Preview, loading: Loading, doubts: Places) -> None:
    table = loading.table
    shown.columns = [(column.name[:_LONGEST_CELL], column.role) for column in table.columns]
    shown.data_columns = table.references(table.having("columns"))
    shown.rows = _rows(table, list(doubts[:10]))
    for role in ALL_ROLES:
        if numbers := tuple(f"#{column.index + 1}" for column in table.having(role)):
            shown.choices = replace(shown.choices, **{role: numbers if role in SHARED else numbers[0]})  # type: ignore
    sorting = [column for column in table.unused if 1 < column.variety <= MOST_LISTED][:_MOST_FILTERS]
    shown.filters = {table.reference(column): sorted(filter(None, column.values.values())) for column in sorting}
    if not loading.choices.draws or not shown.chart:
        shown.chart = rows_chart(loading)
    if loading.cells and (meanings := loading.cells.meanings) and len(meanings.found) <= MOST_LISTED:
        shown.meanings, shown.usual_yeses = list(meanings.found.values()), meanings.usual_yeses


def _comparisons(table: Table) -> dict[str, Answer]:
    """Offer the columns of two labels by which one group's file could be compared as two."""
    if not table.having("columns"):
        return {}
    named = [column for column in table.unused if column.is_named(GROUP.headings)]
    worded = [column for column in table.unused if not column.is_numeric and "" not in column.values]
    paired = [column for column in dict.fromkeys([*named, *worded]) if len(column.values.keys() - {""}) == 2]
    return {
        f"Compare as two groups, by {column.title}": {"group": table.reference(column)}
        for column in paired[:_MOST_OFFERS]
    }


def _rows(table: Table, doubts: list[int]) -> list[SheetRow]:
    """Return the head, the foot, and the first of the rows that are in doubt, left out or confirmed."""
    filled = np.flatnonzero(table.grid.filled)
    header = [] if table.header is None else [table.header]
    marked = [rows[:4] for rows in (*table.left_out.values(), np.flatnonzero(table.confirmed))]
    wanted = np.concatenate([header, doubts, table.rows[:_HEAD], table.rows[-_FOOT:], filled[-_FOOT:], *marked])
    places = sorted(list(dict.fromkeys(wanted.astype(int).tolist()))[:_MOST_ROWS])
    if len(filled) <= _MOST_ROWS:
        places = filled.tolist()
    rows = []
    for place, earlier in zip(places, [-1, *places], strict=False):
        reason = next((reason for reason, out in table.left_out.items() if place in out), "")
        is_header = place in header
        in_doubt = place in doubts and not is_header
        cells = [cell[:_LONGEST_CELL] for cell in table.grid.row(place)]
        follows_gap = bool(table.grid.filled[earlier + 1 : place].any())
        remark = "in doubt" if in_doubt else reason
        rows.append(SheetRow(place + 1, cells, remark, is_header, in_doubt, bool(table.kept[place]), follows_gap))
    return rows


def _command(loading: Loading, name: str) -> str:
    choices = asdict(loading.choices)
    for role in ALL_ROLES:
        if references := loading.table.references(loading.table.having(role)):
            choices[role] = references if role in SHARED else references[0]
    options = as_options({"format": "json", "data": name, **choices})
    return f'prior-explorer export "{link.write(loading.scenario)}" {options}'
