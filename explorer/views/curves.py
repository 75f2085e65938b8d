"""Explore's curves, each with its figures. A page keeps one for as long as what it rests on stays the same."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from propcache.api import cached_property

from explorer.charts.chart import SERIES, Stroke
from explorer.charts.density import Curve
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.analysis import Analysis
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.scales import Scale
from explorer.stats.summary import Summary, summarise
from explorer.views import wording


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

    @cached_property
    def cells(self) -> list[str]:
        """Its figures for a table, or else the reason why it has none."""
        if self.summary.proper:
            return wording.summary_cells(self.summary)
        if self.curve.colour == "likelihood":
            return ["The likelihood has no finite area on this scale"]
        return [wording.flaw(self.natural)]


class Contender(NamedTuple):
    """One of the priors on the chart, which is the scenario's own or a pin."""

    name: str
    colour: str
    analysis: Analysis
    prior: Component
    posterior: Component


@dataclass(frozen=True)
class Curves:
    own: Contender
    likelihood: Component | None
    pins: list[Contender]

    @classmethod
    def of(cls, scenario: Scenario, analysis: Analysis, steady: Steady) -> Self:
        """Return the curves, taking from `steady` each one whose prior, data and display are as they were."""
        group, display = scenario.group, Display.of(scenario)
        of_data = analysis.model, analysis.data, display
        of_pins = analysis.model, group[k.PINS], group[k.PIN_NAMES], group[k.NEAREST] and group.statement, display

        def likelihood() -> Component | None:
            if not analysis.observed:
                return None
            return Component(analysis.likelihood(display.scale), display, "likelihood", "broad", "Likelihood")

        def pinned_priors() -> list[Component]:
            coloured = zip(group.compared, (*SERIES, "ink"), strict=False)
            return [Component(pin, display, colour, "thin", name) for (name, pin), colour in coloured]

        def pinned(prior: Component) -> Contender:
            name, colour, updated = prior.curve.label, prior.curve.colour, analysis.with_prior(prior.natural)
            posterior = Component(updated.posterior, display, colour, "thin-dashed", f"{name} posterior")
            return Contender(name, colour, updated, prior, posterior)

        prior = steady.kept(
            "prior", (analysis.prior, display), lambda: Component(analysis.prior, display, "prior", "solid", "Prior")
        )
        posterior = steady.kept(
            "posterior",
            (analysis, display),
            lambda: Component(analysis.posterior, display, "posterior", "dashed", "Posterior"),
        )
        pins = steady.kept("pinned priors", of_pins, pinned_priors)
        return cls(
            Contender("Yours", "prior", analysis, prior, posterior),
            steady.kept("likelihood", of_data, likelihood),
            steady.kept("pins", (of_pins, of_data), lambda: [*map(pinned, pins)]),
        )

    def shown(self, scenario: Scenario) -> dict[str, Component]:
        posterior = self.own.posterior if scenario[k.POSTERIOR] else None
        main = {"prior": self.own.prior, "likelihood": self.likelihood, "posterior": posterior}
        return {name: component for name, component in main.items() if component}
