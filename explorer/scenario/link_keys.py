"""The link keys that every family shares. `family_keys` fills in the options and limits that are left empty here."""

import math
import re
from dataclasses import replace
from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import exact
from explorer.base.keys import NOT_GIVEN, Choice, Flag, Key, Number, Several, Text, decimal
from explorer.base.row_keys import Limits, Rows, RowsOrText
from explorer.families.any_shape import MOST_DISCRETE

LEAST_VALUE = 1e-40  # of a parameter, whose reciprocal is used, and squared
MOST_PINS = 5
MOST_HISTORY = 100
MOST_DRAWS = 20_000
MOST_RECORDS = 50  # each is fitted again, to check it against the fit beside it


class ParameterValue(Number):
    """A value within the range of the family's parameter."""

    def read(self, text: str) -> float:
        value = super().read(text)
        if 0 < abs(value) < LEAST_VALUE:
            raise self.refusal(f"no nearer to 0 than {LEAST_VALUE}", text)
        return value


class RangeEnd(Number):
    """It can be infinite, as the probability 1 is on the logit scale."""

    def permits(self, value: float) -> bool:
        return math.isinf(value) or super().permits(value)

    def read(self, text: str) -> float:
        word = text.strip().lower().replace("−", "-").replace("∞", "inf")
        return float(word) if word in ("inf", "+inf", "-inf") else super().read(text)


class Records(Several[str]):
    """An entry for each expert, which is empty where there is only a fit."""

    def read(self, text: str) -> tuple[str, ...]:
        records = super().read(text)
        if sum(map(bool, records)) > MOST_RECORDS:
            raise InputError(f"A link can keep the judgements of at most {MOST_RECORDS} experts.", self.name)
        return records

    def write(self, value: tuple[str, ...]) -> str:
        return super().write(value).rstrip(";")


class Answers(Several[float]):
    """Unlike other lists it keeps its zeros, since 0 can be an answer."""

    def read(self, text: str) -> tuple[float, ...]:
        return super().read(text) or tuple(0.0 for item in text.split(";") if item.strip())


class Ratio(Key[tuple[float, ...]]):
    """Two shares, which are kept as they were typed so that 2:3 stays exact. A single number is that many to 1."""

    _BETWEEN = re.compile(":|/|to", re.IGNORECASE)
    _MOST = 1000  # times as many in one group as in the other

    def read(self, text: str) -> tuple[float, ...]:
        if not text.strip():
            return ()
        shares = [decimal(share) for share in self._BETWEEN.split(text)]
        if len(shares) == 1:
            shares.append(1.0)
        if len(shares) != 2 or not all(0 < share < math.inf for share in shares):
            raise self.refusal("two positive numbers, such as 2:1", text)
        if max(shares) > self._MOST * min(shares):
            raise self.refusal(f"from 1:{self._MOST} to {self._MOST}:1", text)
        return tuple(shares)

    def write(self, value: tuple[float, ...]) -> str:
        return ":".join(map(exact, value))


def _record(name: str, label: str) -> Text:
    """One person's judgements, as `records.written` gives them."""
    return Text(name, label, "", 2000)


def _parameter_value(name: str, label: str) -> Number:
    return ParameterValue(name, label, NOT_GIVEN, -1e15, 1e15, exclusive=True)


def _any_value(name: str, label: str) -> Number:
    return Number(name, label, NOT_GIVEN, -1e15, 1e15)


def _whole_prior(name: str, label: str) -> RowsOrText:
    return RowsOrText(name, label, (), Rows(name, label, (), (), 0))


def _probability(name: str, label: str, default: float) -> Number:
    return Number(name, label, default, 0, 1, exclusive=True, slider=(0.5, 0.99, 0.01))


