"""Explore's curves, each with its figures. A page keeps one for as long as what it rests on stays the same."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from propcache.api import cached_property

from explorer.charts.chart import SERIES, Stroke
from explorer.charts.density import Curve
from explorer.scenario import link_keys as k
from explorer.scenario.analysis import Analysis
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import AnyModel, Data
from explorer.stats.scales import Scale
from explorer.stats.summary import Summary, summarise


@dataclass(frozen=True)
class Display:
    scale: Scale
    mass: float
    interval: str

    @classmethod
    def of(cls, scenario: Scenario) -> Self:
        return cls(scenario.scale, scenario[k.MASS], scenario[k.INTERVAL])


class Component:
    """Its points and figures are worked out when first drawn, which may be in another thread."""

    def __init__(self, natural: Distribution, display: Display, colour: str, stroke: Stroke, label: str = "") -> None:
        self.natural, self._display = natural, display
        self.curve = Curve(display.scale.view(natural), colour, stroke, label)

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.curve.distribution, self._display.mass, self._display.interval)


def prior_curve(prior: Distribution, display: Display) -> Component:
    return Component(prior, display, "prior", "solid", "Prior")


def likelihood_curve(likelihood: Distribution | None, display: Display) -> Component | None:
    return Component(likelihood, display, "likelihood", "broad", "Likelihood") if likelihood else None


def posterior_curve(posterior: Distribution, display: Display) -> Component:
    return Component(posterior, display, "posterior", "dashed", "Posterior")


def pinned_priors(pins: Iterable[tuple[str, Distribution]], display: Display) -> list[Component]:
    coloured = zip(pins, (*SERIES, "ink"), strict=False)
    return [Component(pin, display, colour, "thin", name) for (name, pin), colour in coloured]


def pinned_posteriors(priors: Iterable[Component], model: AnyModel, data: Data, display: Display) -> list[Component]:
    return [
        Component(
            Analysis(model, prior.natural, data).posterior,
            display,
            prior.curve.colour,
            "thin-dashed",
            f"{prior.curve.label} posterior",
        )
        for prior in priors
    ]


class Contender(NamedTuple):
    name: str
    colour: str
    analysis: Analysis


@dataclass(frozen=True)
class Curves:
    prior: Component
    likelihood: Component | None
    posterior: Component
    pins: list[tuple[Component, Component]]  # each one's prior and posterior

    @classmethod
    def of(cls, scenario: Scenario, analysis: Analysis | None = None) -> Self:
        """All afresh; by default for the scenario's own prior and data."""
        analysis, display = analysis or scenario.group.analysis, Display.of(scenario)
        pins = pinned_priors(scenario.group.compared, display)
        return cls(
            prior_curve(analysis.prior, display),
            likelihood_curve(analysis.likelihood(display.scale) if analysis.observed else None, display),
            posterior_curve(analysis.posterior, display),
            list(zip(pins, pinned_posteriors(pins, analysis.model, analysis.data, display), strict=True)),
        )

    def shown(self, scenario: Scenario) -> dict[str, Component]:
        posterior = self.posterior if scenario[k.POSTERIOR] else None
        main = {"prior": self.prior, "likelihood": self.likelihood, "posterior": posterior}
        return {name: component for name, component in main.items() if component}

    def contenders(self, scenario: Scenario) -> list[Contender]:
        """The scenario's own prior, then the pins."""
        named = [("Yours", self.prior, self.posterior), *((pin.curve.label, pin, after) for pin, after in self.pins)]
        return [
            Contender(
                name, prior.curve.colour, Analysis(scenario.model, prior.natural, scenario.group.data, after.natural)
            )
            for name, prior, after in named
        ]
