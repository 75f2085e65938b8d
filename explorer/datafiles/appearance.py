"""How a workbook's sheets are shown, beyond the stored values that the workbook library gives."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import xlrd

from explorer.base.errors import InputError
from explorer.datafiles import limits

PERCENTAGE, UNSAVED_FORMULA = "percentage", "unsaved formula"
_BUILT_IN_PERCENTS = {"9", "10"}  # number formats, by their IDs in the XLSX standard
_LITERAL = re.compile(r'"[^"]*"|\\.')  # A percent sign inside one of these is only a suffix.
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class Appearance:
    """Rows and columns are counted from 0."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    special_cells: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))  # by row and column
    width: int = 0

    def note(self, rows: range, columns: range, kind: str) -> None:
        """Take in cells that are filled. The library will set aside memory for every cell up to the last of them."""
        self.width = max(self.width, columns.stop)
        if rows.stop * self.width > limits.MOST_SHEET_CELLS:
            raise InputError(f"A sheet spans more than the limit of {limits.MOST_SHEET_CELLS:,} cells. Save it as CSV.")
        for row in rows if kind else ():
            self.special_cells[row] |= dict.fromkeys(columns, kind)


def of_xls(raw: bytes) -> Iterator[tuple[str, Appearance]]:
    book = xlrd.open_workbook(file_contents=raw, formatting_info=True, logfile=io.StringIO())
    styles = {style.xf_index for style in book.xf_list if _is_percent(book.format_map[style.format_key].format_str)}
    for sheet in book.sheets():
        found = Appearance([_only(row) for row, shown in sheet.rowinfo_map.items() if shown.hidden])
        found.hidden_columns = [_only(column) for column, shown in sheet.colinfo_map.items() if shown.hidden]
        for row, cells in enumerate(sheet.get_rows()):
            found.special_cells[row] = {place: PERCENTAGE for place, x in enumerate(cells) if x.xf_index in styles}
        yield sheet.name, found


def of_xlsx(archive: zipfile.ZipFile) -> Iterator[tuple[str, Appearance]]:
    def part(name: str) -> Element:
        return ElementTree.fromstring(archive.read(name) if name in archive.namelist() else "<none/>")

    styles = part("xl/styles.xml")
    custom = {each.get("numFmtId") for each in styles.iterfind("*/{*}numFmt") if _is_percent(each.get("formatCode"))}
    formats = [style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/*")]
    percents = {str(style) for style, format in enumerate(formats) if format in _BUILT_IN_PERCENTS | custom}
    targets = {each.get("Id"): each.attrib["Target"] for each in part("xl/_rels/workbook.xml.rels")}
    for sheet in part("xl/workbook.xml").iterfind("*/{*}sheet"):
        [target] = (targets[value] for name, value in sheet.items() if name.endswith("}id"))
        yield sheet.attrib["name"], _xlsx_sheet(archive.open("xl/" + target.removeprefix("/xl/")), percents)


def _xlsx_sheet(xml: IO[bytes], percents: set[str]) -> Appearance:
    found = Appearance()
    rows = range(0)
    for name, element in _elements(xml, "col", "row"):
        is_hidden = element.get("hidden") in ("1", "true")
        if name == "col":
            found.hidden_columns += [range(int(element.attrib["min"]) - 1, int(element.attrib["max"]))] * is_hidden
            continue
        rows = _only(int(element.get("r", rows.stop + 1)) - 1)
        found.hidden_rows += [rows] * is_hidden
        filled = [(place, cell) for place, cell in enumerate(element, 1) if len(cell)]
        for place, cell in filled:
            kind = PERCENTAGE if cell.get("s") in percents else ""
            if cell[0].tag.endswith("}f") and not cell.findtext("{*}v") and cell.get("t") != "str":
                kind = UNSAVED_FORMULA
            if kind or place == filled[-1][0]:
                letters = reversed(cell.get("r", "").rstrip("0123456789"))
                number = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters))
                found.note(rows, _only((number or place) - 1), kind)
    return found


def of_ods(archive: zipfile.ZipFile) -> Iterator[tuple[str, Appearance]]:
    found = Appearance()
    rows = columns = range(0)
    for name, element in _elements(archive.open("content.xml"), "table", "table-column", "table-row"):
        is_hidden = element.get(_TABLE + "visibility", "visible") != "visible"
        if name == "table":
            yield element.get(_TABLE + "name", ""), found
            found = Appearance()
            rows = columns = range(0)
        elif name == "table-column":
            columns = _next_span(columns, element, "columns")
            found.hidden_columns += [columns] * is_hidden
        else:
            rows = _next_span(rows, element, "rows")
            found.hidden_rows += [rows] * is_hidden
            cells = range(0)
            for cell in element:
                cells = _next_span(cells, cell, "columns")
                if value_type := cell.get(_VALUE_TYPE):
                    found.note(rows, cells, PERCENTAGE if value_type == "percentage" else "")
                elif cell.get(_TABLE + "formula") and not len(cell):
                    found.note(rows, cells, UNSAVED_FORMULA)


def _next_span(before: range, element: Element, what: str) -> range:
    """Return the rows or the columns that an ODS element stands for, since it can repeat."""
    return range(before.stop, before.stop + int(element.get(f"{_TABLE}number-{what}-repeated", 1)))


def _only(place: int) -> range:
    return range(place, place + 1)


def _is_percent(number_format: str | None) -> bool:
    return "%" in _LITERAL.sub("", number_format or "")


def _elements(xml: IO[bytes], *names: str) -> Iterator[tuple[str, Element]]:
    """Yield the elements with these names, and free each once it has been used."""
    for _, element in ElementTree.iterparse(xml):
        if (name := element.tag.rpartition("}")[2]) in names:
            yield name, element
            element.clear()
