"""What the buttons do: each takes a scenario, and perhaps an argument, and gives the next scenario."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from explorer import judgements, link
from explorer import settings as s
from explorer.errors import InputError
from explorer.examples import example, unanswered
from explorer.families.family import MOST_COMPONENTS, Form
from explorer.formatting import rounded
from explorer.keys import Table
from explorer.restating import restated
from explorer.scenario import Scenario
from explorer.stats.mixture import Belief, Mixture
from explorer.stats.model import Data

QUANTILE_SHORTCUTS = {"quartiles": (0.25, 0.5, 0.75), "tertiles": (0.3333, 0.5, 0.6667), "tails": (0.05, 0.95)}


def with_prior(scenario: Scenario, prior: Belief, form: Form | None = None, also: Mapping[str, Any] = {}) -> Scenario:
    """State the prior in `form`, or else in its own parameters."""
    family = scenario.family
    if isinstance(prior, Mixture) and len(prior.active.parts) > 1:
        return link.changed(scenario, {"mixture": _tidy(family.to_rows(prior.active)), **also}, family.forms["mixture"])
    single = family.reduced(prior)
    own = [other for other in family.stated_forms if other.keys == family.parameters]
    for candidate in [form] if form else [*own, *family.stated_forms]:
        if (values := candidate.express(single)) is not None:
            stated = {key.name: rounded(value, 14) for key, value in zip(candidate.keys, values, strict=True)}
            return link.changed(scenario, {**stated, **also}, candidate)
    raise InputError(f"{prior} cannot be stated that way.")


def with_data(scenario: Scenario, data: Data, history: Table = ()) -> Scenario:
    return link.changed(scenario, {**_data_values(scenario, data), s.HISTORY.name: history or None})


def follow_up(before: Scenario, after: Scenario) -> Scenario:
    """Keep other keys meaningful after someone has typed or dragged."""
    changes: dict[str, Any] = {}
    if after[s.HISTORY] and after[s.HISTORY] == before[s.HISTORY] and after.data != before.data:
        changes[s.HISTORY.name] = None
    if after[s.SCALE] != before[s.SCALE] or (before[s.RANGE] and not after[s.RANGE]):
        changes |= dict.fromkeys((s.RANGE_FROM.name, s.RANGE_TO.name))
    if after[s.ASK] != before[s.ASK]:
        changes |= restated(before, after.asked_scale)
    elif (after[s.LOWEST], after[s.HIGHEST]) != (before[s.LOWEST], before[s.HIGHEST]) and s.LOWEST in before:
        # Answers that are still the examples follow the extremes; the user's own stay.
        answers = (key for key in s.JUDGEMENTS if key not in (s.LOWEST, s.HIGHEST))
        changes |= {key.name: None for key in answers if after[key] == example(before, key)}
    return link.changed(after, changes) if changes else after


def view(scenario: Scenario, name: str) -> Scenario:
    # Examples that nobody touched must not reach a report, or outlive the prior that they suited.
    changes: dict[str, Any] = {key.name: None for key in unanswered(scenario) if name != scenario[s.VIEW]}
    if name in scenario.family.extra_views and not scenario.observed:
        changes |= _data_values(scenario, Data(scenario.family.result_at(2, 8), 8, scenario.data.known))
    return link.changed(scenario, {**changes, s.VIEW.name: name})


def zoom(scenario: Scenario, curve: str) -> Scenario:
    return link.changed(scenario, {s.ZOOM.name: curve})


def preset(scenario: Scenario, name: str) -> Scenario:
    prior = _option(scenario.family.presets, name).prior
    return with_prior(scenario, prior, also={} if prior.proper else {s.ROBUST.name: None})


def reduce(scenario: Scenario, _: str) -> Scenario:
    return with_prior(scenario, scenario.family.reduced(scenario.stated_prior))


def posterior_as_prior(scenario: Scenario, _: str) -> Scenario:
    """The data are cleared, so that they do not count twice."""
    cleared = (scenario.family.result_key, scenario.family.size_key, s.HISTORY, s.ROBUST)
    return with_prior(scenario, scenario.posterior, also=dict.fromkeys(key.name for key in cleared))


def pin(scenario: Scenario, _: str) -> Scenario:
    if len(scenario.pins) == s.MOST_PINS:
        raise InputError(f"Up to {s.MOST_PINS} priors can be pinned. Unpin one first.")
    return link.changed(scenario, {s.PINS.name: (*scenario[s.PINS], _rows(scenario, scenario.prior))})


def unpin(scenario: Scenario, place: str) -> Scenario:
    return link.changed(scenario, {s.PINS.name: _without(scenario[s.PINS], place)})


def observe(scenario: Scenario, text: str) -> Scenario:
    """Add the observation given, or the one in its box."""
    return _observed(scenario, s.OBSERVATION.read(text) if text else scenario[s.OBSERVATION])


def simulate(scenario: Scenario, _: str) -> Scenario:
    """The draw depends only on the seed and the number of observations so far, so undo and redo agree."""
    if s.TRUTH not in scenario:
        scenario = link.changed(scenario, {s.TRUTH.name: example(scenario, s.TRUTH)})
    rng = np.random.default_rng([int(scenario[s.SEED]), int(scenario.data.size)])
    value = scenario.family.draw(scenario.natural(s.TRUTH), scenario.data.known, rng)
    return _observed(scenario, value if scenario.family.discrete else rounded(value, 9))


def undo(scenario: Scenario, _: str) -> Scenario:
    return with_data(scenario, scenario.history[-1], scenario[s.HISTORY][:-1]) if scenario.history else scenario


def clear_data(scenario: Scenario, _: str) -> Scenario:
    return with_data(scenario, Data(0, 0, scenario.data.known))


def quantile_shortcut(scenario: Scenario, name: str) -> Scenario:
    probabilities = np.array(_option(QUANTILE_SHORTCUTS, name))
    low, high = scenario[s.LOWEST], scenario[s.HIGHEST]
    try:
        values = judgements.fit(scenario).asked_about.quantile(probabilities)
    except InputError:
        values = low + (high - low) * probabilities
    digits = 2 - math.floor(math.log10(max(np.diff(values).min() * 10, 1e-300)))
    fitted = (min(max(round(float(x), digits), low), high) for x in values)
    judged = {row[0]: row[1] for row in scenario[s.JUDGED]}  # what was typed for the same chance stays
    rows = tuple((p, judged.get(p, x)) for p, x in zip(probabilities.tolist(), fitted, strict=True))
    return link.changed(scenario, {s.JUDGED.name: rows})


def add_quantile(scenario: Scenario, _: str) -> Scenario:
    p, x = max(scenario[s.JUDGED])
    added = (rounded((1 + p) / 2, 3), rounded((x + scenario[s.HIGHEST]) / 2, 3, spread=scenario[s.HIGHEST] - x))
    return link.changed(scenario, {s.JUDGED.name: (*scenario[s.JUDGED], added)})


def drop_quantile(scenario: Scenario, place: str) -> Scenario:
    return link.changed(scenario, {s.JUDGED.name: _without(scenario[s.JUDGED], place)})


def use_fit(scenario: Scenario, _: str) -> Scenario:
    fitted = judgements.fit(scenario).prior
    return with_prior(
        scenario, fitted.of(*_tidy((tuple(fitted.parameters.values()),), 8)[0]), also=_to_explore(scenario)
    )


def add_expert(scenario: Scenario, _: str) -> Scenario:
    return with_experts(scenario, [*scenario.experts, ("", 1.0, judgements.fit(scenario).prior)])


def drop_expert(scenario: Scenario, place: str) -> Scenario:
    return with_experts(scenario, list(_without(tuple(scenario.experts), place)))


def with_experts(scenario: Scenario, experts: list[tuple[str, float, Belief]]) -> Scenario:
    if len(experts) > MOST_COMPONENTS:
        raise InputError(f"A pool can have at most {MOST_COMPONENTS} experts.")
    rows = tuple((weight, *scenario.family.reduced(belief).parameters.values()) for _, weight, belief in experts)
    names = tuple(name or f"Expert {place}" for place, (name, _, _) in enumerate(experts, 1))
    return link.changed(scenario, {s.EXPERTS.name: _tidy(rows, 8), s.EXPERT_NAMES.name: names})


def use_pool(scenario: Scenario, how: str) -> Scenario:
    pool = judgements.pooled(scenario)
    return with_prior(scenario, scenario.family.reduced(pool) if how == "single" else pool, also=_to_explore(scenario))


def design_from_prior(scenario: Scenario, wanted: str) -> Scenario:
    if wanted and not scenario.prior.proper:
        raise InputError("A design prior must be proper: it has to generate the data.")
    return link.changed(scenario, {s.DESIGN.name: _rows(scenario, scenario.prior) if wanted else None})


def draw(scenario: Scenario, count: str) -> Scenario:
    """More of the Gibbs sampler's draws."""
    if s.DRAWS.name not in scenario.keys:
        raise InputError("This app has no sampler.")
    return link.changed(scenario, {s.DRAWS.name: scenario[s.DRAWS] + s.DRAWS.read(count) if count else 0})


