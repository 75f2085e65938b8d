"""A table as HTML, for the page and the report. It is built on every frame, so not through a template."""

from functools import lru_cache
from html import escape

from explorer.views.sheet import Table


def table_html(table: Table) -> str:
    headings = _headings(tuple(table.headings))
    rows = "".join(_row(tuple(row.cells), row.colour, len(table.headings)) for row in table.rows)
    caption = escape(table.caption)
    look = "table curves" if table.of_curves else "table"
    opening = "<caption>" if table.caption_shown else '<caption class="unshown">'
    return (
        f'<div class="{look}" role="region" tabindex="0" aria-label="{caption}"><table>{opening}{caption}</caption>'
        f"<thead><tr>{headings}</tr></thead><tbody>{rows}</tbody></table></div>"
    )


@lru_cache(maxsize=64)
def _headings(headings: tuple[str, ...]) -> str:
    return "".join(f'<th scope="col">{escape(heading)}</th>' for heading in headings)


@lru_cache(maxsize=256)
def _row(texts: tuple[str, ...], colour: str, width: int) -> str:
    name, *cells = map(escape, texts)
    spare = width - len(texts)
    last = f'<td class="remark" colspan="{spare + 1}">' if spare else "<td>"
    middle = "".join(f"<td>{cell}</td>" for cell in cells[:-1])
    return f'<tr><th scope="row" class="{colour}">{name}</th>{middle}{last}{cells[-1]}</td></tr>'
