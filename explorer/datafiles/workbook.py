"""A sheet of an XLSX, XLS or ODS workbook as a grid, with each cell written as a CSV file would have it."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum

from explorer.base.errors import InputError
from explorer.base.formatting import listed, quoted
from explorer.datafiles import limits
from explorer.datafiles.cells import tidy
from explorer.datafiles.choices import Choices, Question
from explorer.datafiles.grid import Grid, in_runs

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})([0-9]{1,9})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,9})"[^>]*>\s*<(?:\w+:)?(?:v|is|f)[ >]')
_LONG_DURATION = re.compile(r"PT([0-9]{1,6})H([0-9]{2})M([0-9]{2}(\.[0-9]+)?)S")  # past a day, ODS's stays as text
_PIECE = 1 << 22


class Workbook:
    def __init__(self, raw: bytes) -> None:
        with _readable():
            if raw.startswith(SIGNATURES[0]):
                _check_size(zipfile.ZipFile(io.BytesIO(raw)))
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        self.names = [sheet.name for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]

    def chosen(self, choices: Choices) -> str:
        """Unasked, only a sheet of one or two rows is passed over."""
        if choices.sheet:
            if named := [name for name in self.names if tidy(name) == tidy(choices.sheet)]:
                return named[0]
            sheets = listed(map(quoted, self.names[:12] or [""]))
            raise InputError(f"There is no sheet {quoted(choices.sheet)}. The sheets are {sheets}.")
        if len(self.names) == 1:
            return self.names[0]
        rows = {name: len(list(islice(filter(any, self._rows(name, "")), 3))) for name in self.names}
        found = [name for name in rows if rows[name] == 3] or [name for name in rows if rows[name]]
        if not found:
            raise InputError("The workbook is empty.")
        if len(found) > 1:
            answers = {name: {"sheet": name} for name in found}
            raise Question(f"The sheets {listed(map(quoted, found[:12]))} could each hold the data.", answers)
        return found[0]

    def grid(self, name: str, choices: Choices) -> Grid:
        return Grid(in_runs(self._rows(name, "," if choices.decimal == "comma" else ".")))

    def _rows(self, name: str, mark: str) -> Iterator[list[str]]:
        with _readable():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        margin = [""] * sheet.start[1] if sheet.start else []  # so that columns keep their numbers
        for row in sheet.iter_rows(preserve_errors=True) if sheet.start else ():
            yield margin + [_text(cell, mark) for cell in row]


@contextmanager
def _readable() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, CalamineError, RuntimeError, EOFError, OSError, ValueError):
        raise InputError("The file is not a workbook that can be read, or it has a password. Save it as CSV.") from None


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


def _check_size(archive: zipfile.ZipFile) -> None:
    """The library sets aside memory for every cell between a sheet's first value and its last."""
    if sum(member.file_size for member in archive.infolist()) > limits.MOST_UNPACKED_BYTES:
        megabytes = limits.MOST_UNPACKED_BYTES // 10**6
        raise InputError(f"The workbook unpacks to more than the limit of {megabytes} MB. Save it as CSV.")
    for name in archive.namelist():
        measure = _ods_span if name == "content.xml" else _xlsx_span if "worksheets/" in name else None
        if measure and measure(archive.open(name)) > limits.MOST_SHEET_CELLS:
            raise InputError(f"A sheet spans more than the limit of {limits.MOST_SHEET_CELLS:,} cells. Save it as CSV.")


def _xlsx_span(xml: IO[bytes]) -> int:
    """The size that it declares counts cells that are only formatted, so a large one is measured."""

    def span(cells: list[tuple[bytes, bytes]]) -> int:
        last = max((letters for letters, _ in cells), key=lambda letters: (len(letters), letters), default=b"")
        columns = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(last)))
        return columns * max((int(row) for _, row in cells), default=0)

    piece = xml.read(_PIECE)
    if 1 < (declared := span(_DIMENSION.findall(piece[:4000]))) <= limits.MOST_SHEET_CELLS:
        return declared
    farthest: list[tuple[bytes, bytes]] = []
    while piece:
        cells = _FILLED_CELL.findall(piece)
        farthest += [max(cells, key=lambda cell: (len(cell[0]), cell[0])), cells[-1]] if cells else []
        piece = (more := xml.read(_PIECE)) and piece[-200:] + more
    return span(farthest)


def _ods_span(xml: IO[bytes]) -> int:
    """Of the gaps, which it stores as repeats. Those after the last value of a row or a sheet cost nothing."""
    most = 0
    for table in xml.read().split(b"</table:table>"):
        used = b"".join(table.rpartition(b"office:value-type")[:2])
        rows = used.count(b"</table:table-row>") + sum(map(int, re.findall(rb'rows-repeated="([0-9]+)"', used)))
        gaps = re.findall(
            rb'-cell [^>]*columns-repeated="([0-9]+)"[^>]*/><table:table-cell [^>]*office:value-type', used
        )
        most = max(most, rows * max(map(int, gaps), default=1))
    return most
