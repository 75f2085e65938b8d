"""The baseline: the same three curves and a table, with Shiny's stock slider and plot."""

import numpy as np
from matplotlib.figure import Figure
from scipy import stats
from shiny import App, Inputs, reactive, render, ui

page = ui.page_sidebar(
    ui.sidebar(ui.input_slider("mode", "Prior mode", 0, 1, 0.2, step=0.01), width=330),
    ui.output_plot("chart", height="400px"),
    ui.output_text("table"),
)


def server(input: Inputs) -> None:
    @reactive.calc
    def shapes() -> dict[str, tuple[float, float]]:
        alpha, beta = input.mode() * 6 + 1, (1 - input.mode()) * 6 + 1
        return {"red": (alpha, beta), "grey": (4, 3), "blue": (alpha + 3, beta + 2)}

    @render.plot
    def chart() -> Figure:
        figure, x = Figure(), np.linspace(0, 1, 300)
        axes = figure.subplots()
        for colour, (alpha, beta) in shapes().items():
            axes.plot(x, stats.beta.pdf(x, alpha, beta), color=colour)
        return figure

    @render.text
    def table() -> str:
        return str([stats.beta.ppf([0.025, 0.5, 0.975], *pair) for pair in shapes().values()])


app = App(page, server)
