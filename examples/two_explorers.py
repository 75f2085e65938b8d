"""Two explorers in your own page: shiny run examples/two_explorers.py"""

from shiny import App, Inputs, Outputs, Session, render, ui

from explorer.web import explorer_server, explorer_ui

page = ui.page_fluid(
    ui.h2("Will we find the frog?"),
    ui.input_slider("ponds", "Ponds to visit", 1, 100, 20),
    ui.output_text("expected"),
    ui.layout_columns(
        explorer_ui("occupancy", "app=beta&alpha=4&beta=4&name=chance that a pond has frogs"),
        explorer_ui("detection", "app=beta&alpha=2&beta=3&successes=3&trials=5&posterior=1&name=chance of seeing them"),
        class_="mt-3",
    ),
)


def server(input: Inputs, output: Outputs, session: Session) -> None:
    occupancy, detection = explorer_server("occupancy"), explorer_server("detection")

    @render.text
    def expected() -> str:
        share = occupancy.posterior().mean * detection.posterior().mean
        return f"Expect to see frogs at {input.ponds() * share:.1f} of {input.ponds()} ponds."


app = App(page, server)