VIEW = Choice(
    "view",
    "View",
    "explore",
    {
        "explore": "Explore",
        "elicit": "Elicit",
        "whatif": "What if",
        "plan": "Plan",
        "derivation": "Derivation",
        "class": "Class",
    },
)
GROUPS = Choice("groups", "Groups", "1", {"1": "One", "2": "Two"})
GROUP = Choice("group", "Group", "a", {"a": "First", "b": "Second"})
GROUP_NAME = Text("group_name", "Group's name", "", 24)
CONTRAST = Choice("contrast", "Contrast", "difference", {})
CONTRAST_TEST = Flag("contrast_test", "Bayes factor for no difference", False)
CONTROL = Choice("control", "The control group is", "b", GROUP.options)
ALLOCATION = Ratio("allocation", "Allocation ratio", ())  # of the first group's size to the second's
POSTERIOR = Flag("posterior", "Show posterior", False)
LIMIT = Number("limit", "Upper limits of the sliders", 10, 10, 1e9, whole=True, slider=(10, 500, 10))
ROBUST = Number("robust", "Vague weight", 0, 0, 1)
TRUNCATE = Limits("truncate", "Truncation", (), (_any_value("low", "Cut below"), _any_value("high", "Cut above")), 1)
SPAN = Limits("span", "The range", (), (_any_value("low", "From"), _any_value("high", "To")), 1)
GRID = Number("grid", "How many", 11, 2, MOST_DISCRETE, whole=True)

MASS = _probability("mass", "Interval mass", 0.95)
INTERVAL = Choice("interval", "Interval", "equal", {"equal": "Equal-tailed", "hdi": "Highest density"})
SHADE = Flag("shade", "Shade the interval", False)
ZOOM = Choice(
    "zoom", "Zoom to", "all", {"all": "All", "prior": "Prior", "likelihood": "Likelihood", "posterior": "Posterior"}
)
SCALE = Choice("scale", "Scale", "natural", {})
RANGE = Flag("range", "Probability of a range", False)
RANGE_FROM = RangeEnd("from", "From", NOT_GIVEN, -1e15, 1e15)
RANGE_TO = RangeEnd("to", "To", NOT_GIVEN, -1e15, 1e15)
QUANTILE = Number("quantile", "Quantile", NOT_GIVEN, 1e-12, 1 - 1e-12, slider=(0.01, 0.99, 0.01))
NULL = ParameterValue("null", "Test the value", NOT_GIVEN, -1e15, 1e15)
NULL_WEIGHT = Number("null_weight", "Its prior probability", 0.5, 0, 1, exclusive=True, slider=(0.01, 0.99, 0.01))
PINS = Several("pins", "Pinned priors", (), _whole_prior("pins", "Pinned priors"), MOST_PINS)
NEAREST = Flag("nearest", "Compare with the nearest conjugate", False)
PIN_NAMES = Several("pin_names", "Pins' names", (), Text("pin_names", "A pin's name", "", 30), MOST_PINS)

# These two are only for a published estimate. The first holds while neither its SE nor its interval is given.
UNCERTAINTY = Choice("uncertainty", "It is given with its", "se", {"se": "Standard error", "ci": "95% interval"})
WORTHWHILE = _parameter_value("worthwhile", "Worthwhile effect")
OF_AN_EFFECT: tuple[Key[Any], ...] = (UNCERTAINTY, WORTHWHILE)

HISTORY = Rows("history", "Earlier data", (), (), MOST_HISTORY)
OBSERVATION = _any_value("observation", "Observation")
TRUTH = _parameter_value("truth", "True value")
SEED = Number("seed", "Seed", 1, 0, 1e9, whole=True)
SKIP = Number("skip", "Simulated observations to skip", 0, 0, 1e15, whole=True)

SOURCE = Choice("source", "A prior from", "judgements", {"judgements": "Judgements", "studies": "Earlier studies"})
# Studies that are being looked at in Elicit, which need not be the prior's.
EARLIER = Rows("earlier", "Earlier studies", (), (), 0)
EARLIER_HETEROGENEITY = Number("earlier_heterogeneity", "Heterogeneity", NOT_GIVEN, 0, 1e15)
EARLIER_OVERALL = Rows("earlier_overall", "Overall mean", (), (), 0)
EARLIER_KEYS: tuple[Key[Any], ...] = (EARLIER, EARLIER_HETEROGENEITY, EARLIER_OVERALL)

