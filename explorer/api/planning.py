"""A study of two groups, as the page plans it."""

from dataclasses import dataclass, field
from typing import Any

from explorer import views
from explorer.api.distributions import Distribution, integrable
from explorer.api.given import edited, link_of_two, scenario_of_two
from explorer.base.errors import InputError
from explorer.base.formatting import listed, quoted
from explorer.families import notation
from explorer.families.normal import NORMAL
from explorer.scenario import comparison, link, planning
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario

_DESIGNS = ("design", "b_design")
_OF_THE_RULE = ("threshold", "direction", "certainty")
_OF_THE_GROUPS = ("future", "truth", "sigma", "suppose_sd", "b_future", "b_truth", "b_sigma", "b_suppose_sd")
_OPTIONS = ("app", "contrast", "control", "allocation", *_OF_THE_RULE, *_OF_THE_GROUPS, *_DESIGNS)


@dataclass(frozen=True)
class Plan:
    """What `plan` returns: chances that the study convinces, with None for one that needs more than was given."""

    app: str
    sizes: tuple[float, float]
    assurance: float | None
    power: float | None
    false_positive_rate: float | None
    _scenario: Scenario = field(repr=False, compare=False)

    def smallest(self, *, assurance: float | None = None, power: float | None = None) -> tuple[float, float] | None:
        """The least sizes, in the planned proportion, that have this assurance or power. None if no study has."""
        if (assurance is None) == (power is None):
            raise InputError("Give either the assurance or the power that is wanted.", "assurance", "power")
        if power is not None and self.power is None:
            raise InputError("Power needs both groups' true values. Plan with truth and b_truth.", "truth", "b_truth")
        name, wanted = ("assurance", assurance) if power is None else ("power", power)
        threshold = comparison.rule(self._scenario).threshold
        asked = edited(self._scenario, {"view": "plan", "curve": name, name: wanted, "threshold": threshold})
        answers = views.answered(asked).answers
        # Priors that convince by themselves cannot fail in a tiny study, so the answer is then the size past the dip.
        size = "steady_size" if planning.Plan(asked).design.sure_already else "smallest_size"
        first, second = answers[size], answers[f"b_{size}"]
        return None if first is None or second is None else (float(first), float(second))


def plan(first: Distribution | str, second: Distribution | None = None, **study: Any) -> Plan:
    """From both groups' priors, and the study in a link's words: `plan(a, b, future=50)`. Or from a link."""
    if isinstance(first, str) and (second is not None or study):
        raise InputError("With a link, put the second group and the study in the link.")
    scenario = link_of_two(first) if isinstance(first, str) else _scenario_of(first, second, study)
    one, other = scenario.groups
    if k.FUTURE not in one:
        raise InputError("A plan needs future, the size of the first group.", k.FUTURE.name)
    if k.TRUTH in one and k.TRUTH not in other:
        raise InputError("Power needs both groups' true values, so give b_truth too.", "b_truth")
    if one.has_no_sigma or other.has_no_sigma:
        raise InputError("A plan for means needs sigma, the SD of one observation.", "sigma")
    found, sizes = planning.Plan(scenario), (float(one.planned_size), float(other.planned_size))
    return Plan(scenario.family.name, sizes, found.assurance, found.power, found.false_positive_rate, scenario)


def _scenario_of(first: Distribution, second: Distribution | None, study: dict[str, Any]) -> Scenario:
    for name in sorted(study.keys() - set(_OPTIONS)):
        raise InputError(
            f"{quoted(name)} is not part of a plan, which takes {listed(_OPTIONS)}. "
            "To carry on from data, give the posteriors as the priors."
        )
    given = {name: value for name, value in study.items() if value is not None}
    if "sigma" in given:
        given.setdefault("b_sigma", given["sigma"])
    if "suppose_sd" in given:
        given.setdefault("b_suppose_sd", given["suppose_sd"])
    # As the data's names do elsewhere, a known SD chooses the model.
    app = given.pop("app", NORMAL.name if "sigma" in given else None)
    scenario = scenario_of_two(first, second, given.pop("contrast", k.CONTRAST.default), app)
    designs = {
        name: scenario.family.priors.packed(notation.possible(integrable(given.pop(name)), scenario.model))
        for name in _DESIGNS
        if name in given
    }
    return edited(link.changed(scenario, designs), given)
