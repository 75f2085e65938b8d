"""Changes to a scenario that several actions, or an action and the command, share. Each is to the chosen group."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import rounded
from explorer.base.keys import NOT_GIVEN, Choice, Key, Number
from explorer.base.row_keys import NumberRows
from explorer.families import notation
from explorer.families.form import Form
from explorer.families.priors import MOST_COMPONENTS, Priors
from explorer.scenario import link_keys as k
from explorer.scenario import studies
from explorer.scenario.given import names
from explorer.scenario.group import Group, Share
from explorer.scenario.panel import Expert
from explorer.scenario.restating import range_on, tested_on
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.truncated import Truncated
from explorer.stats.model import Data
from explorer.stats.rescaling import stated_on
from explorer.stats.scales import Scale

Changes = Mapping[Key[Any], Any]


def with_prior(
    scenario: Scenario,
    prior: Distribution,
    form: Form | None = None,
    also: Mapping[Key[Any], Any] = {},
    on: Scale | None = None,
) -> Scenario:
    """State the parameter's prior exactly: in `form`, or else in the one that suits it best.

    It is stated for the scale `on`, which by default is the one that the user thinks in, wherever that can be done.
    """
    priors, prior = scenario.family.priors, prior.active
    prior = prior.components[0][1] if not prior.is_mixture else prior
    scales = [scale for scale in priors.other_scales if scale.name == prior.tag]
    scales.append(priors.having(form).scale if form else on or scenario.chosen_priors.scale)
    for scale in scales:
        if not scale.is_natural and (stated := stated_on(scale, prior)):
            with suppress(InputError):  # On that scale it may be past the limits.
                return with_stated(scenario, priors.on(scale), stated, form, also)
    return with_stated(scenario, priors, prior, form, also)


def with_stated(
    scenario: Scenario, priors: Priors, prior: Distribution, form: Form | None, also: Mapping[Key[Any], Any]
) -> Scenario:
    """Do the same for a distribution on the scale of these `priors`."""
    beside: dict[Key[Any], Any] = {k.TRUNCATE: None}
    if prior.tag == Truncated.tag:
        prior, *ends = prior.arguments  # type: ignore[assignment]
        beside[k.TRUNCATE] = as_limits(*ends)  # type: ignore[arg-type]
    if scenario.group.rests_on_studies:
        beside[k.ROBUST] = None  # It allowed for a new study being unlike the earlier ones, so it goes with them.
    beside |= also
    # A form that has the prior's own parameters is exact, so it comes first.
    own = [other for other in priors.offered_forms if other.keys == priors.parameters]
    offered = own if priors.stated_for else [*own, *priors.offered_forms]
    for candidate in [form] if form in priors.offered_forms else offered:
        if (values := priors.values_in(candidate, prior)) is not None:
            stated = {key: rounded(value, 14) for key, value in zip(candidate.keys, values, strict=True)}
            return scenario.changed(stated | beside, candidate)
    if not scenario.model.is_conjugate(prior):
        for other in (*priors.other_forms, priors.mixture_form, priors.any_form):
            if values := other.express(prior):
                value = tidy_rows(values[0]) if other is priors.mixture_form else values[0]
                return scenario.changed({other.keys[0]: value, **beside}, other)
    raise InputError(f"{prior} cannot be stated that way.")


def with_prior_written_out(scenario: Scenario) -> Scenario:
    """Give each of the prior's values that is still a default, so that the prior as a whole is the user's."""
    return scenario.changed({key: scenario[key] for key in scenario.group.form.keys})


def with_studies_as_prior(scenario: Scenario, others: Changes) -> Scenario:
    """Make Elicit's studies the prior. A heterogeneity that was not given stays out, to be reported as a convention."""
    earlier = studies.offered(scenario.family)
    studies.analysis(scenario)  # This refuses a draft that is not whole.
    stated = zip(earlier.form.keys, map(scenario.get, k.EARLIER_KEYS), strict=True)
    return scenario.changed({**dict.fromkeys(k.EARLIER_KEYS), **dict(stated), **others}, earlier.form)


def as_limits(low: float, high: float) -> NumberRows | None:
    """An infinite end is empty."""
    ends = tuple(end if math.isfinite(end) else NOT_GIVEN for end in (low, high))
    return (ends,) if any(map(math.isfinite, ends)) else None


def with_data(scenario: Scenario, data: Data, history: Sequence[Data] = ()) -> Scenario:
    """Only the totals are taken, so the group keeps its own known SD or mean."""
    keys = scenario.family.data

    def totals(of: Data) -> tuple[float, ...]:
        return tuple(rounded(value, 14) for value in keys.totals_of(of))

    given = zip(keys.totals, totals(data), strict=True) if data.size or data.result else ()
    emptied: Changes = {key: None for key in (*keys.totals, keys.interval) if key}
    return scenario.changed({**emptied, **dict(given), k.HISTORY: tuple(map(totals, history)) or None})


def without_data(scenario: Scenario) -> Scenario:
    return with_data(scenario, Data(0, 0))


def follow_up(before: Scenario, after: Scenario) -> Scenario:
    """Keep what rests on a value true to itself, now that the value has been typed over."""

    def for_one_group(scenario: Scenario) -> Scenario:
        was = before.groups[scenario.group.place]
        for step in (_keeping_bins, _keeping_interval_boxes, _restating_data):
            scenario = step(was, scenario)
        return scenario

    return after.with_each_group(for_one_group)


def _keeping_bins(was: Group, scenario: Scenario) -> Scenario:
    if k.CHIPS not in scenario or (bins := was.draft.bin_range) is None:
        return scenario
    now = scenario.group.draft
    have_moved = any(was.draft.chips) and any(now.chips) and bins != now.extremes
    return scenario.changed({k.BINS: (bins,) if have_moved else None})