ASK = Choice("ask", "In terms of the", "natural", {})
METHOD = Choice("method", "Then give", "quantiles", {})
LOWEST = _any_value("lowest", "Lowest plausible")
HIGHEST = _any_value("highest", "Highest plausible")
HARD = Flag("hard", "They are hard limits", False)
FIT = Choice("fit", "Fit with", "conjugate", {})
JUDGED_MEAN = _any_value("judged_mean", "Mean")
JUDGED_SD = Number("judged_sd", "SD", NOT_GIVEN, 1e-15, 1e15)
LIKELY = _any_value("likely", "Most likely value")
SURE = _probability("sure", "How sure", 0.9)  # for each of SURE_KEYS that is not given
MODE_SURE = _probability("mode_sure", "How sure", SURE.default)
INTERVAL_SURE = _probability("interval_sure", "How sure", SURE.default)
SIDE = Choice("side", "That it is", "below", {"below": "Below", "above": "Above"})
BOUND = _any_value("bound", "This value")
LOWER = _any_value("lower", "From")
UPPER = _any_value("upper", "To")
# The four-step question of the IDEA protocol.
REALISTIC_LOW = _any_value("realistic_low", "Realistically, the lowest")
REALISTIC_HIGH = _any_value("realistic_high", "Realistically, the highest")
BEST_GUESS = _any_value("best_guess", "Best guess")
REALISTIC_SURE = Number("realistic_sure", "How sure that it is between them", NOT_GIVEN, 0.5, 1, slider=(0.5, 1, 0.01))
# A mean with an interval.
INTERVAL_MEAN = _any_value("interval_mean", "Mean")
MEAN_LOWER = _any_value("mean_lower", "From")
MEAN_UPPER = _any_value("mean_upper", "To")
MEAN_SURE = _probability("mean_sure", "How sure", SURE.default)
SURE_KEYS = (MODE_SURE, INTERVAL_SURE, MEAN_SURE)  # which are part of a question, and not of its answer
JUDGED = Rows(
    "judged",
    "Quantiles",
    tuple((chance, NOT_GIVEN) for chance in (0.25, 0.5, 0.75)),
    (Number("probability", "Chance", 0, 0, 1), _any_value("value", "Value")),
    20,
)
CHIPS = Rows("chips", "Chips", ((0.0,),) * 10, (Number("count", "Chips", 0, 0, 20, whole=True),), 20)
BINS = Rows("bins", "Bins", (), (Number("low", "", 0, -1e15, 1e15), Number("high", "", 0, -1e15, 1e15)), 1)
EXPERTS = Rows("experts", "Experts", (), (), 0)
EXPERT_NAMES = Several("expert_names", "Experts' names", (), Text("expert_names", "An expert's name", "", 40), 500)
EXPERT_JUDGEMENTS = Records(
    "expert_judgements", "Experts' judgements", (), _record("expert_judgements", "An expert's judgements"), 500
)
CONSENSUS = _record("consensus", "Consensus")
AGREED = Text("agreed", "Feedback accepted", "", 8)  # a checksum of the judgements that it was accepted for
EDITING = Text("editing", "Being edited", "", 9)  # an expert's number, or "consensus"
DRAFT = _record("draft", "Judgements set aside")  # what the boxes held before that
HIDE_EXPERTS = Flag("hide_experts", "Hide their answers from the next expert", False)

