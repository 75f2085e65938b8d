"""Changes to a scenario that several actions, or an action and the command, share."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import rounded
from explorer.base.keys import NOT_GIVEN, Choice, Number
from explorer.base.row_keys import NumberRows
from explorer.families import notation
from explorer.families.form import Form
from explorer.families.priors import MOST_COMPONENTS
from explorer.scenario import judgements, link, records, studies
from explorer.scenario import link_keys as k
from explorer.scenario.group import Share
from explorer.scenario.restating import range_on, tested_on
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.truncated import Truncated
from explorer.stats.model import Data


def with_prior(
    scenario: Scenario, prior: Distribution, form: Form | None = None, also: Mapping[str, Any] = {}
) -> Scenario:
    """State the prior exactly: in `form`, or else in the one that suits it best."""
    priors, prior = scenario.family.priors, prior.active
    prior = prior.components[0][1] if not prior.is_mixture else prior
    limits = None
    if prior.tag == Truncated.tag:
        prior, *ends = prior.arguments  # type: ignore[assignment]
        limits = as_limits(*ends)  # type: ignore[arg-type]
    # A vague weight on a prior from studies allowed for a new study being unlike them, so it goes with them.
    also = {k.TRUNCATE.name: limits, **({k.ROBUST.name: None} if scenario.rests_on_studies else {}), **also}
    if not scenario.model.is_conjugate(prior):
        for other in (*priors.other_forms, priors.mixture_form, priors.any_form):
            if values := other.express(prior):
                value = tidy_rows(values[0]) if other is priors.mixture_form else values[0]
                return link.changed(scenario, {other.keys[0].name: value, **also}, other)
    own = [other for other in priors.offered_forms if other.keys == priors.parameters]
    for candidate in [form] if form else [*own, *priors.offered_forms]:
        if (values := candidate.express(prior)) is not None:
            stated = {key.name: rounded(value, 14) for key, value in zip(candidate.keys, values, strict=True)}
            return link.changed(scenario, {**stated, **also}, candidate)
    raise InputError(f"{prior} cannot be stated that way.")


def with_studies_as_prior(scenario: Scenario, others: Mapping[str, Any]) -> Scenario:
    """The heterogeneity is written out, so that the link says what the prior rests on."""
    earlier = studies.offered(scenario)
    values = studies.listed(scenario), studies.analysis(scenario).heterogeneity, scenario[studies.keys(scenario)[2]]
    stated = dict(zip((key.name for key in earlier.keys), values, strict=True))
    return link.changed(
        scenario, {**dict.fromkeys(key.name for key in k.EARLIER_KEYS), **stated, **others}, earlier.form
    )


def as_limits(low: float, high: float) -> NumberRows | None:
    """An infinite end is empty."""
    ends = tuple(end if math.isfinite(end) else NOT_GIVEN for end in (low, high))
    return (ends,) if any(map(math.isfinite, ends)) else None


def with_data(scenario: Scenario, data: Data, history: Sequence[Data] = ()) -> Scenario:
    """The known value is written only where it differs, so that a default does not pass as given."""
    family = scenario.family
    keys = family.data.totals
    values = _totals(data) if data.size or data.result else (None,) * len(keys)
    changes: dict[str, Any] = {key.name: value for key, value in zip(keys, values, strict=True)}
    if family.data.known and data.known != scenario.data.known:
        changes[family.data.known.name] = data.known
    return link.changed(scenario, {**changes, k.HISTORY.name: tuple(map(_totals, history))})


def follow_up(before: Scenario, after: Scenario) -> Scenario:
    """Keep what rests on a value true to itself, now that the value has been typed over."""
    if before.b_form and after.b_form:
        after = _keeping_bins(before.b, _restating_data(before.b, after.b)).b
    return _keeping_bins(before, _restating_data(before, after))


def _keeping_bins(before: Scenario, after: Scenario) -> Scenario:
    if k.CHIPS not in after or (bins := judgements.bin_range(before)) is None:
        return after
    moved = (
        any(judgements.chip_counts(before))
        and any(judgements.chip_counts(after))
        and bins != judgements.extremes(after)
    )
    return link.changed(after, {k.BINS.name: (bins,) if moved else None}) if moved or k.BINS in after else after


def _restating_data(before: Scenario, after: Scenario) -> Scenario:
    family, was, now = after.family, before.data, after.data
    if (now.result, now.size) != (was.result, was.size):
        return link.changed(after, {k.HISTORY.name: None}) if k.HISTORY in after else after
    if now.known == was.known or family.data.needs_known or not family.data.known or not before.observed:
        return after
    restated = [family.model.with_known(data, now.known) for data in (*before.history, was)]
    if None not in restated:
        *history, data = filter(None, restated)
        return with_data(after, data, history)
    if before.history:
        raise InputError(
            f"Some of these totals were typed, so they cannot be worked out again for another "
            f"{family.data.known.label.lower()}. Undo the measurements that were added, or clear the data, first.",
            family.data.known.name,
        )
    return after


def with_loaded(scenario: Scenario, found: Data | Distribution) -> Scenario:
    """What a file came to: totals, or a prior fitted to draws."""
    if isinstance(found, Data):
        return link.changed(with_data(scenario, found), {k.POSTERIOR.name: True})
    return with_prior(scenario, found)


def with_shares(scenario: Scenario, shares: Iterable[Share]) -> Scenario:
    """The first group's and then the second's. Each keeps its known value."""
    for name, data in shares:
        filled = with_loaded(scenario, replace(data, known=scenario.data.known))
        scenario = link.changed(filled, {k.GROUP_NAME.name: name} if name else {}).b
    return scenario


def without_data(scenario: Scenario) -> Scenario:
    return with_data(scenario, Data(0, 0, scenario.data.known))


def with_experts(
    scenario: Scenario, experts: list[tuple[str, float, Distribution]], said: Sequence[str] | None = None
) -> Scenario:
    """`said` is each one's written judgements. Without it, those who were there must keep their places."""
    if len(experts) > MOST_COMPONENTS:
        raise InputError(f"A pool can have at most {MOST_COMPONENTS} experts.")
    rows = tuple(scenario.family.priors.component(weight, belief) for _, weight, belief in experts)
    taken = {name for name, _, _ in experts}
    spare = (name for place in count(len(scenario.experts) + 1) if (name := f"Expert {place}") not in taken)
    return link.changed(
        scenario,
        {
            k.EXPERTS.name: tidy_rows(rows, 8),
            k.EXPERT_NAMES.name: tuple(name or next(spare) for name, _, _ in experts),
            k.EXPERT_JUDGEMENTS.name: tuple(records.texts(scenario) if said is None else said),
            k.EDITING.name: records.being_edited(scenario),
        },
    )


def with_choice(scenario: Scenario, key: Choice, text: str) -> Scenario:
    """Coming back to where the page starts is no statement, so it leaves the link as it was."""
    value = scenario.keys[key.name].read(text)
    return link.changed(scenario, {key.name: None if value == key.default else value})


def on_scale(scenario: Scenario, name: str) -> Scenario:
    """The range and the tested value go along, so that their probabilities stay the same."""
    shown = with_choice(link.changed(scenario, {k.NULL.name: None}), k.SCALE, name)
    return link.changed(shown, range_on(scenario, shown.scale) | tested_on(scenario, shown.spoken_scale))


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


def _totals(data: Data) -> tuple[float, ...]:
    return tuple(value if math.isnan(value) else rounded(value, 14) for value in (data.result, data.size, *data.kept))
