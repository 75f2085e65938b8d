"""Explore's curves, each with its figures. A page keeps one for as long as what it rests on stays the same."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from explorer.charts.chart import SERIES, Stroke
from explorer.charts.density import Curve
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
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


class Pinned(NamedTuple):
    prior: Component
    posterior: Component


def prior_curve(prior: Distribution, display: Display) -> Component:
    return Component(prior, display, "prior", "solid", "Prior")


def likelihood_curve(likelihood: Distribution | None, display: Display) -> Component | None:
    return Component(likelihood, display, "likelihood", "broad", "Likelihood") if likelihood else None


def posterior_curve(posterior: Distribution, display: Display) -> Component:
    return Component(posterior, display, "posterior", "dashed", "Posterior")


def pinned_curves(scenario: Scenario, display: Display) -> list[Pinned]:
    return [
        Pinned(
            Component(pin, display, colour, "thin", f"Pin {place}"),
            Component(scenario.group.with_prior(pin).posterior, display, colour, "thin-dashed"),
        )
        for place, (pin, colour) in enumerate(zip(scenario.pins, SERIES, strict=False), 1)
    ]


@dataclass(frozen=True)
class Curves:
    prior: Component
    likelihood: Component | None
    posterior: Component
    pins: list[Pinned]

    @classmethod
    def of(cls, scenario: Scenario) -> Self:
        """All afresh."""
        group, display = scenario.group, Display.of(scenario)
        return cls(
            prior_curve(group.prior, display),
            likelihood_curve(group.likelihood(display.scale) if group.observed else None, display),
            posterior_curve(group.posterior, display),
            pinned_curves(scenario, display),
        )
