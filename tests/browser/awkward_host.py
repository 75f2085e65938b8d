"""A host page with loud styles, clashing ids, and explorers that are hidden at first or come and go."""

from shiny import App, render, ui

from explorer.web import explorer_server, explorer_ui

LOUD = """
body { letter-spacing: 4px; text-transform: uppercase; font-style: italic; --colour: lime; }
button, h2, th, p, svg text { color: lime !important; fill: lime !important; }
.row, .panel, #chart, #controls { display: none !important; }
"""

page = ui.page_fluid(
    ui.tags.style(LOUD),
    ui.div("The host's own", id="sentence", class_="hint"),
    ui.input_numeric("alpha", "Opening alpha", 2),
    ui.navset_tab(
        ui.nav_panel("First", ui.card(ui.output_ui("made"), full_screen=True)),
        ui.nav_panel("Second", explorer_ui("hidden", "app=gamma&view=plan&future=20&threshold=2")),
    ),
    ui.output_text("read"),
)


def server(input, output, session):
    session.allow_reconnect("force")
    rendered, hidden = explorer_server("rendered"), explorer_server("hidden")

    @render.ui
    def made():
        return explorer_ui("rendered", f"alpha={input.alpha()}&beta=3")

    @render.text
    def read():
        return f"{rendered.prior()} and {hidden.prior()}"


app = App(page, server)
