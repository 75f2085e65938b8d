"""The whole state of the page: validated, immutable, and the source of everything shown."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.base.keys import Choice, Key, Number
from explorer.families.family import Family
from explorer.families.form import Form
from explorer.families.priors import Priors
from explorer.scenario import link_keys as k
from explorer.scenario.family_keys import OF_A_GROUP, keys_of
from explorer.scenario.given import Given, Values, among, apart_from, merged, names
from explorer.scenario.group import Group
from explorer.scenario.subject import Subject
from explorer.stats.conclusion import Conclusion
from explorer.stats.contrast import Contrast
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import AnyModel
from explorer.stats.rescaling import stated_on
from explorer.stats.scales import LOG_RATIO, Scale

_OF_THE_SUBJECT = names(*k.OF_THE_SUBJECT)
_OF_A_STUDY = names(k.FUTURE, k.SUPPOSE)


class SecondGroupError(InputError):
    """The keys at fault are the second group's."""


@dataclass(frozen=True)
class Scenario(Given):
    """One or two groups, with the question that is put to them and the way in which they are displayed.

    It holds what was given, and never an example. A key that each group has for itself is read from, and changed in,
    the chosen group. So whatever is written for one group serves for either of two.
    """

    subject: Subject
    groups: tuple[Group, ...]
    settings: Values  # of the question and the display

    __hash__ = object.__hash__  # This lets a cache know the same scenario again, though not an equal one.

    @classmethod
    def of(cls, subject: Subject, groups: Iterable[Group], settings: Values) -> "Scenario":
        """Put the parts together, so that each group has this subject and the second knows the first."""
        first, *second = (group if group.subject is subject else replace(group, subject=subject) for group in groups)
        shares = settings.get(k.ALLOCATION.name)
        allocation = shares[1] / shares[0] if shares else None
        return cls(subject, (first, *(group.beside(first, allocation) for group in second)), settings)

    @classmethod
    def blank(cls, family: Family, *forms: Form) -> "Scenario":
        """Return a scenario with a group for each form, or else with one group and the app's opening prior."""
        subject = Subject(family, {})
        return cls.of(subject, (Group(subject, form) for form in forms or family.priors.offered_forms[:1]), {})

    # Reading it.

    @cached_property
    def values(self) -> Values:  # type: ignore[override]
        return {**self.settings, **self.subject.values, **self.group.unedited_studies, **self.group.values}

    @cached_property
    def group(self) -> Group:
        """The only group, or the one of two that is chosen."""
        return self.groups[-1 if self.settings.get(k.GROUP.name) == "b" else 0]

    @cached_property
    def has_two_groups(self) -> bool:
        return len(self.groups) == 2

    @cached_property
    def family(self) -> Family:
        return self.subject.family

    @cached_property
    def model(self) -> AnyModel:
        return self.family.model

    @cached_property
    def keys(self) -> dict[str, Key[Any]]:
        """Every key by name, with the limits and options that it has here."""
        return keys_of(self.family, self.group.form, self.has_two_groups)

    def lacks(self, key: Key[Any]) -> bool:
        """Say whether a key whose default has a unit has been neither given nor left to that default by the link."""
        return key not in self and key.name not in self.group.assumed

    def options(self, key: Choice) -> Mapping[str, str]:
        fitted = self.keys[key.name]
        assert isinstance(fitted, Choice)
        return fitted.options

    def number_key(self, key: Number) -> Number:
        fitted = self.keys[key.name]
        assert isinstance(fitted, Number)
        return fitted

    # The question and the display.

    @property
    def contrast(self) -> Contrast:
        return next(each for each in self.family.contrasts if each.name == self[k.CONTRAST])

    @property
    def control(self) -> Group:
        """The group that the other is compared with."""
        return self.groups[0 if self[k.CONTROL] == "a" else -1]

    @property
    def allocation(self) -> float:
        """The second group's size for each one of the first's: as typed, or else as planned, or else 1."""
        first, last = self.groups[0], self.groups[-1]
        ratio = last.allocation or last.planned_size / first.planned_size
        return 1.0 if math.isnan(ratio) else ratio

    @property
    def groups_with_data(self) -> list[Group]:
        return [group for group in self.groups if group.observed]

    @property
    def is_carrying_on(self) -> bool:
        """Whether a study that is still to come adds to data that were entered."""
        return self[k.START] == "carry" and bool(self.groups_with_data)

    @property
    def conclusion(self) -> Conclusion:
        """Of one group, about the family's own parameter."""
        scale = self.subject.scale
        above = (self[k.DIRECTION] == "above") != scale.falling
        return Conclusion(scale.natural_point(self[k.THRESHOLD]), above, self[k.CERTAINTY])

    @cached_property
    def scale(self) -> Scale:
        """That of the chart."""
        return self.family.scale_named(self[k.SCALE])

    @cached_property
    def axis_scale(self) -> Scale:
        """The scale on which distances along the chart's axis are even. A ratio is read off a log axis."""
        return LOG_RATIO if self.model.is_ratio else self.scale

    @cached_property
    def spoken_scale(self) -> Scale:
        """That of the chart, if people think in it."""
        return self.scale if self.scale in self.family.judged_scales else self.family.natural_scale

    @property
    def chosen_priors(self) -> Priors:
        """The ways of stating a prior on the scale that the user thinks in, whichever key shows what that is."""
        if k.ASK in self:
            return self.family.priors.on(self.subject.scale)
        return self.group.priors if self.spoken_scale.is_natural else self.family.priors.on(self.spoken_scale)

    def as_stated(self, prior: Distribution) -> tuple[Scale, Distribution]:
        """Return a prior on the scale that the user thinks in, or else on the first on which it has a name."""
        for scale in (self.chosen_priors.stated_for, self.group.priors.stated_for):
            if scale and (stated := stated_on(scale, prior)):
                return scale, stated
        return self.family.natural_scale, prior

    @property
    def tested(self) -> float:
        """The single value, which is given on the spoken scale, as one of the family's own parameter."""
        return self.spoken_scale.natural_point(self[k.NULL])

    @cached_property
    def asked_range(self) -> tuple[float, float] | None:
        """On the chart's scale."""
        given = self[k.RANGE] and k.RANGE_FROM in self and k.RANGE_TO in self
        return (self[k.RANGE_FROM], self[k.RANGE_TO]) if given else None

    def defaults_needed(self, group: Group) -> set[str]:
        """Name what the group has not been given, and whose default has a unit and would enter the figures."""
        keys, is_sampled = self.family.data, self[k.VIEW] in k.SAMPLER_VIEW
        has_study = k.WIDTH in self or any(not _OF_A_STUDY.isdisjoint(each.values) for each in self.groups)
        needed: list[Key[Any] | None] = [*keys.needed(group.entered.size)]
        if has_study or group.form.takes_sigma:
            needed.append(keys.known_sd)
        if group.history or not math.isnan(group.entered.measured_mean):
            needed.append(keys.known_mean)
        if is_sampled and group.entered.size and self.family.precision_model:
            needed += k.PRECISION_PRIOR
        without_default = (key for key in keys.with_units if key.optional)
        found = set(names(*needed) - names(*without_default) - group.values.keys() - self.settings.keys())
        if not group.has_opening_prior or has_study or is_sampled or k.THRESHOLD in self:
            found |= group.prior_defaults
        return found

    # Changing it.

    def changed(self, changes: Mapping[Key[Any], Any], form: Form | None = None) -> "Scenario":
        """Return it with computed values, which are held to the same limits as typed ones. None takes a value out.

        With a `form`, the changes state the prior afresh.
        """
        keys = keys_of(self.family, form or self.group.form, self.has_two_groups)
        values = dict.fromkeys(key.name for key in changes)
        for key, value in changes.items():
            if value is not None and (text := keys[key.name].write(value)):
                values[key.name] = keys[key.name].read(text)
        return self.with_values(values, form).checked()

    def without(self, dropped: Iterable[str]) -> "Scenario":
        return self.with_values(dict.fromkeys(dropped)).checked()

    def showing(self, **values: Any) -> "Scenario":
        """For drawing only: with values that are not checked, and are no part of the link."""
        return self.with_values(values)

    def with_values(self, changes: Values, form: Form | None = None, place: int | None = None) -> "Scenario":
        """Return it with these values, unchecked. A group's own go to the one at `place`, or else the chosen one."""
        subject, groups = self.subject, list(self.groups)
        place = self.group.place if place is None else place
        if about := among(changes, _OF_THE_SUBJECT):
            subject = subject.with_values(about)
        if (own := among(changes, OF_A_GROUP)) or form:
            groups[place] = groups[place].with_values(own, form)
        settings = merged(self.settings, apart_from(changes, {*about, *own}))
        if changes.get(k.ALLOCATION.name) or (self[k.ALLOCATION] and place == 0 and changes.get(k.FUTURE.name)):
            groups[1] = groups[1].with_values({k.FUTURE.name: None})  # It follows the ratio from now on.
        changed = Scenario.of(subject, groups, settings)
        if place == 1 and changes.get(k.FUTURE.name) and not changed._sizes_fit_the_ratio:
            return Scenario.of(subject, groups, apart_from(settings, names(k.ALLOCATION)))
        return changed

    @property
    def _sizes_fit_the_ratio(self) -> bool:
        """Whether the first group's size follows from the second's by the ratio, as it does after an exchange."""
        first, second = self.groups
        return first.size_at(second.planned_size / self.allocation) == first.planned_size

    def with_group(self, group: Group) -> "Scenario":
        groups = (group if each.place == group.place else each for each in self.groups)
        return Scenario.of(self.subject, groups, self.settings)

    def choosing(self, group: Group) -> "Scenario":
        return self if group.place == self.group.place else self.showing(group="ab"[group.place])

    @property
    def for_each_group(self) -> list["Scenario"]:
        """The scenario with each of its groups chosen in turn."""
        return [self.choosing(group) for group in self.groups]

    def with_each_group(self, change: Callable[["Scenario"], "Scenario"]) -> "Scenario":
        """Make a change with each group chosen in turn, and leave the choice as it was."""
        scenario = self
        for group in self.groups:
            scenario = change(scenario.choosing(group))
        return scenario.showing(group=self.get(k.GROUP)) if self.has_two_groups else scenario

    def checked(self) -> "Scenario":
        """Raise InputError, with the keys at fault, where values that are each allowed do not go together."""
        scenario = self
        for place, group in enumerate(self.groups):
            # A link cannot say that it relies on a default which nothing needs, so that is forgotten.
            if group.assumed and not group.assumed <= (needed := self.defaults_needed(group)):
                scenario = scenario.with_group(replace(scenario.groups[place], assumed=group.assumed & needed))
        scenario.groups[0].check()
        if scenario.has_two_groups:
            scenario._check_second_group()
        if k.NULL in self and math.isinf(self.tested):
            raise InputError(f"The {self.spoken_scale.label} scale cannot test that value.", k.NULL.name, k.SCALE.name)
        return scenario

    def _check_second_group(self) -> None:
        second = self.groups[1]
        try:
            second.check()
        except InputError as error:
            raise SecondGroupError(f"Group {second.name}: {error}", *error.keys) from None
        sizes = self.number_key(k.FUTURE)
        if not (math.isnan(second.planned_size) or sizes.permits(second.planned_size)):
            message = f"At that allocation the planned size for {second.name} would be {number(second.planned_size)}"
            raise InputError(f"{message}, but it must be {sizes.allowed}.", k.ALLOCATION.name, k.FUTURE.name)
        low, high = self.contrast.support
        if k.THRESHOLD in self and not low < self[k.THRESHOLD] < high:
            allowed = f"above {number(low)}" if high == math.inf else f"between {number(low)} and {number(high)}"
            message = f"The threshold is of the {self.contrast.label.lower()}, so it must be {allowed}."
            raise InputError(message, k.THRESHOLD.name)
