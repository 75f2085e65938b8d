"""A file's bytes as rows of cells."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from explorer.datafiles import limits
from explorer.datafiles.cells import Cell, is_number, is_value
from explorer.datafiles.choices import Ambiguous, Choices
from explorer.errors import InputError
from explorer.formatting import quoted

Rows = Iterator[Sequence[Cell]]
SAMPLE_ROWS = 300

_ONE_COLUMN = "\x1f"  # a separator that never occurs
_SEPARATORS = ("\t", ";", "|", ",", _ONE_COLUMN)
_COMMENT = re.compile(r"^#(?! ?\w+[,;\t]\S)(?:[ #\t][^\r\n]*)?(?=\r|$)", re.MULTILINE)  # not a site called "# 1"
_COMMA_NUMBER = re.compile(r"\s*([-+−]?[0-9][0-9.]*)(?:,([0-9]+(?:[eE][-+]?[0-9]+)?))?\s*")
_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+[0-9]+:([A-Z]{1,3})([0-9]{1,9})"')
_PIECE = 1 << 20


@dataclass(frozen=True)
class Source:
    """A text file, or one sheet of a workbook. `rows` starts from the top each time."""

    name: str
    rows: Callable[[], Rows]
    separator: str = ""


def sources(raw: bytes, choices: Choices, *, fractions: bool) -> list[Source]:
    """`fractions` says whether the values wanted can be other than whole numbers."""
    if len(raw) > limits.MOST_BYTES:
        raise InputError(limits.TOO_LARGE)
    if raw.startswith(b"PK\x03\x04"):
        return _sheets(raw)
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old .xls workbook, or one with a password. Save it as .xlsx or CSV.")
    text = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if not text or text.isspace() or "\0" in text[:_PIECE]:
        raise InputError("The file is empty." if not raw.strip() else "The file is not CSV, TSV, text or XLSX.")
    if max(text.count("\n"), text.count("\r")) > limits.MOST_ROWS + 100:
        raise InputError(f"The file has more than the limit of {limits.MOST_ROWS:,} rows.")
    if "#" in text:
        text = _COMMENT.sub("", _without_warm_up(text))
    if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = _separator(text, choices, fractions)
    return [Source("", partial(_text_rows, text, separator), separator)]


def _without_warm_up(text: str) -> str:
    """Stan can save its warm-up between the header and this comment. Blank rows keep the numbering."""
    end = text.find("# Adaptation terminated")
    header = re.search(r"^lp__.*", text[: max(end, 0)], re.MULTILINE)
    return text[: header.end()] + "\n" * text.count("\n", header.end(), end) + text[end:] if header else text


def _lines(text: str) -> Iterator[str]:
    """A piece at a time, since StringIO takes four bytes for each character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or len(text)
        yield from io.StringIO(text[start:end], newline="")
        start = end


def _text_rows(text: str, separator: str) -> Rows:
    lines = map(str.strip, _lines(text)) if separator == " " else _lines(text)
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t", strict=False)


def _separator(text: str, choices: Choices, fractions: bool) -> str:
    """The one under which most of the text is values."""
    lines = [line for line in islice(_lines(text[: 4 * _PIECE]), 10 * SAMPLE_ROWS) if line.strip()][:SAMPLE_ROWS]
    sample = "".join(lines[: max(3, 100_000 * len(lines) // len("".join(lines) or " "))])
    if choices.decimal != "point" and _is_one_column_with_commas(lines, choices, fractions):
        return _ONE_COLUMN

    def score(separator: str) -> int:
        try:
            rows = list(_text_rows(sample, separator))
        except csv.Error:
            return -1
        if separator == " " and 2 * sum(len(row) > 1 for row in rows) <= len(rows):
            return -1  # a thousands separator, in one column
        return sum(sum(map(str.isalnum, cell)) for row in rows for cell in row if is_value(cell))

    best = max((separator for separator in _SEPARATORS if separator in sample + _ONE_COLUMN), key=score)
    # Spaces also split text such as "site 3" into what look like values, so they must do far better.
    return " " if " " in sample and score(" ") > 4 * score(best) else best


def _is_one_column_with_commas(lines: list[str], choices: Choices, fractions: bool) -> bool:
    """Lines such as 1,5 may be one number or two."""
    first = next((place for place, line in enumerate(lines) if _COMMA_NUMBER.fullmatch(line)), len(lines))
    body = [line for line in lines[first:] if "," in line]
    matches = [match for line in body if (match := _COMMA_NUMBER.fullmatch(line))]
    if not matches or len(matches) < 0.9 * len(body) or (first and "," in lines[first - 1]):
        return False
    counting = len(matches) > 2 and [match[1] for match in matches] == [str(n + 1) for n in range(len(matches))]
    some_whole = any("," not in line and is_number(line) for line in lines[first:])
    padded = any(re.match("0[0-9]", match[2]) for match in matches)
    if choices.decimal == "comma" or some_whole or padded or (first and not counting):
        return True
    if not fractions or any("." in match[1] for match in matches):
        return False
    raise Ambiguous(
        f"{quoted(body[0])} could be one number with a decimal comma, or two columns. Choose the decimal mark.",
        "decimal",
    )


def _sheets(raw: bytes) -> list[Source]:
    try:
        _check_unpacked_size(zipfile.ZipFile(io.BytesIO(raw)))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(raw))
    except (
        zipfile.BadZipFile,
        CalamineError,
        NotImplementedError,
        RuntimeError,
        EOFError,
        OSError,
        ValueError,
    ) as error:
        if isinstance(error, InputError):
            raise
        raise InputError("The file is not a workbook that can be read. Save it again as .xlsx or CSV.") from None

    def rows(name: str) -> Rows:
        try:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError:
            raise InputError(f"The sheet {quoted(name)} is damaged. Save the workbook again.") from None
        if sheet.start is None:
            return iter(())
        margin = [""] * sheet.start[1]  # so that columns keep the numbers they have in the spreadsheet
        return (margin + row for row in sheet.iter_rows()) if margin else iter(sheet.iter_rows())

    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [Source(name, partial(rows, name)) for name in names]


def _check_unpacked_size(archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > limits.MOST_UNPACKED_BYTES:
        raise InputError(
            f"The workbook unpacks to more than the limit of {limits.MOST_UNPACKED_BYTES // 10**6} MB. Save it as CSV."
        )
    for member in archive.namelist():
        if "worksheets/" in member and (found := _DIMENSION.search(archive.open(member).read(4000))):
            columns = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(found[1])))
            if columns * int(found[2]) > limits.MOST_SHEET_CELLS:
                raise InputError(
                    f"A sheet spans more than the limit of {limits.MOST_SHEET_CELLS:,} cells. Save it as CSV."
                )
