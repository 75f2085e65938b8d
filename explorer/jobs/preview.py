"""How far a file got, as plain data for the dialog: the sheet, what was made of it, and any question."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised
from explorer.base.typed import as_meant
from explorer.charts import svg
from explorer.charts.chart import Bars, Chart, Mark
from explorer.charts.density import Curve, density_lines, value_axis
from explorer.charts.steady import Steady
from explorer.datafiles import grouping
from explorer.datafiles.choices import NO_COLUMN, Choices, Question, as_options
from explorer.datafiles.load import Loading, records_of
from explorer.datafiles.meanings import MOST_LISTED, Meaning
from explorer.datafiles.roles import ROLES, having
from explorer.datafiles.table import DataTable
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.data import load, load_groups
from explorer.scenario.actions.earlier import load_studies
from explorer.scenario.actions.groups import add_group, choosing
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import Memory, State
from explorer.views import wording
from explorer.views.explore import CLASS

_HEAD, _FOOT, _MOST_ROWS, _LONGEST_CELL, _MOST_OFFERS = 6, 3, 40, 40, 2


@dataclass
class SheetRow:
    number: int
    cells: list[str]
    remark: str  # why it is not data, if it may not be
    is_header: bool
    in_doubt: bool
    is_used: bool
    follows_gap: bool


@dataclass
class Preview:
    """With a `link`, the file was read."""

    records: str
    subject: str  # what draws would be of
    known: tuple[str, str] | None  # the label and text of the family's known value
    role_labels: Mapping[str, str]
    takes_studies: bool
    sheets: list[str] = field(default_factory=list)
    sheet: str = ""
    columns: list[tuple[str, str]] = field(default_factory=list)  # each one's name and role
    rows: list[SheetRow] = field(default_factory=list)
    rows_in_question: bool = False
    ranges: str = ""  # the rows in use
    meanings: list[Meaning] = field(default_factory=list)
    unit: str = ""
    only_totals: bool = False  # so neither draws nor studies are offered
    group_names: tuple[str, ...] = ()  # where there are two
    into: str = ""  # the one that a file with no column of groups is for
    labels: list[str] = field(default_factory=list)  # of that column
    sides: list[str] = field(default_factory=list)  # each group's label
    offers: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # like answers, where nothing is asked
    problem: str = ""
    answers: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    said: str = ""
    left_out: list[str] = field(default_factory=list)
    chart: str = ""
    command: str = ""
    link: str = ""
    orders: list[str] = field(default_factory=list)  # the actions that put it on the page
    steps: list[list[float | None]] = field(default_factory=list)


def preview(raw: bytes, name: str, query: str, choices: Choices, known: str) -> Preview:
    """`known` is typed in the dialog, since the totals may depend on it."""
    current = link.read(query).scenario
    family, key = current.family, current.family.data.known
    records, is_data = records_of(current, choices), not (choices.draws or choices.studies)
    only_totals = CLASS.is_open(current)  # The file is for a question's data boxes.
    can_split = bool(family.contrasts) and is_data and not only_totals and link.ROOM not in link.pairs(query)
    adds_group = can_split and not current.has_two_groups and choices.group not in ("", NO_COLUMN)
    # Each of two groups has its own known value, which is set on the page.
    key = None if adds_group or current.has_two_groups else key
    known_box = (
        (key.label, known or ("" if current.group.lacks(key) else key.write(current[key]))) if key and is_data else None
    )
    labels = ROLES[records] | ({"group": "Group"} if can_split else {})
    if choices.studies:
        labels = {role: label for role, label in labels.items() if role != "frequency"} | {"names": "Name"}
    shown = Preview(records, current.subject.quantity, known_box, labels, takes_studies=bool(family.priors.earlier))
    shown.only_totals = only_totals
    loading, doubts, before = Loading(), [], [add_group.order()] * adds_group
    try:
        if key and known_box and known:
            current = current.changed({key: key.read(as_meant(known, key, is_share=False))})
        elif key and known_box and key is family.data.known_mean and not known_box[1]:
            raise InputError("Give the known mean, about which the sum of squares is taken.")
        blank = (
            link.start(family.name).showing(**current.subject.values).changed({key: current.get(key)} if key else {})
        )
        current = _with_second_group(current) if adds_group else current
        found = loading.run(raw, current, choices)
        if isinstance(found, list):
            loaded = changes.with_shares(_with_second_group(blank), found)
            order = load_groups.order(link.write(loaded))
        elif isinstance(found, tuple):
            loaded = blank.changed({k.EARLIER: found})
            order = load_studies.order(loaded.keys[k.EARLIER.name].write(found))
        else:
            loaded = changes.with_loaded(blank, found)
            order = load.order(link.write(loaded))
        if current.has_two_groups and not isinstance(found, list):
            before.append(choosing(current.groups[loading.is_for_second]))
    except InputError as error:
        shown.problem = str(error)
        if isinstance(error, Question):
            shown.answers, doubts = error.answers, error.rows
    else:
        shown.said, shown.left_out, shown.link = capitalised(loading.said), loading.left_out, link.write(loaded)
        shown.orders = [*before, order]
        shown.command = _command(loading, current, name)
        if choices.draws:
            shown.chart = svg.draw(_fit_chart(loaded, loading.values), 740, 200)
        elif is_data and not current.has_two_groups and not only_totals:
            totals = ((rows, data.known_mean, family.data.totals_of(data)) for rows, data in loading.steps(loaded))
            steps = ((rows, result, size, mean, *measured) for rows, mean, (result, size, *measured) in totals)
            shown.steps = [[None if np.isnan(value) else value for value in step] for step in steps]
    shown.sheets, shown.sheet = loading.sheets, loading.sheet
    if table := loading.table:
        roles = {column.index: role for column, role in loading.roles.items()}
        shown.columns = [(name[:_LONGEST_CELL], roles.get(index, "")) for index, name in enumerate(table.names)]
        if any("totals" in answer for answer in shown.answers.values()):
            table, shown.rows_in_question = table.without(doubts, "in doubt"), True
        shown.rows, shown.ranges = _rows(table, doubts), table.ranges
    if read := loading.observations:
        shown.unit = read.unit
        shown.meanings = list(read.meanings.values()) if len(read.meanings) <= MOST_LISTED else []
    if current.has_two_groups:
        _show_groups(shown, loading, current)
    elif can_split and loading.table and len(loading.table.rows):
        shown.offers = {
            f"Compare as two groups, by {column.title}": {"group": loading.table.references([column])[0]}
            for column in grouping.offered(loading.table, records, loading.roles)[:_MOST_OFFERS]
        }
    return shown


def _with_second_group(scenario: Scenario) -> Scenario:
    add_group.run(state := State(scenario, Memory()), "")
    return state.scenario


def _show_groups(shown: Preview, loading: Loading, scenario: Scenario) -> None:
    shown.group_names = tuple(group.name for group in scenario.groups)
    if loading.labels:
        shown.sides = [label.text if label else "" for label in loading.sides]
        first = (label.text for label in loading.labels.found[:MOST_LISTED])
        shown.labels = list(dict.fromkeys([*first, *filter(None, shown.sides)]))
    else:
        shown.into = "ab"[loading.is_for_second]


def _rows(table: DataTable, doubts: list[int]) -> list[SheetRow]:
    """The head, the foot, and the first of the rows that are in doubt or left out."""
    filled = np.flatnonzero(table.grid.filled)
    header = [] if table.header is None else [table.header]
    marked = [*doubts[:10], *(place for rows in table.left_out.values() for place in rows[:4].tolist())]
    wanted = [*header, *table.rows[:_HEAD].tolist(), *table.rows[-_FOOT:].tolist(), *filled[-_FOOT:].tolist(), *marked]
    places = filled.tolist() if len(filled) <= _HEAD + _FOOT + 3 else sorted(list(dict.fromkeys(wanted))[:_MOST_ROWS])
    rows = []
    for place, earlier in zip(places, [-1, *places], strict=False):
        reason = next((reason for reason, out in table.left_out.items() if place in out), "")
        is_header = place in header
        in_doubt = place in doubts and not is_header
        remark = "" if is_header else "in doubt" if in_doubt else reason
        cells = [cell[:_LONGEST_CELL] for cell in table.grid.row(place)]
        follows_gap = bool(table.grid.filled[earlier + 1 : place].any())
        rows.append(SheetRow(place + 1, cells, remark, is_header, in_doubt, bool(table.kept[place]), follows_gap))
    return rows


def _command(loading: Loading, scenario: Scenario, name: str) -> str:
    assert loading.table
    choices = asdict(loading.table.choices)
    for role, chosen in choices.items():
        if chosen and (columns := loading.table.references(having(loading.roles, role))):
            choices[role] = columns if isinstance(chosen, tuple) else columns[0]
    choices["rows"] = choices["rows"] and loading.table.ranges
    return f'prior-explorer export "{link.write(scenario)}" {as_options({"format": "json", "data": name, **choices})}'


def _fit_chart(scenario: Scenario, draws: np.ndarray) -> Chart:
    group = scenario.group
    steady = Steady()
    x = value_axis(wording.axis_title(scenario), [group.prior], scenario.model.support, steady, zoomed=True)
    edges = np.linspace(x.low, x.high, int(np.clip(2 * len(draws) ** 0.4, 8, 60)))
    heights = np.histogram(draws, edges)[0] / len(draws) / (edges[1] - edges[0])
    lines, y = density_lines([Curve(group.prior, "prior", label="Fit")], x, steady, heights.max())
    marks: list[Mark] = [Bars(edges, heights, "likelihood"), *lines]
    return Chart(f"Histogram of the values, with the fit {group.prior}", x, y, marks)
