"""How one group's parameter compares with another's."""

from dataclasses import dataclass

from explorer.api.distributions import Distribution, Moments, public
from explorer.api.given import edited, link_of_two, scenario_of_two
from explorer.base.errors import InputError
from explorer.scenario import comparison
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario


@dataclass(frozen=True, init=False)
class Comparison(Moments):
    """What `compare` returns: the distribution of a contrast between two independent beliefs."""

    first: Distribution
    second: Distribution
    contrast: str

    is_result_only = True

    def __init__(self, scenario: Scenario) -> None:
        for each in scenario.groups:
            if not each.posterior.proper:
                why = "its prior gives its data no chance" if each.prior.proper else f"{each.posterior} is improper"
                raise InputError(f"Group {each.name} cannot be compared: {why}.")
        beliefs = [each.posterior for each in scenario.groups]
        self._hold(scenario.contrast.of(*beliefs), [*map(public, beliefs), scenario.contrast.name])
        self._scenario: Scenario
        vars(self).update(_scenario=scenario)

    def __str__(self) -> str:
        return f"{self._scenario.contrast.label} of {self.first} and {self.second}"

    def probability(self, threshold: float | None = None, direction: str | None = None) -> float:
        """Of being strictly beyond the threshold. The defaults are the link's, or else above no effect."""
        given = {k.THRESHOLD.name: threshold, k.DIRECTION.name: direction}
        asked = edited(self._scenario, {name: value for name, value in given.items() if value is not None})
        found = comparison.probability(asked, "posterior")
        assert found is not None
        return found


def compare(first: Distribution | str, second: Distribution | None = None, contrast: str | None = None) -> Comparison:
    """The `"difference"`, `"ratio"` or `"odds"` ratio of the first to the second; or of a link's two posteriors."""
    if not isinstance(first, str):
        return Comparison(scenario_of_two(first, second, k.CONTRAST.default if contrast is None else contrast))
    if second is not None or contrast is not None:
        raise InputError("With a link, put the second group and the contrast in the link.")
    return Comparison(link_of_two(first))
