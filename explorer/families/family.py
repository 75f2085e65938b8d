"""What a conjugate pair declares, to get every control, view and export."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from propcache.api import cached_property

from explorer.base.formatting import capitalised, counted, number
from explorer.base.nouns import plural, singular
from explorer.families.data_keys import DataKeys
from explorer.families.priors import Priors
from explorer.stats.contrast import Contrast
from explorer.stats.model import AnyModel, Data
from explorer.stats.plans.design import Design
from explorer.stats.scales import Scale


@dataclass(frozen=True)
class Words:
    parameter: str
    symbol: str
    results: str  # plural, unless it is an amount
    sizes: str  # plural
    observation: str
    sample_size: str  # the definition of the prior's equivalent sample size
    likelihood: str  # for a methods section; {known} is the known value
    notes: tuple[str, ...]
    conflict_caveat: str = ""
    result_is_amount: bool = False  # "a total time of 3", and not "3 successes"; users then name its unit
    size_first: bool = False
    within: str = "in"  # between a result and the size of its study

    @property
    def results_label(self) -> str:
        return f"Unit of {self.results}" if self.result_is_amount else f"{capitalised(self.results)} are called"

    @property
    def sizes_label(self) -> str:
        return f"{capitalised(self.sizes)} are called"

    @property
    def a_result(self) -> str:
        return f"{'an' if self.results[0] in 'aeiou' else 'a'} {self.results}"

    def results_name(self, called: str) -> str:
        """`called` is the user's own word, if any. Beside an amount it is in brackets, where any word fits."""
        return self.results + self._aside(called) if self.result_is_amount else plural(called or self.results)

    def result(self, amount: str, called: str) -> str:
        if self.result_is_amount:
            return f"{self.a_result} of {amount}{self._aside(called)}"
        name = self.results_name(called)
        return f"{amount} {singular(name) if amount in ('1', 'at least 1', 'at most 1') else name}"

    def _aside(self, called: str) -> str:
        return "" if called.lower() in ("", self.results) else f" ({called})"

    def data(self, data: Data, called: str, sizes: str, spread: str = "") -> str:
        phrases = self.result(number(data.result, 6), called) + spread, counted(data.size, sizes)
        return " in ".join(reversed(phrases) if self.size_first else phrases)


@dataclass(frozen=True)
class Formulas:
    """LaTeX in which `$name` is shown once as its entry in `symbols` and once as its number.

    The names are the data keys, the prior's parameters, and those again with `new_` for the posterior.
    """

    symbols: Mapping[str, str]
    likelihood: str
    prior: str
    marginal: str
    product: str  # likelihood × prior, with the constants in front
    posterior: str
    updates: tuple[str, ...]
    meanings: tuple[str, ...]
    average: str
    information: str
    jeffreys: str
    derived: tuple[tuple[str, str, Callable[[Any], float]], ...] = ()  # further rows: name, meaning, value
    nuisance: str = ""  # the symbol of a second parameter


@dataclass(frozen=True)
class Code:
    """What exported code needs: the update, and the statement that `observed` has a `distribution` with `arguments`.

    The last two are expressions in Python's arithmetic, in which {x} is the parameter, a data key's name in braces is
    that value, and {log} is the logarithm. Stan rounds a ratio of whole numbers down, so write {n} / 2.0.
    """

    variable: str  # the parameter's name
    update: tuple[str, ...]  # the posterior's parameters, valid in Python and in R
    distribution: str  # one of those in exports/code/likelihood.py, which names its arguments
    observed: str
    arguments: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Family:
    name: str
    title: str
    model: AnyModel
    priors: Priors
    data: DataKeys
    scales: tuple[Scale, ...]  # the natural one first
    words: Words
    formulas: Formulas
    code: Code
    precision_model: AnyModel | None = None  # with one, the known SD can be sampled too
    contrasts: tuple[Contrast, ...] = ()  # with none, it has no second group
    design: type[Design] = Design
    twin: str = ""  # the app for the same data with the SD known, or unknown
    no_effect: float | None = None  # where the parameter is itself an effect
    siblings: tuple[str, ...] = ()  # the apps that share one entry in the header, which opens the first

    @property
    def natural_scale(self) -> Scale:
        return self.scales[0]

    @cached_property
    def judged_scales(self) -> tuple[Scale, ...]:
        """Those that people think in, unlike a logit."""
        return self.natural_scale, *self.priors.other_scales

    def scale_named(self, name: str) -> Scale:
        return next(scale for scale in self.scales if scale.name == name)
