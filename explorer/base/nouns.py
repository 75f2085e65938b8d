"""One and many of whatever a user counts. A name that these rules do not recognise is left as it was typed."""

import re
from collections.abc import Callable
from functools import lru_cache

_IRREGULAR = dict(
    re.findall(
        r"(\w+)/(\w+)",
        """mice/mouse lice/louse geese/goose feet/foot teeth/tooth oxen/ox dice/die people/person children/child
        men/man women/woman calves/calf halves/half leaves/leaf lives/life wolves/wolf loaves/loaf shelves/shelf
        knives/knife larvae/larva pupae/pupa bacteria/bacterium fungi/fungus nuclei/nucleus loci/locus foci/focus
        stimuli/stimulus taxa/taxon genera/genus strata/stratum criteria/criterion analyses/analysis crises/crisis
        diagnoses/diagnosis metastases/metastasis viruses/virus buses/bus fetuses/fetus censuses/census
        quizzes/quiz tomatoes/tomato potatoes/potato mosquitoes/mosquito tornadoes/tornado volcanoes/volcano
        calories/calorie movies/movie cookies/cookie headaches/headache avalanches/avalanche niches/niche
        species/species series/series""",
    )
)
# Only a list can tell "patient", which takes an s, from "kg", "sheep" and words of other languages.
_COMMON = """accidents adults animals answers arrivals attempts batches birds births bulbs calls cases cells claims
    clicks colonies components conversions counts cures customers cycles days deaths defects detections eggs errors
    events failures faults flips games goals heads hectares hits hours households individuals infections items matches
    measurements metres minutes months nests nights observations participants parts patients plants plots quadrats
    rats readings recoveries relapses respondents responders responses samples seconds seeds shots sightings sites
    students studies subjects successes surveys survivors tests throws ticks tosses transects traps trees trials units
    users visitors visits voters votes weeks wins years"""
_ENDINGS = (r"(?<=..)ies$", "y"), (r"(ss|ch|sh|x)es$", r"\1"), (r"(?<=.[^siu])s$", "")
_QUALIFIER = re.compile(r" (?:of|per|in|on|at|with|without|from|for|to|by|that|who)\b|\s*[(/,]|$")


def _one(word: str) -> str | None:
    regular = (re.sub(ending, instead, word) for ending, instead in _ENDINGS if re.search(ending, word))
    return _IRREGULAR.get(word) or next(regular, None)


_MANY = {_one(word): word for word in (*_IRREGULAR, *_COMMON.split())}


def singular(name: str) -> str:
    """'cups of tea' gives 'cup of tea'."""
    return _inflected(name, _one) or name


def plural(name: str) -> str:
    return name if _inflected(name, _one) else _inflected(name, _MANY.get, last=True) or name


@lru_cache(maxsize=256)  # Every frame of a drag names the same things several times.
def _inflected(name: str, change: Callable[[str], str | None], *, last: bool = False) -> str | None:
    """With the last word that can be changed, ahead of any qualifier, changed."""
    words = list(re.finditer(r"\w+", _QUALIFIER.split(name)[0]))
    for found in reversed(words[-1:] if last else words):
        word = found[0]
        if word.isascii() and not word.isupper() and (new := change(word.lower())):
            kept = "".join(old if old.lower() == letter else letter for old, letter in zip(word, new, strict=False))
            return name[: found.start()] + kept + new[len(kept) :] + name[found.end() :]
    return None
