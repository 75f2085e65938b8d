"""The study that a scenario plans, for one group or two."""

import math
from dataclasses import dataclass, replace

from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.families import FAMILIES
from explorer.scenario import comparison
from explorer.scenario import link_keys as k
from explorer.scenario.group import Group
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import check_countable, check_predicted_counts, planning_priors, supposed_sd
from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.plans.arm import Arm
from explorer.stats.plans.design import MOST_EACH, Design

Truths = tuple[float, ...]  # true values of the family's own parameter, in the order of `Plan.groups`


@dataclass(frozen=True)
class Plan:
    """A figure is None where the scenario does not give enough for it.

    A design always compares a group with its control, so the figures are the same whichever group comes first.
    """

    scenario: Scenario

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        """The groups, with the control last."""
        groups = self.scenario.groups
        return groups if self.scenario.control is groups[-1] else groups[::-1]

    @property
    def _is_reversed(self) -> bool:
        return self.groups[0].place == 1

    @cached_property
    def design(self) -> Design:
        scenario = self.scenario
        arm, *control = (self._arm(group) for group in self.groups)
        if not control:
            return scenario.family.design(arm, scenario.conclusion)
        rule, allocation = comparison.rule(scenario), scenario.allocation
        if self._is_reversed:
            rule = Conclusion(self.to_control(rule.threshold), not rule.above, rule.certainty)
            allocation = 1 / allocation
        return Design(arm, rule, control[0], scenario.contrast, allocation, scenario.family.data.has_whole_sizes)

    def _arm(self, group: Group) -> Arm:
        analysis, design = planning_priors(self.scenario.choosing(group))
        sd, _ = supposed_sd(group)
        if not self.takes_sds_as_known:
            return Arm(self.scenario.model, analysis, design, sd)
        if math.isnan(sd):
            raise InputError(f"With no proper prior for the SD of {group.name}, a plan needs its supposed SD.")
        known_sd = FAMILIES[group.family.twin].model
        return Arm(known_sd, Joint(analysis).mean_given(sd), Joint(design).mean_given(sd), sd)

    @property
    def takes_sds_as_known(self) -> bool:
        """Averaging over two samples' SDs as well as their means would take two more integrals."""
        return self.scenario.has_two_groups and self.scenario.model.has_nuisance

    def in_order(self, figures: tuple[float, ...]) -> tuple[float, ...]:
        """Put figures for `groups` in the scenario's own order, or the other way round."""
        return figures[::-1] if self._is_reversed else figures

    def to_control(self, contrast: float) -> float:
        """Restate a contrast of the first group to the second as that of the other group to the control."""
        return self.scenario.contrast.opposite(contrast) if self._is_reversed else contrast

    def sizes_at(self, size: float) -> tuple[float, ...]:
        """Return the size of each of the scenario's groups, in a study of this size at the planned allocation."""
        return self.in_order((size, float(self.design.control_sizes(size)))[: len(self.groups)])

    # The planned study.

    @cached_property
    def size(self) -> float:
        """The planned size of the group that is not the control, once all are known to be within the limits."""
        scenario, sizes = self.scenario, [group.planned_size for group in self.groups]
        if scenario.has_two_groups and max(sizes) > MOST_EACH:
            raise InputError(f"With two groups the planned size (future) can be at most {number(MOST_EACH)} in each.")
        for group, size in zip(self.groups, sizes, strict=True):
            check_predicted_counts(scenario.model, size, group.prior, group.design_prior)
        if k.THRESHOLD in scenario and not scenario.has_two_groups:
            worth = scenario.group.analysis.sample_size(scenario.group.prior) or 0
            check_countable(scenario.model, scenario.conclusion.threshold, sizes[0] + worth)
        return sizes[0]

    @cached_property
    def as_planned(self) -> Design:
        """The design at exactly the planned sizes, which a rounded ratio may miss."""
        if len(self.groups) == 1:
            return self.design
        return replace(self.design, allocation=self.groups[-1].planned_size / self.size)

    def chance(self, truths: Truths | None) -> float:
        """Return the planned study's chance of convincing, at true values or under the design priors."""
        return float(self.as_planned.chances(self.size, truths)[0])

    @cached_property
    def assurance(self) -> float | None:
        return self.chance(None) if all(arm.design.proper for arm in self.design.arms) else None

    def assurance_with_data_of(self, other: "Plan") -> float:
        """Return the assurance if the data came from the design priors of another plan of the same study."""
        arm, *control = (
            replace(own, design=theirs.design) for own, theirs in zip(self.design.arms, other.design.arms, strict=True)
        )
        design = replace(self.as_planned, arm=arm, control=control[0] if control else None)
        return float(design.chances(self.size)[0])

    @cached_property
    def power(self) -> float | None:
        return self.chance(self.truths) if self.truths else None

    @cached_property
    def false_positive_rate(self) -> float | None:
        return self.chance(self.null_truths) if self.null_truths else None

    @cached_property
    def critical(self) -> float | None:
        """The least extreme result that convinces, for one group. It is None where no result would."""
        critical = float(self.design.critical([self.size])[0]) + 0.0  # which turns -0 into 0
        return None if math.isnan(critical) else critical

    @property
    def always_convinces(self) -> bool:
        low, high = self.scenario.model.result_range(self.size)
        return self.critical == (low if self.design.upwards else high)

    # True values.

    @cached_property
    def truths(self) -> Truths | None:
        truths = tuple(group.natural(k.TRUTH) for group in self.groups)
        return None if math.isnan(sum(truths)) else truths

    @cached_property
    def control_truth(self) -> float | None:
        """The control's true value if it is given, or else the centre of its design prior."""
        if not self.design.control:
            return None
        if k.TRUTH in self.groups[-1]:
            return self.groups[-1].natural(k.TRUTH)
        prior = self.design.control.design
        return self.scenario.model.centre(prior) if prior.proper else None

    @cached_property
    def null_truths(self) -> Truths | None:
        """The true values at which the false-positive rate is given."""
        if not self.design.control:
            return (self.design.conclusion.threshold,)
        return None if self.control_truth is None else self.at_threshold(self.control_truth)

    def at_threshold(self, control_truth: float) -> Truths | None:
        """Return true values at which the contrast is exactly the threshold, if there are any with this control."""
        value = float(self.scenario.contrast.first_at(self.design.conclusion.threshold, control_truth))
        low, high = self.scenario.model.support
        return (value, control_truth) if low < value < high else None
