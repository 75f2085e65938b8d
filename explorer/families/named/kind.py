"""What a named prior declares, to get its controls, link, JSON, derivation, exported code and public class."""

import math
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field

from explorer.base.keys import Number
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.numerics.whole_line import WholeLine

STRAIGHT_LINE = WholeLine(-math.inf, math.inf, straight=True)
LOG_LINE = WholeLine(0, math.inf)
LOGIT_LINE = WholeLine(0, 1)
FITTED_DF = 3.0
DEGREES_OF_FREEDOM = Number("df", "Degrees of freedom", FITTED_DF, 0.5, 1e6, slider=(1, 30, 0.5))


@dataclass(frozen=True)
class Through:
    """A monotone function of a variable, as JAGS writes it; {} is the argument."""

    name: str  # of the function's value
    function: str
    inverse: str
    _: KW_ONLY
    falls: bool  # If so, it turns a lower limit into an upper one.


@dataclass(frozen=True)
class Spelling:
    """How each tool writes a distribution; {0}, {1} and so on are its parameters, and {x} its variable.

    That may be a quotient or a power, such as 1 / tau, so it needs brackets as a divisor or as the base of a power.
    """

    scipy: str
    r: tuple[str, str]  # the stem of its d, p and q functions, and their arguments
    pymc: tuple[str, str]
    stan: tuple[str, str]
    jags: str  # empty if JAGS lacks it
    log_kernel: str = ""  # the log density without its constant; {log} is the tool's logarithm
    caution: str = ""
    logs: Mapping[str, str] = field(default_factory=dict)  # the log density, where a tool lacks the distribution
    is_half: bool = False  # Stan and JAGS are given the whole distribution, and cut it at 0.
    jags_through: Through | None = None  # where JAGS has the distribution only of a function of the variable

    def log_density(self, tool: str) -> str:
        own = {
            "scipy": f"{self.scipy}.logpdf({{x}})",
            "r": f"d{self.r[0]}({{x}}, {self.r[1]}, log = TRUE)",
            "pymc": f"pm.logp(pm.{self.pymc[0]}.dist({self.pymc[1]}), {{x}})",
            "stan": f"{self.stan[0]}_lpdf({{x}} | {self.stan[1]})",
        }
        return self.logs.get(tool) or own[tool]


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of distribution that can be stated by its parameters, and fitted to judgements.

    `placed` gives the parameters that put it about at a centre and spread, which are measured along its `line`.
    """

    tag: str
    label: str
    parameters: tuple[Number, ...]
    build: Callable[..., Distribution]
    line: WholeLine
    placed: Callable[[float, float], tuple[float, ...]]

    def permits(self, values: tuple[float, ...]) -> bool:
        return all(key.permits(value) for key, value in zip(self.parameters, values, strict=True))


@dataclass(frozen=True, eq=False)
class Named(Kind):
    """A kind that any app can have as its prior. It is checked against the distribution that it builds."""

    _: KW_ONLY
    density: str  # LaTeX, in $x and the parameters' names
    spelling: Spelling
    public_name: str  # of its class in Python
    about: str  # that class's docstring

    def __post_init__(self) -> None:
        example = self.build(*(key.default for key in self.parameters))
        names = [key.name for key in self.parameters]
        if example.tag != self.tag or list(example.parameters) != names:
            raise TypeError(f"{self.label} must build a distribution with `tag` {self.tag} and `parameters` {names}.")


def place_key(name: str, label: str, default: float = 0) -> Number:
    return Number(name, label, default, -1e15, 1e15)


def spread_key(name: str, label: str) -> Number:
    return Number(name, label, 1, 1e-15, 1e15)
