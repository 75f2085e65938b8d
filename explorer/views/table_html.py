"""A table as HTML, for the page and the report. It is built on every frame, so not through a template."""

from html import escape

from explorer.views.sheet import Row, Table


def table_html(table: Table) -> str:
    headings = "".join(f'<th scope="col">{escape(heading)}</th>' for heading in table.headings)
    rows = "".join(_row(row, len(table.headings)) for row in table.rows)
    caption = escape(table.caption)
    return (
        f'<div class="table" role="region" tabindex="0" aria-label="{caption}"><table><caption>{caption}</caption>'
        f"<thead><tr>{headings}</tr></thead><tbody>{rows}</tbody></table></div>"
    )


def _row(row: Row, width: int) -> str:
    name, *cells = map(escape, row.cells)
    spare = width - len(row.cells)
    last = f'<td class="remark" colspan="{spare + 1}">' if spare else "<td>"
    middle = "".join(f"<td>{cell}</td>" for cell in cells[:-1])
    return f'<tr><th scope="row" class="{row.colour}">{name}</th>{middle}{last}{cells[-1]}</td></tr>'
