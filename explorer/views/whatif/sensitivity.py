"""What Prior strength, Borrowing and the map share: a prior made weaker and stronger, and their controls."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import chance, number, percent
from explorer.base.keys import Number
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.examples import typical
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import hypothetical_data
from explorer.stats.conjugates import nearest_conjugate
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.numerics.arrays import Array
from explorer.stats.sensitivity import mixture_posteriors, posteriors
from explorer.stats.updating import has_closed_form
from explorer.views import panels
from explorer.views.controls import Controls
from explorer.views.groups import controls as group_controls
from explorer.views.sheet import Notes, Sheet
from explorer.views.view import ReportSection, View
from explorer.views.whatif import shared
from explorer.views.widgets import Widget

_STRONGEST = 1e40  # No prior that a link can state is worth more.


class Strengths:
    """The chosen group's stated prior made weaker and stronger, or else conjugate priors in its place."""

    def __init__(self, scenario: Scenario) -> None:
        group, model = scenario.group, scenario.model
        self._scenario, self.stated = scenario, group.stated_prior
        self.data = hypothetical_data(group)
        self.analysis = group.analysis.with_data(self.data)
        if model.has_nuisance and not self.analysis.posterior.proper:
            raise InputError(
                "With the SD unknown and no prior for it, the data need at least two different measurements."
            )
        self.can_vary = has_closed_form(self.stated, model) and not (self.stated.is_mixture and model.has_nuisance)
        self.is_own = self.can_vary and group.prior.proper  # The prior itself is then among those that are tried.
        if self.stated.proper:
            like = self.stated if self.can_vary else nearest_conjugate(model, self.stated)
            self.centre = model.centre(like)
            self.own = sum(weight * (self.analysis.sample_size(part) or 0) for weight, part in like.components)
        else:  # An improper prior has neither a centre nor a strength, so it borrows them from the data.
            self.centre = model.centre(typical(group))
            self.own = max(self.data.size, 1.0)

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The powers of ten that reach ten times past both the prior's strength and the size of the data."""
        weaker, stronger = sorted((self.own, self.data.size or 1))
        least, most = math.log10(weaker / 10), math.log10(min(stronger * 10, _STRONGEST))
        return 10.0 ** math.floor(least), 10.0 ** math.ceil(most)

    @property
    def round_values(self) -> list[float]:
        """About ten round strengths at most, across the limits."""
        least, most = (round(math.log10(limit)) for limit in self.limits)
        steps = (1, 3) if most - least < 5 else (1,)
        values = [float(f"{step}e{power}") for power in range(least, most + 1) for step in steps]
        every = 1 + len(values) // 11
        return [value for value in values[::every] if value < 2 * self.limits[1]]

    @property
    def worth(self) -> str:
        """The prior's own strength in words, which say where it is not the whole prior's sample size."""
        text = number(self.own, 3)
        if self.stated.is_mixture:
            text += " on average over its components"
        if self._scenario[k.ROBUST]:
            text += ", leaving aside the vague component"
        return text

    def posteriors(self, strengths: Array) -> Distribution:
        model, stated, robust = self._scenario.model, self.stated, self._scenario[k.ROBUST]
        if not (stated.is_mixture and self.is_own):
            return posteriors(model, self.data, self.centre, strengths, robust, stated)
        # All components strengthen together, so that the curve passes through the mixture itself.
        weights, means, sizes = self._components
        scaled = np.outer(strengths / self.own, sizes)
        return mixture_posteriors(model, self.data, weights, means, scaled, robust, stated)

    @cached_property
    def _components(self) -> Array:
        parts, model = self.stated.components, self._scenario.model
        return np.array([(weight, model.centre(part), self.analysis.sample_size(part)) for weight, part in parts]).T

    def stand_ins(self) -> str:
        """Return a further sentence for one group, if conjugate priors stand in for the stated one."""
        if self.can_vary:
            return ""
        conclusion, kind = self._scenario.conclusion, self._scenario.model.kind.name.lower()
        text = f" These are {kind} priors, since yours has no sample size to vary"
        if not self.analysis.posterior.proper:
            return f"{text}."
        after = float(conclusion.probability(self.analysis.posterior))
        is_settled = after in (0, 1) and float(conclusion.probability(self.analysis.prior)) == after
        return f"{text}; yours itself gives {percent(after) if is_settled else chance(after)}."


def notes(scenario: Scenario, varied: Sequence[Strengths], on_mixtures: str, *first: str) -> Notes:
    """Return the notes that define strength, with `on_mixtures` if a mixture is being varied."""
    items = [*first, f"Strength is the equivalent sample size: {scenario.family.words.sample_size}."]
    if not (scenario.subject.scale.is_natural or scenario.has_two_groups):
        quantity, parameter = scenario.subject.quantity, scenario.subject.parameter
        items.append(f"A prior's centre is the {quantity} that corresponds to its mean {parameter}.")
    if not all(each.can_vary for each in varied):
        items.append(
            "The nearest conjugate prior stands in for one that has no strength. It has the same mean and SD, or else "
            "quartiles, and rules nothing out."
        )
    if any(each.can_vary and each.stated.is_mixture for each in varied):
        items.append(on_mixtures)
    if any(group[k.ROBUST] for group in scenario.groups):
        items.append("As its strength varies, a prior keeps its vague component at the same weight.")
    return Notes("Notes", tuple(items))


MIXTURES_STRENGTHEN = (
    "A mixture's components keep their means and weights, and strengthen together. Its strength is the average of "
    "their sample sizes; the mixture as a whole is usually worth less."
)


def question(name: str, show: Callable[[Scenario, Steady], Sheet], *, own_question: bool = True) -> View:
    return shared.question(name, _controls, show, _needs, ReportSection(k.REPORT[name], own_question))


def _controls(controls: Controls) -> Iterator[Widget]:
    yield from shared.sections(controls, shared.data_or_supposed_study)
    if controls.scenario.has_two_groups:
        yield group_controls.data_section(controls)
    else:
        yield panels.data_section(controls, plain=True)
    yield panels.names_section(controls)


def _needs(scenario: Scenario) -> Sequence[Number]:
    return (k.THRESHOLD,) if scenario.group.observed else (k.SUPPOSE, k.FUTURE, k.THRESHOLD)
