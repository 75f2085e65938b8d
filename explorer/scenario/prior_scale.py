"""Turning the prior's controls to the scale that the user thinks in, without changing the prior."""

import math
from contextlib import suppress
from dataclasses import replace

from explorer.base.errors import InputError
from explorer.base.formatting import rounded
from explorer.scenario import changes
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.transformed import Rescaled
from explorer.stats.rescaling import stated_on
from explorer.stats.scales import Scale

_DIGITS = 7
_TYPED_DIGITS = 5
_SAME = 3e-6  # Going to another scale and back moves a value by less than this, relatively.


def in_terms_of(scenario: Scenario, scale: Scale) -> Scenario:
    """Return the scenario with its chart and each prior on this scale, as far as the prior can be stated there."""
    return changes.on_scale(scenario, scale.name).with_each_group(lambda each: _restated(each, scale))


def _restated(scenario: Scenario, scale: Scale) -> Scenario:
    group, priors = scenario.group, scenario.family.priors.on(scale)
    if group.priors is priors or group.follows:
        return scenario
    if group.has_opening_prior:  # Each scale's defaults give the same example.
        return scenario.with_values({}, priors.offered_forms[0])
    # Restating a prior that is only partly given would make its example values the user's.
    prior = group.stated_prior
    if not (group.lacks_prior or isinstance(prior, Rescaled)) and stated_on(scale, prior):
        with suppress(InputError):  # Its values there may be past the limits.
            restated = _in_round_moments(changes.with_prior(scenario, prior, on=scale))
            return restated.with_group(replace(restated.group, origin=group.origin)).changed({k.SPAN: None})
    return scenario.changed({k.ASK: scale.name})  # which says that new priors are on this scale, unlike the present one


def _in_round_moments(exact: Scenario) -> Scenario:
    """State a conjugate prior in the scale's opening form, where it can be, with few digits."""
    priors, whole = exact.group.priors, exact.group.statement.whole
    form = priors.offered_forms[0]
    values = form.express(whole) if type(whole) is priors.kind and k.TRUNCATE not in exact else None
    if not values:
        return exact
    return exact.changed({key: _short(float(value)) for key, value in zip(form.keys, values, strict=True)}, form)


def _short(value: float) -> float:
    """A value that was typed on this scale comes back as it was typed."""
    typed = rounded(value, _TYPED_DIGITS)
    return typed if math.isclose(typed, value, rel_tol=_SAME) else rounded(value, _DIGITS)
