"""One group: its name, its prior with the origin of that, its data, its draft in Elicit, and its planned size."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from propcache.api import cached_property

from explorer.base.errors import InputError, blaming
from explorer.base.formatting import listed, rounded
from explorer.base.keys import Key, Number
from explorer.base.row_keys import Limits, NumberRows
from explorer.families.family import Family
from explorer.families.form import Form
from explorer.families.notation import possible
from explorer.families.priors import Priors
from explorer.scenario import link_keys as k
from explorer.scenario.analysis import Analysis
from explorer.scenario.family_keys import KNOWN, OF_A_GROUP, PRIOR
from explorer.scenario.given import Given, T, Values, among, apart_from, merged, names
from explorer.scenario.judgements import Judgements, check_order
from explorer.scenario.origin import Origin
from explorer.scenario.panel import Panel
from explorer.scenario.statement import PriorStatement
from explorer.scenario.subject import Subject
from explorer.stats.conjugates import nearest_conjugate
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import Data
from explorer.stats.plans.design import whole_sizes

OPENING_PRIOR = "prior"  # its name among the defaults that a link can rely on
_JUDGEMENTS = names(*k.OF_JUDGEMENTS)
_PANEL = names(*k.OF_A_PANEL)
_STUDIES = tuple(key.name for key in k.EARLIER_KEYS)


class Share(NamedTuple):
    """What a file holds for one of two groups."""

    name: str  # empty if the group keeps its own
    data: Data


@dataclass(frozen=True)
class Group(Given):
    """The values are those of the keys in `family_keys.OF_A_GROUP`."""

    subject: Subject
    form: Form  # in which its prior is stated
    values: Values = field(default_factory=dict)
    origin: Origin | None = None
    # The defaults with a unit that its link relied on. Any other such value is asked for until it is given.
    assumed: frozenset[str] = frozenset()
    # These three are only the second group's.
    first: "Group | None" = field(default=None, compare=False)
    follows: bool = False  # Its prior is the first's, until it is given its own.
    allocation: float | None = field(default=None, compare=False)  # as in `Scenario`, if the ratio was typed

    def __getitem__(self, key: Key[T]) -> T:
        assert key.name in OF_A_GROUP, f"{key.name} belongs to the scenario"
        return self.values.get(key.name, key.default)

    def with_values(self, changes: Values, form: Form | None = None) -> "Group":
        """Return the group with these changes, unchecked. With a `form`, they state its prior afresh."""
        values, own_names = self.values, names(*self.form.keys)
        if form not in (None, self.form) or not changes.keys().isdisjoint(_STUDIES):
            values = {**self.unedited_studies, **values}  # From now on they are Elicit's own, so they are not lost.
        values = merged(apart_from(values, own_names) if form else values, changes)

        def is_changed(prior_names: frozenset[str]) -> bool:
            return bool(form) or among(values, prior_names) != among(self.values, prior_names)

        origin = None if self.origin and is_changed(own_names | names(k.TRUNCATE)) else self.origin
        follows = self.follows and not is_changed(PRIOR)
        assumed = self.assumed.difference(changes, own_names if form else ())
        return Group(self.subject, form or self.form, values, origin, assumed, self.first, follows, self.allocation)

    def beside(self, first: "Group", allocation: float | None) -> "Group":
        """Return this group as the second, with whatever it takes from the first."""
        if self.first is first and self.allocation == allocation:
            return self
        # A link that gives the first group's known SD cannot leave the second's to the default.
        second = replace(self, first=first, allocation=allocation, assumed=self.assumed - (first.values.keys() & KNOWN))
        if not self.follows:
            return second
        values = apart_from(self.values, PRIOR) | among(first.values, PRIOR)
        assumed = (second.assumed - PRIOR) | (first.assumed & PRIOR)
        return replace(second, form=first.form, values=values, origin=None, assumed=assumed)

    @cached_property
    def family(self) -> Family:
        return self.subject.family

    @cached_property
    def place(self) -> int:
        """0 for the first group, and 1 for the second."""
        return 1 if self.first else 0

    @property
    def name(self) -> str:
        name = self[k.GROUP_NAME] or "AB"[self.place]
        return f"{name} 2" if self.first and name == self.first.name else name

    def lacks(self, key: Key[Any]) -> bool:
        """As `Scenario.lacks`, for one of the group's own keys."""
        return key not in self and key.name not in self.assumed

    def natural(self, key: Number) -> float:
        """Return a value that was given on the asked scale as one of the family's own parameter."""
        return self.subject.scale.natural_point(self[key])

    # The prior.

    @cached_property
    def priors(self) -> Priors:
        """The ways of stating a prior on the scale that this one is stated for."""
        return self.family.priors.having(self.form)

    @cached_property
    def statement(self) -> PriorStatement:
        if self.first and self.follows:
            return self.first.statement
        values = tuple(self[key] for key in self.form.keys)
        sigma = self.sigma if self[k.ROBUST] or self.form.takes_sigma else 0.0
        return PriorStatement(self.priors, self.form, values, Limits.ends(self[k.TRUNCATE]), self[k.ROBUST], sigma)

    @cached_property
    def prior(self) -> Distribution:
        return self.statement.prior

    @cached_property
    def stated_prior(self) -> Distribution:
        """The prior without its vague component."""
        return self.statement.stated

    @cached_property
    def has_opening_prior(self) -> bool:
        """Whether its prior is still the one that the app opens with, which nobody has chosen."""
        return self.form is self.priors.offered_forms[0] and PRIOR.isdisjoint(self.values)

    @cached_property
    def prior_defaults(self) -> frozenset[str]:
        """The names of the defaults in its prior that must not pass for the user's own values.

        A probability's prior has no unit, so it is the user's as soon as one of its values is.
        """
        if self.has_opening_prior:
            return frozenset({OPENING_PRIOR})
        if self.form.is_fixed or self.form not in self.priors.offered_forms:
            return frozenset()
        is_begun = any(key in self for key in self.form.keys)
        if is_begun and self.family.model.support == (0, 1):
            return frozenset()
        return names(*self.form.keys).difference(self.values)

    @property
    def lacks_prior(self) -> bool:
        """Whether its prior has a default on which no link has relied, so that results with it are not exported."""
        return not self.prior_defaults <= self.assumed

    @property
    def has_example_prior(self) -> bool:
        """Whether nobody has chosen its prior, or only a part of it has been given."""
        return self.has_opening_prior or self.lacks_prior

    @cached_property
    def rests_on_studies(self) -> bool:
        """Whether the prior is the prediction from earlier studies."""
        earlier = self.family.priors.earlier
        return earlier is not None and self.form is earlier.form

    @cached_property
    def pins(self) -> list[Distribution]:
        return [self._unpacked(k.PINS, packed) for packed in self[k.PINS]]

    @property
    def pin_names(self) -> list[str]:
        given = dict(enumerate(self[k.PIN_NAMES]))
        return [given.get(place) or f"Pin {place + 1}" for place in range(len(self.pins))]

    @cached_property
    def compared(self) -> list[tuple[str, Distribution]]:
        """The pins by name, and if it is asked for, the conjugate prior that is nearest just now."""
        found, model = list(zip(self.pin_names, self.pins, strict=True)), self.family.model
        if self[k.NEAREST] and not model.is_conjugate(self.stated_prior):
            with suppress(InputError):  # Explore gives the reason.
                found.append((f"Nearest {model.kind.name.lower()}", nearest_conjugate(model, self.prior)))
        return found

    # The data.

    @cached_property
    def entered(self) -> Data:
        """What is in the boxes, which may not be enough for an update yet."""
        return self.family.data.entered(self.values)

    @cached_property
    def lacking_data(self) -> list[Key[Any]]:
        """What must still be given before the data can update anything."""
        return self.family.data.lacking(self.values, self.assumed)

    @cached_property
    def doubt(self) -> str:
        """A question about the data, which keeps them out of use until it is settled."""
        return self.family.data.doubt(self.values)

    @cached_property
    def data(self) -> Data:
        """Until the data are whole, there are none."""
        return self.without_totals if self.lacking_data or self.doubt else self.entered

    @property
    def without_totals(self) -> Data:
        return Data(0, 0, known_sd=self.entered.known_sd, known_mean=self.entered.known_mean)

    @cached_property
    def observed(self) -> bool:
        return self.family.model.observed(self.data)

    @cached_property
    def described(self) -> str:
        """The data in words."""
        return self.subject.describe(self.data, self.values)

    @property
    def has_no_sigma(self) -> bool:
        """Whether the model has a known SD, and nobody gave it."""
        key = self.family.data.known_sd
        return key is not None and key not in self

    @property
    def lacks_known_sd(self) -> bool:
        """Whether its data would need a known SD, and nobody gave it."""
        return self.has_no_sigma and self.family.data.needs_known_sd

    @property
    def sigma(self) -> float:
        """The known SD, or 0 where there is none to use."""
        key = self.family.data.known_sd
        return self[key] if key and not self.lacks(key) else 0.0

    @cached_property
    def history(self) -> list[Data]:
        """The totals before each of the latest observations, oldest first."""
        known = self.entered.known_sd or self.entered.known_mean
        return [self.family.data.data(totals, known) for totals in self[k.HISTORY]]

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis(self.family.model, self.prior, self.data)

    @property
    def posterior(self) -> Distribution:
        return self.analysis.posterior

    # What is in Elicit's boxes, which is not yet the prior.

    @cached_property
    def draft(self) -> Judgements:
        return Judgements(self.family, among({**self.values, **self.subject.values}, _JUDGEMENTS))

    @property
    def unedited_studies(self) -> Values:
        """Elicit shows the studies of the prior itself, until they are edited there."""
        if k.EARLIER in self or not self.rests_on_studies:
            return {}
        return {name: self[key] for name, key in zip(_STUDIES, self.form.keys, strict=True) if key in self}

    @cached_property
    def panel(self) -> Panel:
        return Panel(self.family, among(self.values, _PANEL))

    @property
    def being_edited(self) -> str:
        """The member of the panel whose judgements are in the boxes, if any."""
        return self[k.EDITING] if k.EDITING in self and self.panel.has(self[k.EDITING]) else ""

    # The study that is planned.

    @property
    def planned_size(self) -> float:
        """The second group's follows the first's until it is given its own. It is NaN if there is none."""
        if not self.first or k.FUTURE in self:
            return self[k.FUTURE]
        return self.size_at(self.first.planned_size * (self.allocation or 1))

    def size_at(self, share: float) -> float:
        """Return the possible size nearest to the group's share of a study."""
        return float(whole_sizes(share)) if self.family.data.has_whole_sizes else rounded(share, 12)

    @cached_property
    def design_prior(self) -> Distribution:
        return self._unpacked(k.DESIGN, self[k.DESIGN]) if k.DESIGN in self else self.prior

    def check_data_are_whole(self) -> None:
        if lacking := self.lacking_data:
            whose = f" for {self.name}" if self.first else ""
            wanted = listed(f"“{key.label}” ({key.name})" for key in lacking)
            raise InputError(f"The data{whose} need {wanted}.")
        if self.doubt:
            raise InputError(self.doubt)

    def check(self) -> None:
        """Raise InputError, with the keys at fault, where values that are each allowed do not go together."""
        model, sigma = self.family.model, self.family.data.known_sd
        self.family.data.check(self.values)
        model.check(self.entered)
        if sigma and self.family.data.needs_known_sd and self.form.takes_sigma and not self.statement.sigma:
            raise InputError("A prior from earlier studies needs the known SD of one measurement.", sigma.name)
        _ = self.prior, self.design_prior, self.panel.experts, self.pins  # Each checks its own keys.
        for data in self.history:
            with blaming(k.HISTORY.name):
                model.check(data)
        self.draft.check()
        check_order(self, k.RANGE_FROM, k.RANGE_TO)

    def _unpacked(self, key: Key[Any], packed: NumberRows | str) -> Distribution:
        with blaming(key.name):
            return possible(self.family.priors.unpacked(packed), self.family.model)