def _keeping_interval_boxes(was: Group, scenario: Scenario) -> Scenario:
    """Emptying both ends of an estimate's interval must not swap their boxes for the standard error's."""
    key = scenario.family.data.interval
    return scenario.changed({k.UNCERTAINTY: key.name}) if key and key in was and key not in scenario else scenario


def _restating_data(was: Group, scenario: Scenario) -> Scenario:
    keys, before, now = scenario.family.data, was.entered, scenario.group.entered
    if (now.result, now.size) != (before.result, before.size):
        # What was kept of the measurements goes with them, unless the user is typing it beside the totals.
        is_typed = keys.sample_sd or (scenario[k.VIEW] in k.SAMPLER_VIEW and not was.history)
        stale = (names(k.HISTORY) if is_typed else names(k.HISTORY, *keys.measured)) & was.values.keys()
        return scenario.without(stale) if stale else scenario
    if now.known_mean == before.known_mean or not was.observed:
        return scenario
    restated = [keys.tally.restated(data, now) for data in (*was.history, before)]
    if None not in restated:
        *history, data = filter(None, restated)
        return with_data(scenario, data, history)
    if keys.known_mean and was.history:
        raise InputError(
            "Some of these totals were typed, so they cannot be worked out again for another known mean. Undo the "
            "measurements that were added, or clear the data, first.",
            keys.known_mean.name,
        )
    return scenario


def with_loaded(scenario: Scenario, found: Data | Distribution) -> Scenario:
    """Take what a file came to: totals, or a prior fitted to draws."""
    if isinstance(found, Data):
        return with_data(scenario, found).changed({k.POSTERIOR: True})
    return with_prior(scenario, found)


def with_shares(scenario: Scenario, shares: Sequence[Share]) -> Scenario:
    """Take what a file holds for the first group, and for the second."""

    def filled(each: Scenario) -> Scenario:
        name, data = shares[each.group.place]
        return with_loaded(each, data).changed({k.GROUP_NAME: name or each.get(k.GROUP_NAME)})

    return scenario.with_each_group(filled)


def with_sizes(scenario: Scenario, sizes: Sequence[float]) -> Scenario:
    """Plan these sizes for the first group and the second. A size that already follows is left to follow."""
    planned = scenario
    for place, size in enumerate(sizes):
        if planned.groups[place].planned_size != size:
            planned = planned.with_values({k.FUTURE.name: size}, place=place)
    return planned.checked()


def with_experts(scenario: Scenario, experts: Sequence[Expert]) -> Scenario:
    if len(experts) > MOST_COMPONENTS:
        raise InputError(f"A pool can have at most {MOST_COMPONENTS} experts.")
    rows = tuple(scenario.family.priors.component(expert.weight, expert.belief) for expert in experts)
    taken = {expert.name for expert in experts}
    spare = (name for place in count(len(scenario[k.EXPERTS]) + 1) if (name := f"Expert {place}") not in taken)
    return scenario.changed(
        {
            k.EXPERTS: tidy_rows(rows, 8),
            k.EXPERT_NAMES: tuple(expert.name or next(spare) for expert in experts),
            k.EXPERT_JUDGEMENTS: tuple(expert.said for expert in experts),
            k.EDITING: scenario.group.being_edited,
        }
    )


def with_choice(scenario: Scenario, key: Choice, text: str) -> Scenario:
    """Coming back to where the page starts is no statement, so it leaves the link as it was."""
    value = scenario.keys[key.name].read(text)
    return scenario.changed({key: None if value == key.default else value})


def out_of_elicit(scenario: Scenario) -> Scenario:
    """A prior that was just made in Elicit is shown in Explore. One that was adopted elsewhere is shown there."""
    return scenario.changed({k.VIEW: None}) if scenario[k.VIEW] == "elicit" else scenario


def on_scale(scenario: Scenario, name: str) -> Scenario:
    """Each group's range and tested value go along, so that their probabilities stay the same."""
    untested = scenario.with_each_group(lambda each: each.showing(null=None))
    shown = with_choice(untested, k.SCALE, name)

    def converted(each: Scenario) -> Scenario:
        before = scenario.choosing(each.group)
        return each.changed(range_on(before, shown.scale) | tested_on(before, shown.spoken_scale))

    return shown.with_each_group(converted)


def packed(scenario: Scenario, prior: Distribution) -> NumberRows | str:
    """For a key that holds a whole prior."""
    found = scenario.family.priors.packed(prior)
    if isinstance(found, str):
        return found
    if prior == scenario.model.flat and not all(map(Number.permits, scenario.family.priors.parameters, found[0][1:])):
        return notation.written(prior)  # a limit of the parameters, which no row can hold
    return tidy_rows(found)


def tidy_fit(scenario: Scenario, fitted: Distribution) -> Distribution:
    """Without digits that are only the search's."""
    if not scenario.model.is_conjugate(fitted):
        return fitted
    [parameters] = tidy_rows((tuple(map(float, fitted.parameters.values())),), 8)
    return fitted.of(*parameters)


def tidy_rows(rows: NumberRows, digits: int = 13) -> NumberRows:
    """A location is rounded against what follows it, so that a narrow normal far from 0 stays put."""
    return tuple(
        (rounded(row[0], digits), row[1])
        if isinstance(row[-1], str)
        else tuple(rounded(value, digits, spread=1e3 * row[-1] ** (0.5 if len(row) > 3 else 1)) for value in row)
        for row in rows
    )