QUESTION = Choice(
    "question",
    "Question",
    "tipping",
    {"tipping": "Tipping point", "predict": "Predictions", "strength": "Prior strength", "map": "Sensitivity map"},
)
QUESTION_OF_TWO = replace(QUESTION, options={**QUESTION.options, "strength": "Borrowing"})
SUPPOSE = _parameter_value("suppose", "Data come out at")
FUTURE = Number("future", "Planned size", NOT_GIVEN, 1, 1e6, slider=(1, 200, 1))
RESULT_RANGE = Limits(
    "results_range", "Range of results", (), (_any_value("low", "At least"), _any_value("high", "At most")), 1
)
THRESHOLD = _parameter_value("threshold", "Threshold")
DIRECTION = Choice("direction", "Direction", "above", {"above": "Above", "below": "Below"})
CERTAINTY = _probability("certainty", "Certainty", 0.9)

CURVE = Choice(
    "curve",
    "Curve",
    "assurance",
    {
        "assurance": "Assurance",
        "critical": "Convincing result",
        "power": "Power",
        "effect": "Detectable effect",
        "width": "Interval width",
    },
)
CURVE_OF_TWO = replace(
    CURVE,
    options={"assurance": "Assurance", "power": "Power", "effect": "Detectable effect", "risk": "False positives"},
)
START = Choice("start", "Your data", "new", {"new": "A new study", "carry": "Carry on from the data"})
POWER = _probability("power", "Wanted power", 0.8)
WIDTH_AT = Choice("width_at", "Averaged over", "prior", {"prior": "Over the prior", "truth": "At a true value"})
ASSURANCE = _probability("assurance", "Wanted assurance", 0.7)
WIDTH = Number("width", "Wanted width", NOT_GIVEN, 1e-15, 1e15)
DESIGN = _whole_prior("design", "Design prior")

NAME = Text("name", "Parameter's name", "", 80)
NAME_OF = Choice("name_of", "The name is of the", "", {})  # where that is not the asked scale
RESULTS = Text("results", "Results are called", "", 30)
SIZES = Text("sizes", "Units are called", "", 30)
RATIONALE = Text("rationale", "Your rationale", "", 10_000, lines=True)
REPORT = {
    name: Flag(f"report_{name}", label, True)
    for name, label in {
        "judgements": "The judgements and their fit",
        "experts": "The experts and their pool",
        "studies": "The earlier studies",
        "predictions": "What the prior predicts",
        "tipping": "The tipping point",
        "strength": "Sensitivity to the prior",
        "map": "The sensitivity map",
        "plan": "The study plan",
        "critical": "The study plan: convincing result",
        "power": "The study plan: power",
        "effect": "The study plan: detectable effect",
        "width": "The study plan: interval width",
        "risk": "The study plan: false positives",
        "methods": "Methods paragraph",
    }.items()
}

WORKED_ON = Text("worked_on", "Questions worked on", "", 200)  # names from REPORT, with semicolons between

LESSON = Text("lesson", "Lesson", "", 60)
STEP = Number("step", "Step", 1, 1, 9999, whole=True)  # in the calibration exercise, which set of quantities
ANSWERED = _any_value("answer", "Answer")
ANSWER = Answers("answer", "Answer", (), ANSWERED, 20)  # a choice's place, a number, or the ends of intervals

SAMPLER_VIEW = {"gibbs": "Gibbs"}  # with the next keys, only in a family that has a sampler
PRECISION_SHAPE = Number("precision_shape", "Precision prior shape", 1, 0, 1e6, slider=(0, 10, 0.1))
PRECISION_RATE = Number("precision_rate", "Precision prior rate", 1, 0, 1e15, slider=(0, 10, 0.1))
DRAWS = Number("draws", "Draws", 12, 0, MOST_DRAWS, whole=True, slider=(0, 200, 1))
PRECISION_PRIOR = (PRECISION_SHAPE, PRECISION_RATE)
SAMPLER = (*PRECISION_PRIOR, DRAWS)

