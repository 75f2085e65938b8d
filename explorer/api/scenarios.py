"""Plotting, and the results of a link."""

from typing import TYPE_CHECKING, Any

from explorer import views
from explorer.api.distributions import Distribution
from explorer.api.given import scenario_of
from explorer.base.errors import InputError
from explorer.base.formatting import exact, listed, quoted
from explorer.exports.tables import record
from explorer.scenario import link
from explorer.scenario import link_keys as k

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot(prior: Distribution | str, ax: "Axes | None" = None, **data: float) -> "Axes":
    """Draw the prior, and with data the likelihood and posterior; or, given a link, its view's first chart."""
    from matplotlib.axes import Axes

    from explorer.charts.figure import draw
    from explorer.charts.fonts import warn_of

    if isinstance(prior, str) and data:
        raise InputError(f"With a link, put {listed(data)} in the link.")
    scenario = link.parse(prior) if isinstance(prior, str) else scenario_of(prior, data)
    examples = views.view_of(scenario).examples(scenario)
    chart = views.charts_of(views.with_examples(scenario, examples))[0]
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()
    if not isinstance(ax, Axes):
        raise InputError(f"ax must be a matplotlib Axes, not {quoted(repr(ax))}.", "ax")
    warn_of(draw(chart, ax))
    if isinstance(prior, Distribution) and k.NAME in scenario:
        ax.set_xlabel(scenario[k.NAME])  # without the app's symbol
    if examples:
        ax.set_title(f"An example, with {link.query({name: exact(value) for name, value in examples.items()})}")
    return ax


def results(scenario_link: str) -> dict[str, Any]:
    """What `prior-explorer export LINK --format json` prints."""
    if not isinstance(scenario_link, str):
        raise InputError(f"A link is text, not {quoted(repr(scenario_link))}.")
    return record(link.parse(scenario_link))
