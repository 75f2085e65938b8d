"""A text file as a grid, with a separator between its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from bs4 import UnicodeDammit

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.datafiles import limits
from explorer.datafiles.cells import kind_of, unit_of
from explorer.datafiles.choices import Choices, Question
from explorer.datafiles.grid import Grid, Run, in_runs
from explorer.datafiles.programs import read_mark, read_presence

ONE_COLUMN, ALIGNED = "\x1f", "  "
COMMENT = re.compile(r"#(?! ?\w*[,;\t]\S)([ #\t].*)?\s*$")  # not a site called "# 1", or a column called "#"
_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "aligned": ALIGNED, "none": ONE_COLUMN}
_END = "\x1e"
_QUOTED = re.compile(r'(?<![^\s,;|])"([^"]|"")*"(?![^\s,;|])')
_COMMA_NUMBER = re.compile(r"[-+−]?[0-9][0-9.]*,[0-9]+(e[-+]?[0-9]+)?|[0-9]{1,3}(,[0-9]{3})+\.[0-9]+", re.IGNORECASE)
_UNCLOSED = "Row {} opens a quotation mark that it does not close"


def read_text(raw: bytes, choices: Choices, *, fractions: bool) -> Grid:
    """`fractions` says whether the values wanted can be other than whole numbers."""
    _check_is_text(raw)
    encoding = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252", "latin-1"]).original_encoding

    def lines() -> Iterator[str]:
        file = io.TextIOWrapper(io.BytesIO(raw), encoding, errors="replace")
        return chain([file.readline().removeprefix("\ufeff")], file)

    head = list(islice(lines(), 300))
    if not choices.separator and (known := read_mark(head, lines) or read_presence(head, lines)):
        return known
    sample = [line.rstrip("\n")[:5000] for line in islice(filter(_has_cells, lines()), 100)]
    declared = re.fullmatch(r'"?sep=(.)"?\s*', head[0])
    separator = (
        _SEPARATORS.get(choices.separator) or (declared and declared[1]) or _separator(sample, choices, fractions)
    )
    source: Iterable[str] = chain(["\n"], islice(lines(), 1, None)) if declared else lines()
    if separator == ALIGNED:
        source = (re.sub(r"\s{2,}", "\t", line.strip()) + "\n" for line in source)
    elif separator == " ":
        source = (line.strip() + "\n" for line in source)
    if b"#" in raw:  # a comment is one cell, whatever is in it
        source = ('"{}"'.format(line.strip().replace('"', "'")) if COMMENT.match(line) else line for line in source)
    return Grid(_runs(source, "\t" if separator == ALIGNED else separator), separator)


def _check_is_text(raw: bytes) -> None:
    if raw.startswith(b"%PDF"):
        raise InputError("This is a PDF. Copy its table and paste it, or save the table as CSV.")
    if b"\0" in raw[:4096] and not raw.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise InputError("The file is not CSV, text or a workbook.")
    step = limits.LONGEST_LINE
    if any(max(raw.find(end, start, start + step) for end in b"\n\r") < 0 for start in range(0, len(raw) - step, step)):
        raise InputError(f"The file has a line longer than the limit of {step:,} characters.")


def _has_cells(line: str) -> bool:
    return bool(line.strip()) and not COMMENT.match(line)


def _runs(lines: Iterable[str], separator: str) -> Iterator[Run]:
    """A stray quotation mark would swallow the rows after it, so a cell of several lines is looked at."""
    reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=separator != "\t")
    rows = lines_read = 0
    try:
        for run in in_runs(reader):
            if reader.line_num - lines_read != len(run):
                for place, row in enumerate(run):
                    if any(_swallows_rows(cell, separator, len(row)) for cell in row):
                        raise InputError(_UNCLOSED.format(rows + place + 1) + ".")
                    run[place] = [cell.replace("\n", " ") for cell in row]
            rows, lines_read = rows + len(run), reader.line_num
            if run[-1] != [_END] or (run := run[:-1]):
                yield run
    except csv.Error:
        raise InputError(_UNCLOSED.format(rows + 1) + ", or has a cell that is far too long.") from None


def _swallows_rows(cell: str, separator: str, width: int) -> bool:
    later = (line.split(separator) for line in cell.split("\n", 50)[1:50])
    looks_like_row = any(len(row) >= width and {"number", "flag"} & set(map(kind_of, row)) for row in later)
    return looks_like_row or (cell.endswith(_END) and cell != _END)


def _separator(lines: list[str], choices: Choices, fractions: bool) -> str:
    """The one that cuts the most lines into the same number of cells."""
    bare = _QUOTED.sub("x", "\n".join(lines)).split("\n")
    lower = slice(min(len(bare) // 2, 8), None)  # below any title

    def best(counts: dict[str, list[int]]) -> str:
        usual = {mark: each for mark, each in counts.items() if 2 * sum(map(bool, each[lower])) > len(each[lower])}
        return max(usual, key=lambda mark: max(Counter(filter(None, usual[mark])).values()), default="")

    counts = {mark: [line.count(mark) for line in bare] for mark in "\t;|"}
    if not best(counts) or any(re.search(r"\D,|,\D", line) for line in bare[lower]):  # or else they are decimal
        counts[","] = [line.count(",") for line in bare]
    found = best(counts)
    if found and (found != "," or not _commas_are_in_numbers(bare, choices, fractions)):
        return found
    spaces = best({gap: [len(re.findall(f"{gap}+", line.strip())) for line in bare] for gap in (" ", ALIGNED)})
    kinds = set(map(kind_of, lines[lower])) - {"gap"}
    is_even = len({len(line.split()) for line in bare}) == 1
    has_one_unit = kinds == {"measure"} and len(set(map(unit_of, lines[lower])) - {""}) == 1
    if not spaces or (has_one_unit and len(lines[-1].split()) < 3):
        return ONE_COLUMN
    if kinds == {"number"} and is_even:
        answers = {"One number": {"separator": "none"}, "Columns": {"separator": "space"}}
        raise Question(f"{quoted(lines[-1])} could be one number, or columns with spaces between.", answers)
    has_values = any(kind_of(word.strip('"')) != "text" for line in lines[lower] for word in line.split())
    return spaces if is_even or (has_values and not kinds <= {"number", "measure"}) else ONE_COLUMN


def _commas_are_in_numbers(lines: list[str], choices: Choices, fractions: bool) -> bool:
    """Lines such as 1,5 may be one number or two."""

    def only_in_numbers(line: str) -> bool:
        return all(_COMMA_NUMBER.fullmatch(word) for word in line.split() if "," in word)

    first = next((place for place, line in enumerate(lines) if "," in line and only_in_numbers(line)), len(lines))
    above, body = lines[:first], lines[first:]
    if not body or (above and "," in above[-1]) or sum(map(only_in_numbers, body)) < 0.8 * len(body):
        return False
    if above or any("," not in line or " " in line.strip() or re.search(",0[0-9]", line) for line in body):
        are_numbered = all(line.startswith(f"{place},") for place, line in enumerate(body, 1))
        return len(body) < 3 or not are_numbered
    if choices.decimal or not fractions or any("." in line for line in body):
        return choices.decimal == "comma"
    answers = {"One number": {"decimal": "comma"}, "Two columns": {"decimal": "point"}}
    raise Question(f"{quoted(body[0])} could be one number with a decimal comma, or two columns.", answers)
