"""The distributions that can be named as a prior. `kind.py` says what each declares."""

from explorer.families.named.conjugate import BETA, GAMMA
from explorer.families.named.exponential import EXPONENTIAL
from explorer.families.named.half_t import HALF_T
from explorer.families.named.inverse_gamma import INVERSE_GAMMA
from explorer.families.named.normal import HALF_NORMAL, LOGIT_NORMAL, LOGNORMAL, NORMAL
from explorer.families.named.student import T
from explorer.families.named.uniform import UNIFORM

# Any app whose range allows it offers these, in this order.
NAMED = (T, NORMAL, LOGNORMAL, LOGIT_NORMAL, HALF_NORMAL, HALF_T, EXPONENTIAL, INVERSE_GAMMA, UNIFORM)
BY_TAG = {kind.tag: kind for kind in (BETA, GAMMA, *NAMED)}
