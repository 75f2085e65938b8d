"""A scenario as reactive calcs, each invalidated only by a change in what it rests on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

from shiny import reactive

from explorer.scenario import link_keys as k
from explorer.scenario.analysis import Analysis
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.scales import Scale
from explorer.views import curves
from explorer.views.curves import Component, Curves, Display

T = TypeVar("T")


class _Part(Generic[T]):
    """Shiny passes on every invalidation, even to an equal value. This is set only when it differs."""

    def __init__(self, of: Callable[[Scenario], T]) -> None:
        self.value = reactive.Value[T](name="part")  # without a name, Shiny reads the call stack to find one
        self._of = of
        self._held: object = ...  # reading `value`, even in isolation, adds to its dependents until it next changes

    def follow(self, scenario: Scenario) -> None:
        if (part := self._of(scenario)) != self._held:
            self._held = part
            self.value.set(part)


@dataclass(frozen=True)
class _Compared:
    """Equal for as long as the priors that are compared are the same."""

    rests_on: tuple[object, ...]
    scenario: Scenario = field(compare=False)

    @classmethod
    def of(cls, scenario: Scenario) -> Self:
        nearest_to = scenario[k.NEAREST] and scenario.group.statement
        return cls((scenario.family, scenario[k.PINS], scenario[k.PIN_NAMES], nearest_to), scenario)


class ReactiveScenario:
    def __init__(self) -> None:
        self._parts: list[_Part[Any]] = []
        self.scenario = self.part(lambda scenario: scenario)
        statement = self.part(lambda scenario: scenario.groups[0].statement)
        observations = self.part(lambda scenario: (scenario.model, scenario.groups[0].data))
        display = self.part(Display.of)
        pins = self.part(_Compared.of)

        @reactive.calc
        def prior() -> Distribution:
            return statement().prior

        @reactive.calc
        def posterior() -> Distribution:
            model, data = observations()
            return Analysis(model, prior(), data).posterior

        def likelihood_on(scale: Scale | None) -> Distribution | None:
            model, data = observations()
            return Analysis(model, model.flat, data).likelihood(scale) if model.observed(data) else None

        @reactive.calc
        def likelihood() -> Distribution | None:
            return likelihood_on(None)

        @reactive.calc
        def prior_curve() -> Component:
            return curves.prior_curve(prior(), display())

        @reactive.calc
        def likelihood_curve() -> Component | None:
            scale = display().scale  # on which it must have area 1
            return curves.likelihood_curve(likelihood() if scale.is_natural else likelihood_on(scale), display())

        @reactive.calc
        def posterior_curve() -> Component:
            return curves.posterior_curve(posterior(), display())

        @reactive.calc
        def pinned_priors() -> list[Component]:
            return curves.pinned_priors(pins().scenario.group.compared, display())

        @reactive.calc
        def pinned_curves() -> list[tuple[Component, Component]]:
            if not (priors := pinned_priors()):
                return []  # and so the data do not wake it
            return list(zip(priors, curves.pinned_posteriors(priors, *observations(), display()), strict=True))

        self.prior, self.likelihood, self.posterior = prior, likelihood, posterior
        self._curves = prior_curve, likelihood_curve, posterior_curve, pinned_curves

    def curves(self) -> Curves:
        prior, likelihood, posterior, pinned = self._curves
        return Curves(prior(), likelihood(), posterior(), pinned())

    def part(self, of: Callable[[Scenario], T]) -> Callable[[], T]:
        """Ask for it before the first scenario is set."""
        self._parts.append(part := _Part(of))
        return part.value

    def set(self, scenario: Scenario) -> None:
        for part in self._parts:
            part.follow(scenario)
