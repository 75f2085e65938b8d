"""The whole state of the page: validated, immutable, and the source of everything shown."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.base.keys import Choice, Key, Number
from explorer.base.nouns import plural
from explorer.base.row_keys import Limits, NumberRows
from explorer.families.family import Family
from explorer.families.form import Form
from explorer.families.notation import possible
from explorer.scenario import link_keys as k
from explorer.scenario.family_keys import keys_of
from explorer.scenario.group import Group
from explorer.scenario.methods import METHODS, Method
from explorer.scenario.sides import SECOND, exchanged, other_name
from explorer.scenario.statement import PriorStatement
from explorer.stats.conclusion import Conclusion
from explorer.stats.contrast import Contrast
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.model import AnyModel, Data
from explorer.stats.scales import Scale

T = TypeVar("T")
AS_THE_FIRST = ("future", "sigma")  # the second group's, until it is given its own


@dataclass(frozen=True)
class Scenario:
    """Made by `link`, which checks it. `values` holds what was given, and never an example."""

    family: Family
    form: Form
    values: Mapping[str, Any]
    b_form: Form | None = None  # that of the second group's prior, where there is one
    is_exchanged: bool = False  # so that the second group stands first

    @property
    def keys(self) -> dict[str, Key[Any]]:
        return keys_of(self.family, self.form, self.b_form)

    def __getitem__(self, key: Key[T]) -> T:
        if self.is_exchanged and key.name not in self.values and key.name in AS_THE_FIRST:
            return self.values.get(SECOND + key.name, key.default)
        return self.values.get(key.name, key.default)

    @property
    def groups(self) -> int:
        return 2 if self.b_form else 1

    @cached_property
    def b(self) -> "Scenario":
        """With the groups exchanged, so that all that is said of one group is of the other."""
        assert self.b_form
        return Scenario(self.family, self.b_form, exchanged(self.values), self.form, not self.is_exchanged)

    @property
    def both(self) -> tuple["Scenario", "Scenario"]:
        return self, self.b

    @property
    def chosen(self) -> "Scenario":
        """With the group whose prior the page shows first."""
        return self.b if self[k.GROUP] == "b" else self

    @property
    def group_name(self) -> str:
        name = self[k.GROUP_NAME] or "AB"[self.is_exchanged]
        is_taken = self.is_exchanged and name == self.values.get(SECOND + k.GROUP_NAME.name, "A")
        return f"{name} 2" if is_taken else name

    @property
    def group_names(self) -> tuple[str, str]:
        return self.group_name, self.b.group_name

    @property
    def contrast(self) -> Contrast:
        return next(each for each in self.family.contrasts if each.name == self[k.CONTRAST])

    def second_key(self, key: Number) -> Number:
        return self.number_key(replace(key, name=SECOND + key.name))

    def __contains__(self, key: Key[Any]) -> bool:
        return key.name in self.values

    def showing(self, **values: Any) -> "Scenario":
        """For drawing only: with values that are not checked, and are no part of the link."""
        return replace(self, values={**self.values, **values})

    def options(self, key: Choice) -> Mapping[str, str]:
        fitted = self.keys[key.name]
        assert isinstance(fitted, Choice)
        return fitted.options

    def number_key(self, key: Number) -> Number:
        fitted = self.keys[key.name]
        assert isinstance(fitted, Number)
        return fitted

    @property
    def model(self) -> AnyModel:
        return self.family.model

    @cached_property
    def statement(self) -> PriorStatement:
        values, weight = tuple(self[key] for key in self.form.keys), self[k.ROBUST]
        known = self.data.known if weight or self.form.takes_known else 0.0
        return PriorStatement(self.family.priors, self.form, values, self.limits, weight, known)

    @property
    def rests_on_studies(self) -> bool:
        """Whether the prior is the prediction from earlier studies."""
        earlier = self.family.priors.earlier
        return earlier is not None and self.form is earlier.form

    @property
    def limits(self) -> tuple[float, float]:
        """Of the truncation; infinite where there is none."""
        return Limits.ends(self[k.TRUNCATE])

    @property
    def stated_prior(self) -> Distribution:
        return self.statement.stated

    @property
    def prior(self) -> Distribution:
        return self.statement.prior

    @cached_property
    def data(self) -> Data:
        keys = self.family.data
        data = keys.data([self[key] for key in keys.totals], self[keys.known] if keys.known else 0.0)
        self.model.check(data)
        return data

    @property
    def lacking_data(self) -> list[Number]:
        """What must be given before the data can update anything."""
        spread = self.family.data.spread
        return [spread] if spread and self.data.size > 1 and spread not in self else []

    def check_data_are_whole(self) -> None:
        for key in self.lacking_data:
            raise InputError(f"With an unknown SD the data need “{key.label}” ({key.name}). Give it first.")

    @cached_property
    def supposed(self) -> tuple[float, str]:
        """The known value for a study that is still to come, and where it comes from if it was not given as that."""
        if not self.family.data.spread or k.SUPPOSE_SD in self:
            return self.values.get(k.SUPPOSE_SD.name, self.data.known), ""
        if self.data.known:
            return self.data.known, "as in your data"
        if self.design_prior.proper and 1e-15 < (sd := float(Joint(self.design_prior).sd.quantile(0.5))) < 1e15:
            return sd, "the design prior's median" if self[k.DESIGN] else "the prior's median"
        return math.nan, ""

    @cached_property
    def group(self) -> Group:
        return Group(self.model, self.prior, self.data)

    @property
    def observed(self) -> bool:
        return self.model.observed(self.data)

    @property
    def posterior(self) -> Distribution:
        return self.group.posterior

    @cached_property
    def pins(self) -> list[Distribution]:
        return [self._unpacked(k.PINS, packed) for packed in self[k.PINS]]

    @property
    def pin_names(self) -> list[str]:
        names = [*self[k.PIN_NAMES], *[""] * k.MOST_PINS][: len(self[k.PINS])]
        return [name or f"Pin {place}" for place, name in enumerate(names, 1)]

    @cached_property
    def compared(self) -> list[tuple[str, Distribution]]:
        """By name: the pins, and if it is asked for, the conjugate prior that is nearest just now."""
        found = list(zip(self.pin_names, self.pins, strict=True))
        if self[k.NEAREST] and not self.model.is_conjugate(self.stated_prior):
            with suppress(InputError):  # Explore gives the reason
                found.append((f"Nearest {self.model.kind.name.lower()}", self.model.nearest_conjugate(self.prior)))
        return found

    @cached_property
    def design_prior(self) -> Distribution:
        return self._unpacked(k.DESIGN, self[k.DESIGN]) if self[k.DESIGN] else self.prior

    @property
    def method(self) -> Method:
        return METHODS[self[k.METHOD]]

    @cached_property
    def experts(self) -> list[tuple[str, float, Distribution]]:
        """Each one's name, weight and distribution."""
        names = [*self[k.EXPERT_NAMES], *[""] * len(self[k.EXPERTS])]
        with _blaming(k.EXPERTS):
            parts = [(w, possible(part, self.model)) for w, part in self.family.priors.parts(self[k.EXPERTS])]
        experts = [(names[place] or f"Expert {place + 1}", *part) for place, part in enumerate(parts)]
        if experts and not (all(belief.proper for *_, belief in experts) and any(w for _, w, _ in experts)):
            raise InputError("experts must be proper distributions, and one must have a weight above 0.", "experts")
        return experts

    @cached_property
    def history(self) -> list[Data]:
        """The totals before each of the latest observations, oldest first."""
        earlier = [self.family.data.data(totals, self.data.known) for totals in self[k.HISTORY]]
        for data in earlier:
            with _blaming(k.HISTORY):
                self.model.check(data)
        return earlier

    @property
    def scale(self) -> Scale:
        return self.family.scale_named(self[k.SCALE])

    @property
    def asked_scale(self) -> Scale:
        return self.family.scale_named(self[k.ASK])

    @property
    def spoken_scale(self) -> Scale:
        """That of the chart, if people think in it."""
        return self.scale if self.scale.can_be_judged else self.family.natural_scale

    @property
    def tested(self) -> float:
        """The single value, which is given on the spoken scale, as one of the family's own parameter."""
        return self.spoken_scale.natural_point(self[k.NULL])

    @property
    def lacks_known(self) -> bool:
        """Whether what the prior is worth would rest on a known value that nobody gave."""
        keys = self.family.data
        return (
            keys.known is not None
            and keys.needs_known
            and keys.known not in (self.b if self.is_exchanged and keys.known not in self else self)
        )

    @property
    def asked_range(self) -> tuple[float, float] | None:
        """On the chosen scale."""
        given = self[k.RANGE] and k.RANGE_FROM in self and k.RANGE_TO in self
        return (self[k.RANGE_FROM], self[k.RANGE_TO]) if given else None

    def sureness(self, key: Number) -> float:
        return self[key] if key in self else self[k.SURE]

    @property
    def has_plan(self) -> bool:
        return k.THRESHOLD in self and k.FUTURE in self

    def natural(self, key: Number) -> float:
        """A value that was given on the asked scale, as one of the family's own parameter."""
        return self.asked_scale.natural_point(self[key])

    @property
    def conclusion(self) -> Conclusion:
        above = (self[k.DIRECTION] == "above") != self.asked_scale.falling
        return Conclusion(self.natural(k.THRESHOLD), above, self[k.CERTAINTY])

    def name_on(self, scale: Scale) -> str:
        """The user's own name goes with the scale that they are asked on."""
        if self[k.NAME] and scale is self.asked_scale:
            return self[k.NAME].removeprefix("the ").removeprefix("The ")  # sentences bring their own
        if scale.is_natural:
            return self.family.words.parameter
        return scale.label if scale.label.isupper() else scale.label.lower()

    @property
    def parameter_name(self) -> str:
        return self.name_on(self.family.natural_scale)

    @property
    def asked_name(self) -> str:
        return self.name_on(self.asked_scale)

    @property
    def results_name(self) -> str:
        return self.family.words.results_name(self[k.RESULTS])

    @property
    def sizes_name(self) -> str:
        return plural(self[k.SIZES] or self.family.words.sizes)

    def describe(self, data: Data) -> str:
        spread = f" and SD of {number(data.known, 6)}" if self.family.data.spread and data.size > 1 else ""
        return self.family.words.data(data, self[k.RESULTS], self.sizes_name, spread)

    def check(self) -> None:
        """Raise InputError, with the keys at fault, where values that are each allowed do not go together."""
        self._check_group()
        _ = self.pins
        if self.b_form:
            self._check_second_group()
        if k.NULL in self and math.isinf(self.tested):
            raise InputError(f"The {self.spoken_scale.label} scale cannot test that value.", k.NULL.name, k.SCALE.name)

    def _check_group(self) -> None:
        _ = self.data, self.prior, self.design_prior, self.experts, self.history  # each checks its keys
        if any(low >= high for low, high in self[k.BINS]):
            raise InputError("bins must run upwards.", k.BINS.name)
        for low, high in ((k.RANGE_FROM, k.RANGE_TO), (k.LOWEST, k.HIGHEST), (k.SD_LOW, k.SD_HIGH)):
            if self[low] >= self[high]:
                raise InputError(
                    f"{low.label} ({low.name}={number(self[low])}) must be below "
                    f"{high.label.lower()} ({high.name}={number(self[high])}).",
                    low.name,
                    high.name,
                )

    def _check_second_group(self) -> None:
        try:
            self.b._check_group()
        except InputError as error:
            raise InputError(f"Group {self.b.group_name}: {error}", *map(other_name, error.keys)) from None
        low, high = self.contrast.support
        if k.THRESHOLD in self and not low < self[k.THRESHOLD] < high:
            allowed = f"above {number(low)}" if high == math.inf else f"between {number(low)} and {number(high)}"
            message = f"The threshold is of the {self.contrast.label.lower()}, so it must be {allowed}."
            raise InputError(message, k.THRESHOLD.name)

    def _unpacked(self, key: Key[Any], packed: NumberRows | str) -> Distribution:
        with _blaming(key):
            return possible(self.family.priors.unpacked(packed), self.model)


@contextmanager
def _blaming(key: Key[Any]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{key.name}: {error}", key.name) from None
