"""The conjugate pairs, one file each, in the order of the page's header."""

from typing import Any

from explorer.families.beta import BetaFamily
from explorer.families.exponential import ExponentialFamily
from explorer.families.family import Family
from explorer.families.gamma import GammaFamily
from explorer.families.normal import NormalFamily
from explorer.families.precision import PrecisionFamily

FAMILIES: dict[str, Family[Any]] = {
    family.name: family
    for family in (BetaFamily(), GammaFamily(), NormalFamily(), PrecisionFamily(), ExponentialFamily())
}
