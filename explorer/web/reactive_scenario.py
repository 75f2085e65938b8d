"""A scenario as reactive calcs, each invalidated only by a change in what it rests on."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from shiny import reactive

from explorer.scenario.analysis import Analysis
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution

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


class ReactiveScenario:
    """The readings are of the first group."""

    def __init__(self) -> None:
        self._parts: list[_Part[Any]] = []
        self.scenario = self._part(lambda scenario: scenario)
        self.lacks_data = self._part(lambda scenario: bool(scenario.groups[0].lacking_data))
        statement = self._part(lambda scenario: scenario.groups[0].statement)
        observations = self._part(lambda scenario: (scenario.model, scenario.groups[0].data))

        @reactive.calc
        def prior() -> Distribution:
            return statement().prior

        @reactive.calc
        def likelihood() -> Distribution | None:
            model, data = observations()
            return model.scaled_likelihood(data) if model.observed(data) else None

        @reactive.calc
        def analysis() -> Analysis:
            """It holds the posterior."""
            model, data = observations()
            return Analysis(model, statement().prior, data)

        self.prior, self.likelihood, self.analysis = prior, likelihood, analysis

    def _part(self, of: Callable[[Scenario], T]) -> Callable[[], T]:
        self._parts.append(part := _Part(of))
        return part.value

    def set(self, scenario: Scenario) -> None:
        for part in self._parts:
            part.follow(scenario)