ACTIONS: dict[str, Callable[[Scenario, str], Scenario]] = {
    action.__name__: action
    for action in (
        *(view, zoom, preset, reduce, posterior_as_prior, pin, unpin, observe, simulate, undo, clear_data),
        *(quantile_shortcut, add_quantile, drop_quantile, use_fit, add_expert, drop_expert, use_pool),
        *(design_from_prior, draw),
    )
}


def _to_explore(scenario: Scenario) -> dict[str, Any]:
    """Where a prior that was judged as an SD is shown as one."""
    changes: dict[str, Any] = dict.fromkeys(key.name for key in unanswered(scenario) if scenario.experts)
    if not scenario.asked_scale.is_natural:
        changes |= {s.SCALE.name: scenario[s.ASK], s.RANGE_FROM.name: None, s.RANGE_TO.name: None}
    return {**changes, s.VIEW.name: "explore"}


def _observed(scenario: Scenario, value: float) -> Scenario:
    family, data = scenario.family, scenario.data
    one = family.data_of(np.array([value]), np.ones(1), data.known)
    if not family.result_key.permits(one.result) or one.result > family.result_range(1)[1]:
        raise s.OBSERVATION.refusal(f"a possible {family.words.observation.lower()}", s.OBSERVATION.write(value))
    history = (*scenario[s.HISTORY], (data.result, data.size))[-s.MOST_HISTORY :]
    return link.changed(with_data(scenario, family.combine(data, one), history), {s.POSTERIOR.name: True})


def _data_values(scenario: Scenario, data: Data) -> dict[str, float]:
    return {name: rounded(value, 14) for name, value in scenario.family.data_values(data).items()}


def _rows(scenario: Scenario, belief: Belief) -> Table:
    if not all(map(math.isfinite, np.ravel(rows := scenario.family.to_rows(belief)))):
        raise InputError("A flat prior cannot be kept in the link. Its posterior is the grey curve itself.")
    return _tidy(rows)


def _tidy(rows: Table, digits: int = 13) -> Table:
    """A location is rounded against the last column, so that a narrow normal far from 0 stays put."""
    return tuple(tuple(rounded(value, digits, spread=row[-1] * 1e3) for value in row) for row in rows)


def _without(items: tuple[Any, ...], place: str) -> tuple[Any, ...]:
    return tuple(item for index, item in enumerate(items) if str(index) != place)


def _option(options: Mapping[str, Any], name: str) -> Any:
    if name not in options:
        raise InputError(f"The choices are {', '.join(options)}.")
    return options[name]
