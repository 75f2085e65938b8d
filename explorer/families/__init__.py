"""The conjugate pairs, one file each, in the order of the page's header."""

from explorer.families.beta import BETA
from explorer.families.exponential import EXPONENTIAL
from explorer.families.gamma import GAMMA
from explorer.families.normal import NORMAL
from explorer.families.normal_gamma import NORMAL_GAMMA
from explorer.families.precision import PRECISION

FAMILIES = {family.name: family for family in (BETA, GAMMA, NORMAL, PRECISION, EXPONENTIAL, NORMAL_GAMMA)}
