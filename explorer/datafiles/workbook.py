"""A sheet of an XLSX, XLS or ODS workbook as a grid, with each cell written as the spreadsheet shows it."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.datafiles import appearance, limits
from explorer.datafiles.appearance import UNSAVED_FORMULA, Appearance
from explorer.datafiles.cells import tidy
from explorer.datafiles.choices import Choices, Question, named_rows, some_of
from explorer.datafiles.grid import Grid, in_runs

_ZIP = b"PK\x03\x04"
SIGNATURES = (_ZIP, b"\xd0\xcf\x11\xe0")
_UNREADABLE = "The file is not an XLSX, XLS or ODS workbook that can be read, or it has a password. Save it as CSV."
_UNSAVED = "#FORMULA WITH NO SAVED VALUE"
_LONG_DURATION = re.compile(r"PT([0-9]{1,6})H([0-9]{2})M([0-9]{2}(\.[0-9]+)?)S")  # past a day, ODS's stays as text


class Workbook:
    """`names` are those of the visible sheets."""

    def __init__(self, raw: bytes, choices: Choices) -> None:
        self._choices = choices
        with _readable():
            self._appearances = dict(_appearances(raw))
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if not self._appearances:
            raise InputError(_UNREADABLE)
        self.names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def chosen_sheet(self) -> str:
        """Return the sheet that the user named, or the only visible one that is not empty. Otherwise ask."""
        if wanted := self._choices.sheet:
            if named := [name for name in self.names if tidy(name) == tidy(wanted)]:
                return named[0]
            sheets = some_of(list(map(quoted, self.names or [""])))
            raise InputError(f"There is no visible sheet {quoted(wanted)}. The visible sheets are {sheets}.")
        found = [name for name in self.names if len(self.names) == 1 or self._sheet(name).start]
        if not found:
            raise InputError("The workbook is empty.")
        if len(found) > 1:
            message = f"Which sheet holds the data? The workbook has {some_of(list(map(quoted, found)))}."
            raise Question(message, {name: {"sheet": name} for name in found})
        return found[0]

    def grid(self, name: str) -> Grid:
        shown = self._appearances[name]
        grid = Grid(in_runs(self._rows(self._sheet(name), shown)))
        grid.hidden_rows = [row for rows in shown.hidden_rows for row in range(grid.height)[rows.start : rows.stop]]
        grid.hidden_columns = set().union(*shown.hidden_columns)
        if rows := [row for row, kinds in shown.special_cells.items() if UNSAVED_FORMULA in kinds.values()]:
            grid.beyond = f"formulas with no saved value in {named_rows(rows)}"
        return grid

    def _sheet(self, name: str) -> CalamineSheet:
        with _readable():
            return self._book.get_sheet_by_name(name, load_merged_cells=False)

    def _rows(self, sheet: CalamineSheet, shown: Appearance) -> Iterator[list[str]]:
        mark = "," if self._choices.decimal == "comma" else "."
        if not sheet.start:
            return
        margin = [""] * sheet.start[1]  # so that columns keep their numbers
        for row, stored in enumerate(sheet.iter_rows(preserve_errors=True)):
            cells: list[Any] = [*margin, *stored]  # type: ignore[misc]
            for column, kind in shown.special_cells.get(row, {}).items():
                cells += [""] * (column + 1 - len(cells))
                if kind == UNSAVED_FORMULA:
                    cells[column] = _UNSAVED
                elif type(cells[column]) in (int, float):
                    cells[column] = _text(100.0 * cells[column], mark) + "%"
            yield [_text(cell, mark) for cell in cells]


def _appearances(raw: bytes) -> Iterator[tuple[str, Appearance]]:
    if not raw.startswith(_ZIP):
        return appearance.of_xls(raw)
    archive = zipfile.ZipFile(io.BytesIO(raw))
    if sum(member.file_size for member in archive.infolist()) > limits.MOST_UNPACKED_BYTES:
        megabytes = limits.MOST_UNPACKED_BYTES // 10**6
        raise InputError(f"The workbook unpacks to more than the limit of {megabytes} MB. Save it as CSV.")
    return appearance.of_ods(archive) if "content.xml" in archive.namelist() else appearance.of_xlsx(archive)


@contextmanager
def _readable() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception:  # Each library has its own errors for a damaged file.
        raise InputError(_UNREADABLE) from None


def _text(cell: Any, mark: str) -> str:
    match cell:
        case str() if parts := _LONG_DURATION.fullmatch(cell):
            return _text(datetime.timedelta(hours=int(parts[1]), minutes=int(parts[2]), seconds=float(parts[3])), mark)
        case str():
            return " ".join(cell.split())
        case float():
            return f"{cell:.15g}".replace(".", mark)  # the digits that a spreadsheet itself shows
        case bool():
            return str(cell).upper()
        case CellError():
            return cell.value
        case datetime.time():
            return _text(datetime.datetime.combine(datetime.date.min, cell) - datetime.datetime.min, mark)
        case datetime.timedelta():
            minutes, seconds = divmod(round(cell.total_seconds(), 3), 60)
            return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return str(cell)
