"""What `import explorer` offers."""

from typing import TYPE_CHECKING, Any

from explorer import actions, link, views
from explorer import settings as s
from explorer.errors import InputError
from explorer.exports.tables import record
from explorer.families import FAMILIES
from explorer.formatting import exact, listed
from explorer.scenario import Scenario
from explorer.stats.mixture import Belief, parts_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def update(prior: Belief, **data: float) -> Belief:
    """The posterior. The data's names are a link's, and choose the model: `update(prior, successes=3, trials=5)`."""
    scenario = _scenario(prior, data)
    return scenario.family.posterior(prior, scenario.data)


def plot(prior: Belief | str, ax: "Axes | None" = None, **data: float) -> "Axes":
    """Draw the prior, and with data the likelihood and posterior; or, given a link, its view's first chart."""
    from explorer.charts.figure import draw

    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()
    scenario = link.parse(prior) if isinstance(prior, str) else _scenario(prior, data)
    draw(views.charts_of(scenario)[0], ax)
    return ax


def results(scenario_link: str) -> dict[str, Any]:
    """What `prior-explorer export LINK --format json` prints."""
    return record(link.parse(scenario_link))


def _scenario(prior: Belief, data: dict[str, float]) -> Scenario:
    suited = [family for family in FAMILIES.values() if type(parts_of(prior)[0][1]) is family.kind]
    for family in suited:
        names = {key.name for key in family.data_keys}
        if not data or {key.name for key in family.sufficient_keys} <= data.keys() <= names:
            texts = {name: exact(value) for name, value in data.items()} | {s.POSTERIOR.name: str(int(bool(data)))}
            return link.edit(actions.with_prior(link.start(family.name), prior), texts).strict()
    options = (
        listed((listed(key.name for key in family.sufficient_keys) for family in suited), "or") if suited else "none"
    )
    raise InputError(f"The data for {prior} are {options}.")
