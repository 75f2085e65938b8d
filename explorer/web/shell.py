"""The page around our own explorer: its head and header."""

from collections.abc import Sequence

from htmltools import Tag, TagChild
from shiny import ui

from explorer.exports import FORMATS
from explorer.web import assets
from explorer.web.page.templating import macro


def page_shell(*contents: TagChild, navigation: Sequence[TagChild]) -> Tag:
    # Shiny has already asked for bindings.js, and Firefox fails a second request.
    scripts = sorted({path.name for path in assets.WWW.glob("*.js")} - {"bindings.js"})
    header = ui.tags.header(
        ui.h1(ui.img(src=assets.address("icon.svg"), alt="", width=26, height=26), "Prior Explorer"),
        ui.tags.nav(ui.div(id="apps", data_slot=True), *navigation, aria_label="Apps"),
        ui.HTML(macro("shell", "tools")(FORMATS)),
    )
    return ui.tags.html(
        ui.tags.head(ui.HTML(macro("shell", "head")(assets.address, scripts))),
        ui.tags.body(ui.HTML(macro("shell", "notices")()), header, ui.tags.main(*contents)),
        lang="en",
    )
