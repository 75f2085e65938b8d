"""The conjugate pairs, one file each, in the order of the page's header."""

from explorer.families.beta import BETA
from explorer.families.effect import EFFECT
from explorer.families.exponential import EXPONENTIAL
from explorer.families.gamma import GAMMA
from explorer.families.normal import NORMAL
from explorer.families.normal_gamma import NORMAL_GAMMA
from explorer.families.precision import PRECISION
from explorer.families.ratio import RATIO

_IN_ORDER = (BETA, GAMMA, NORMAL, EFFECT, RATIO, PRECISION, EXPONENTIAL, NORMAL_GAMMA)
FAMILIES = {family.name: family for family in _IN_ORDER}
