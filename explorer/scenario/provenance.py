"""Where a prior came from, in the sentences of a methods section."""

from explorer.base.formatting import listed, number, percent
from explorer.families.priors import QUANTILES
from explorer.scenario import fitting, ranges, records, studies
from explorer.scenario import link_keys as k
from explorer.scenario.group import Group
from explorer.scenario.judgements import Judgements
from explorer.scenario.methods import method_of
from explorer.scenario.origin import Origin
from explorer.scenario.panel import Panel


def true_origin(group: Group) -> Origin | None:
    """Return the prior's origin, unless someone has edited the link so that the record no longer gives the prior."""
    return group.origin if group.origin and group.origin.gives(group.stated_prior) else None


def provenance(group: Group) -> str:
    if group.first and group.follows:
        return f"It is the same as the prior for {group.first.name}."
    if group.rests_on_studies:
        return studies.provenance(group)
    if QUANTILES in group.form.keys:
        points = listed(f"{percent(p)} below {number(x, 6)}" for p, x in group[QUANTILES])
        return f"It was fitted to the judgements {points}."
    if group.stated_prior == ranges.weak_prior(group):
        source = "the plausible extremes" if group.draft.has_extremes else "the data themselves"
        return f"It is weakly informative, with its centre and scale taken from {source}."
    if not (origin := true_origin(group)):
        return "" if group.panel.is_empty else "It is neither the pool nor a consensus of the experts who were asked."
    if isinstance(origin.record, Panel):
        return _of_panel(group, origin.kind, origin.record)
    if origin.kind == "chips":
        how = f"a histogram of chips (the roulette method), for the {group.subject.parameter}"
        return f"It was elicited as {how}, and used without a fit."
    if name := expert_who_said(group.panel, origin.record):
        return _of_one_expert(group, name, origin.record)
    return f"It was {_elicited(group, origin.record)}"


def expert_who_said(panel: Panel, said: Judgements) -> str:
    text = records.written(said)
    return next((expert.name for expert in panel.experts if expert.said == text), "")


def _of_panel(group: Group, kind: str, panel: Panel) -> str:
    consensus = panel.consensus and panel.consensus.record
    if kind == "consensus" and consensus:
        count = len(panel.experts)
        beside = {0: "", 1: ", and not one expert's"}.get(count, f", and not a pool of the {count} experts' own")
        return (
            f"It is the fit to the group's consensus judgements{beside}. They were {_elicited(group, consensus.said)}"
        )
    pooled = [entry for entry, expert in zip(panel.entries, panel.experts, strict=True) if expert.weight]
    if len(pooled) == 1:
        [(name, _, record, _)] = pooled
        return _of_one_expert(group, name, record.said) if record else "It is the fit to one expert's judgements."
    text = f"It is the linear pool of {len(pooled)} experts' fitted judgements"
    if kind == "averaged":
        of = "in logarithms" if group.family.model.is_ratio else f"of the {group.subject.name_on(panel.asked_scale)}"
        text = f"It is the fit to the weighted average of {len(pooled)} experts' fitted quantiles {of}"
    if kind == "reduced_pool":
        text += ", reduced to one distribution with the same mean and SD"
        text += "" if group.subject.scale.is_natural else f" of the {group.subject.parameter}"
    if accepted := sum(entry.record.accepted for entry in pooled if entry.record):
        text += f". For {accepted} of them it is on record that they accepted their fit's feedback"
    return text + (". A consensus was also recorded, but is not the prior." if consensus else ".")


def _of_one_expert(group: Group, name: str, said: Judgements) -> str:
    return f"It is the fit to one expert's judgements, those of {name}. They were {_elicited(group, said)}"


def _elicited(group: Group, said: Judgements) -> str:
    method, text = method_of(said), "elicited by stating "
    if said[k.HARD]:
        text += "hard limits and then "
    elif said.has_extremes:
        text += "plausible extremes and then "
    text += ", ".join(filter(None, (method.stated, method.principles[not fitting.is_exact(said)])))
    text += f", for the {group.subject.name_on(said.scale)}"
    if k.SD_LOW in said:
        text += f", and a 90% interval of {number(said[k.SD_LOW], 6)} to {number(said[k.SD_HIGH], 6)} for the SD"
    return text + (". The feedback statements from the fit were accepted." if records.is_accepted(said) else ".")
