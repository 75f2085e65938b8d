"""Updating, plotting, and the results of a link."""

from typing import TYPE_CHECKING, Any

from explorer import views
from explorer.api.arguments import finite
from explorer.api.distributions import Distribution, belief_of, public
from explorer.base.errors import InputError
from explorer.base.formatting import exact, listed, quoted
from explorer.exports.tables import record
from explorer.families import FAMILIES
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def update(prior: Distribution, **data: float) -> Distribution:
    """The posterior. The data's names are a link's, and choose the model: `update(prior, successes=3, trials=5)`."""
    scenario = _scenario(prior, data)
    return public(scenario.group.with_prior(prior.belief).posterior)


def plot(prior: Distribution | str, ax: "Axes | None" = None, **data: float) -> "Axes":
    """Draw the prior, and with data the likelihood and posterior; or, given a link, its view's first chart."""
    from matplotlib.axes import Axes

    from explorer.charts.figure import draw

    if isinstance(prior, str) and data:
        raise InputError(f"With a link, put {listed(data)} in the link.")
    scenario = link.parse(prior) if isinstance(prior, str) else _scenario(prior, data)
    examples = views.view_of(scenario).examples(scenario)
    chart = views.charts_of(link.changed(scenario, examples))[0]
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()
    if not isinstance(ax, Axes):
        raise InputError(f"ax must be a matplotlib Axes, not {quoted(repr(ax))}.", "ax")
    draw(chart, ax)
    if examples:
        ax.set_title(f"An example, with {link.query({name: exact(value) for name, value in examples.items()})}")
    return ax


def results(scenario_link: str) -> dict[str, Any]:
    """What `prior-explorer export LINK --format json` prints."""
    if not isinstance(scenario_link, str):
        raise InputError(f"A link is text, not {quoted(repr(scenario_link))}.")
    return record(link.parse(scenario_link))


def _scenario(given: Distribution, data: dict[str, float]) -> Scenario:
    prior = belief_of(given)
    suited = [family for family in FAMILIES.values() if family.model.is_conjugate(prior.components[0][1])]
    for family in suited:
        names = {key.name for key in family.data.stated}
        if not data or {key.name for key in family.data.sufficient} <= data.keys() <= names:
            texts = {name: exact(finite(name, value)) for name, value in data.items()}
            texts[k.POSTERIOR.name] = str(int(bool(data)))
            return link.edit(changes.with_prior(link.start(family.name), prior), texts).strict()
    options = listed((listed(key.name for key in family.data.sufficient) for family in suited), "or")
    raise InputError(f"The data for {prior} are {options}.")
