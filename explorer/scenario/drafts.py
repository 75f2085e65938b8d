"""Elicit's boxes are a draft. This makes a prior of them, and says when they are not the prior in use."""

from contextlib import suppress
from dataclasses import replace

from explorer.base.errors import InputError
from explorer.scenario import changes, fitting, records, studies
from explorer.scenario import link_keys as k
from explorer.scenario.given import names
from explorer.scenario.group import Group
from explorer.scenario.judgements import Judgements
from explorer.scenario.origin import Origin
from explorer.scenario.panel import CONSENSUS, Panel
from explorer.scenario.scenario import Scenario

KEYS = names(*k.OF_JUDGEMENTS, *k.OF_A_PANEL, *k.EARLIER_KEYS)
STUDIES = "studies"  # beside the kinds of `Origin`


def adopted(scenario: Scenario, kind: str) -> Scenario:
    """Return the scenario with the prior that the draft gives, and with the draft attached as its record."""
    origin = Origin.of(kind, scenario.group.draft, scenario.group.panel)
    is_fit = kind in ("judgements", "consensus", "averaged")
    used = changes.with_prior(scenario, changes.tidy_fit(scenario, origin.prior) if is_fit else origin.prior)
    return with_origin(used, origin)


def with_origin(scenario: Scenario, origin: Origin | None) -> Scenario:
    return scenario.with_group(replace(scenario.group, origin=origin))


def unused(scenario: Scenario) -> str:
    """Return the kind of prior that the chosen group's draft would give, unless that is in use or there is none."""
    group = scenario.group
    if KEYS.isdisjoint(group.values):
        return ""
    of_studies = STUDIES if k.EARLIER in group and not studies.are_in_use(scenario) else ""
    if scenario[k.SOURCE] == STUDIES:
        return of_studies or ("" if group.rests_on_studies else _unused_judgements(scenario))
    return _unused_judgements(scenario) or ("" if group.origin else of_studies)


def _unused_judgements(scenario: Scenario) -> str:
    """The way in which the prior was made comes first. Then come the others, in the order in which Elicit has them."""
    group, panel = scenario.group, scenario.group.panel
    draft = group.draft
    is_begun = fitting.is_begun(draft) and not group.being_edited
    offered = {
        CONSENSUS: k.CONSENSUS in panel,
        "pool": len(panel.experts) > 1 or (k.EXPERTS in panel and not is_begun),
        "judgements": is_begun,
        "reduced_pool": k.EXPERTS in panel,
        "averaged": k.EXPERTS in panel,
        "chips": is_begun and any(draft.chips),
    }
    chosen = group.origin.kind if group.origin else ""
    kind = chosen if offered.get(chosen) else next(filter(offered.get, offered), "")
    if not kind:
        return ""
    drafted = Origin.of(kind, draft, panel)
    if isinstance(drafted.record, Panel):
        return "" if is_in_use(scenario, panel) else kind
    with suppress(InputError):  # Judgements that give no prior yet are not offered.
        if drafted.prior and not any(drafted.gives(each.stated_prior) for each in scenario.groups):
            return kind
    return ""


def is_in_use(scenario: Scenario, draft: Judgements | Panel) -> bool:
    """Say whether a panel, or judgements with the same fit as these, made the prior of either group."""
    made = [group.origin.record for group in scenario.groups if group.origin]
    if isinstance(draft, Panel) or draft in made:
        return draft in made
    fit = Origin("judgements", draft)
    with suppress(InputError):
        return any(Origin("judgements", each).gives(fit.prior) for each in made if isinstance(each, Judgements))
    return False


def to_edit(group: Group, whose: str) -> Judgements:
    """Return a member's judgements as far as they can be read. Feedback on some other fit is not accepted."""
    panel = group.panel
    entry = panel.consensus if whose == CONSENSUS else panel.entries[int(whose) - 1]
    if entry and entry.record:
        return entry.record.said
    return records.read_or_blank(panel.text_of(whose), group.draft).showing(agreed=None)


def has_unsaved_changes(group: Group) -> bool:
    whose = group.being_edited
    return bool(whose) and records.written(group.draft) != records.written(to_edit(group, whose))
