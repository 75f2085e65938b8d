"""Controls as HTML. Equal widgets are rendered once."""

from functools import lru_cache

from markupsafe import Markup

from explorer.views.widgets import Pair, Section, SideBySide, Slider, Widget
from explorer.web.page.templating import macro

Fragments = dict[str, str]  # HTML, by the slot that it fills


def emit(widget: Widget, fragments: Fragments) -> str:
    """A section or slider becomes a fragment of its own, so that a drag resends only that."""
    if isinstance(widget, SideBySide):
        return f'<div class="row">{"".join(emit(child, fragments) for child in widget.children)}</div>'
    if isinstance(widget, Section):
        inside = "".join(emit(child, fragments) for child in widget.children)
        slot, html = f"section-{widget.name}", _section(widget.name, widget.title, widget.expanded, inside)
    elif isinstance(widget, Slider | Pair):
        slot, html = f"slot-{widget.name}", _html(widget)
    else:
        return _html(widget)
    fragments[slot] = html
    return f'<div id="{slot}" data-slot></div>'


@lru_cache(maxsize=4096, typed=True)
def _html(widget: Widget) -> str:
    return macro("widgets", type(widget).__name__.lower())(widget)


@lru_cache(maxsize=256)
def _section(name: str, title: str, expanded: bool | None, inside: str) -> str:
    return macro("widgets", "section")(name, title, expanded, Markup(inside))
