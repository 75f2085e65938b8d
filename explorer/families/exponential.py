"""A rate of events: exponential waiting times, some perhaps censored, and a gamma prior."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
from scipy import special

from explorer.base.errors import InputError
from explorer.base.formatting import counted, number
from explorer.families.family import Code, Formulas, Preset, Words, amount_key, count_key
from explorer.families.gamma_prior import FLAT, GammaTotal, gamma_forms, gamma_formulas, shape_and_rate
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.model import Data
from explorer.stats.numerics.search import Real
from explorer.stats.scales import LOG, natural


class ExponentialFamily(GammaTotal):
    name = "exponential"
    title = "Exponential"
    example = Gamma(shape=6, rate=12)
    shape_per_observation = 1.0
    records = "waits"
    scales = (natural("Rate", FLAT), LOG)

    parameters = shape_and_rate(3, 6)
    stated_forms = gamma_forms(parameters)
    presets: ClassVar = {
        "uniform": Preset("Uniform", FLAT),
        "jeffreys": Preset("Jeffreys", Gamma(shape=0, rate=0)),
        "weak": Preset("Weakly informative", Gamma(shape=1.5, rate=3)),
        "strong": Preset("Strong", Gamma(shape=50, rate=100)),
    }
    result_key = amount_key("time", "Total time", follows_limit=5)
    size_key = count_key("events", "Events")

    words = Words(
        parameter="rate of events",
        symbol="λ",
        results="total time",
        sizes="events",
        observation="Waiting time",
        sample_size="the shape",
        likelihood="exponential, allowing for right-censoring",
        notes=(
            "The total time includes units that were still waiting when you stopped watching (censored).",
            "Events add to the shape, and time to the rate. The mean wait is 1 / λ.",
        ),
        conflict_caveat="That is for a study that ends at an event; for a fixed total time, use the Gamma app.",
    )
    formulas = Formulas(
        symbols={"shape": "a", "rate": "b", "events": "d", "time": "T"},
        likelihood=r"\lambda^{$events}e^{-$time\,\lambda}",
        updates=(r"$shape+$events", r"$rate+$time"),
        meanings=("Weight of events seen", "Weight of time waited"),
        average=r"\frac{$rate}{$rate+$time}\cdot\frac{$shape}{$rate}"
        r"+\frac{$time}{$rate+$time}\cdot\frac{$events}{$time}",
        information=r"\frac{$events}{\lambda^2}",
        jeffreys=r"\lambda^{-1}",
        derived=(),
        **gamma_formulas(r"\lambda", ""),
    )
    # As a function of the rate, the waiting times' likelihood is a Poisson count's.
    code = Code(
        variable="lam",
        update=("shape + events", "rate + time"),
        pymc='pm.Poisson("y", mu=lam * time, observed=events)',
        stan="events ~ poisson(lam * time);",
        jags="events ~ dpois(lam * time)",
    )

    def observed(self, data: Data) -> bool:
        return bool(data.result > 0)

    def log_likelihood(self, value: Real, data: Data) -> Real:
        return special.xlogy(data.size, value) - value * data.result

    def predictive_tail(self, prior: Gamma, data: Data, *, upper: bool) -> Real:
        # With no event yet, all that is known is that the first comes later.
        tail = super().predictive_tail(prior, replace(data, size=np.maximum(data.size, 1)), upper=upper)
        return tail if upper else np.where(data.size > 0, tail, 1.0)

    def draw(self, value: float, known: float, rng: np.random.Generator) -> float:
        return rng.exponential(1 / value)

    def describe_result(self, result: str, results: str) -> str:
        return f"a {results} of {result}"

    def describe(self, data: Data, results: str = "", sizes: str = "") -> str:
        time = self.describe_result(number(data.result, 6), results or self.words.results)
        return f"{counted(data.size, sizes or self.words.sizes)} in {time}"

    def check(self, data: Data) -> None:
        if data.size and not data.result:
            raise InputError("Events take time to happen: set the total time above 0.", "events", "time")
