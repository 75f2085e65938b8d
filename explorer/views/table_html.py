"""A table as HTML, for the page and the report. It is built on every frame, so not through a template."""

import re
from functools import lru_cache
from html import escape

from explorer.views.sheet import Table

_SMALL_NUMBER = re.compile(r"−?[0-9.]+e-[0-9]+")
_WIDE = 5  # columns, from which a phone shows each row as a card with its own labels


def table_html(table: Table) -> str:
    headings = _headings(tuple(table.headings))
    is_wide = len(table.headings) >= _WIDE and not table.of_curves
    labels = tuple(table.headings) if is_wide else ("",) * len(table.headings)
    rows = "".join(_row(tuple(row.cells), row.colour, labels) for row in table.rows)
    caption = escape(table.caption)
    look = "table curves" if table.of_curves else "table wide" if is_wide else "table"
    opening = "<caption>" if table.caption_shown else '<caption class="unshown">'
    return (
        f'<div class="{look}" role="region" tabindex="0" aria-label="{caption}"><table>{opening}{caption}</caption>'
        f"<thead><tr>{headings}</tr></thead><tbody>{rows}</tbody></table></div>"
    )


@lru_cache(maxsize=64)
def _headings(headings: tuple[str, ...]) -> str:
    return "".join(f'<th scope="col">{escape(heading)}</th>' for heading in headings)


@lru_cache(maxsize=256)
def _row(texts: tuple[str, ...], colour: str, headings: tuple[str, ...]) -> str:
    (name, *cells), (first, *labels) = map(escape, texts), headings
    openings = [f'<td data-label="{escape(label)}">' if label else "<td>" for label in labels[: len(cells)]]
    if spare := len(labels) - len(cells):
        openings[-1] = f'<td class="remark" colspan="{spare + 1}">'
    inside = "".join(f"{opening}{_unbroken(cell)}</td>" for opening, cell in zip(openings, cells, strict=True))
    label = f' data-label="{escape(first)}"' if first and name[:1].isdigit() and " " not in name else ""
    return f'<tr><th scope="row" class="{colour}"{label}>{name}</th>{inside}</tr>'


def _unbroken(cell: str) -> str:
    """A line may break at a hyphen, even that of an exponent."""
    return _SMALL_NUMBER.sub(r'<span class="number">\g<0></span>', cell) if "e-" in cell else cell