SUPPOSE_SD = Number("suppose_sd", "Supposed SD", NOT_GIVEN, 1e-15, 1e15, slider=(0.1, 10, 0.1))
SD_LOW = Number("sd_low", "Lowest SD", NOT_GIVEN, 1e-15, 1e15)
SD_HIGH = Number("sd_high", "Highest SD", NOT_GIVEN, 1e-15, 1e15)
UNKNOWN_SD = (SUPPOSE_SD, SD_LOW, SD_HIGH)  # only where the prior covers the SD too
ANY_SHAPE: tuple[Key[Any], ...] = (ROBUST, TRUNCATE, SPAN, GRID, HARD, FIT)  # only where it does not

JUDGEMENTS: tuple[Key[Any], ...] = (
    *(LOWEST, HIGHEST, JUDGED_MEAN, JUDGED_SD, LIKELY, BOUND, LOWER, UPPER),
    *(JUDGED, CHIPS, BINS),
    *(REALISTIC_LOW, REALISTIC_HIGH, BEST_GUESS, INTERVAL_MEAN, MEAN_LOWER, MEAN_UPPER),
)
ONES_OWN: tuple[Key[Any], ...] = (HARD, *JUDGEMENTS, SURE, *SURE_KEYS, REALISTIC_SURE, SIDE, SD_LOW, SD_HIGH, AGREED)

# The part of a scenario that each key belongs to. The rest are of its question and its display.
OF_THE_SUBJECT: tuple[Key[Any], ...] = (ASK, NAME, NAME_OF, RESULTS, SIZES)
OF_TWO_GROUPS: tuple[Key[Any], ...] = (
    CONTRAST,
    CONTRAST_TEST,
    GROUP,
    CONTROL,
    ALLOCATION,
)  # which one group does not have
OF_JUDGEMENTS: tuple[Key[Any], ...] = (ASK, METHOD, FIT, *ONES_OWN)
OF_A_PANEL: tuple[Key[Any], ...] = (EXPERTS, EXPERT_NAMES, EXPERT_JUDGEMENTS, CONSENSUS)
OF_A_GROUP: tuple[Key[Any], ...] = (  # beside its prior and data
    *(GROUP_NAME, RATIONALE, SPAN, GRID, PINS, PIN_NAMES, NEAREST),
    *(RANGE, RANGE_FROM, RANGE_TO, QUANTILE, NULL, NULL_WEIGHT),
    *(TRUTH, SKIP, SUPPOSE, SUPPOSE_SD, FUTURE, DESIGN),
    *EARLIER_KEYS,
    *ONES_OWN,
    *OF_A_PANEL,
    *(METHOD, FIT, EDITING, DRAFT, HIDE_EXPERTS),
)

# In the order in which they are written.
SHARED: tuple[Key[Any], ...] = (
    *(POSTERIOR, VIEW, LIMIT, ROBUST, TRUNCATE, SPAN, GRID, MASS, INTERVAL, SHADE, ZOOM, SCALE),
    *(RANGE, RANGE_FROM, RANGE_TO, QUANTILE, NULL, NULL_WEIGHT, PINS, PIN_NAMES, NEAREST),
    *OF_AN_EFFECT,
    *(HISTORY, OBSERVATION, TRUTH, SEED, SKIP),
    *(SOURCE, *EARLIER_KEYS),
    *(ASK, METHOD, HARD, FIT),
    *JUDGEMENTS,
    *(SURE, *SURE_KEYS, REALISTIC_SURE, SIDE, AGREED),
    *OF_A_PANEL,
    *(EDITING, DRAFT, HIDE_EXPERTS),
    *(QUESTION, SUPPOSE, FUTURE, RESULT_RANGE, THRESHOLD, DIRECTION, CERTAINTY, CURVE, START),
    *(ASSURANCE, POWER, WIDTH, WIDTH_AT, DESIGN),
    *UNKNOWN_SD,
    *(GROUP_NAME, NAME, NAME_OF, RESULTS, SIZES, RATIONALE),
    *REPORT.values(),
    *(WORKED_ON, LESSON, STEP, ANSWER),
)
