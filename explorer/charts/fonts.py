"""Finds this machine's fonts for the characters that matplotlib's own lacks, for its fallback to use."""

import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from explorer.base.errors import MissingFontWarning

_MOST_NAMED = 12


def cover(texts: Sequence[Text]) -> str:
    """Adds the fonts that they need to each one's family. Returns the characters that no font has."""
    usual = FontProperties()
    written = dict.fromkeys("".join(text.get_text() for text in texts))
    lacking = _lacking(_font(usual), (each for each in written if unicodedata.category(each) not in ("Cc", "Cf")))
    for family in _families_for(lacking) if lacking else ():
        if (left := _lacking(_font(FontProperties(family=[family])), lacking)) != lacking:
            for text in texts:
                text.set_fontfamily([*text.get_fontfamily(), family])
        if not (lacking := left):
            break
    return lacking


def are_truetype(texts: Iterable[Text]) -> bool:
    families = {family for text in texts for family in text.get_fontfamily()}
    profiles = (_font(FontProperties(family=[family])).get_sfnt_table("maxp") for family in families)
    return all(profile and profile["version"] == (1, 0) for profile in profiles)


def warn_of(lacking: str) -> None:
    if characters := list(dict.fromkeys(lacking)):
        more = f" and {len(characters) - _MOST_NAMED} more" * (len(characters) > _MOST_NAMED)
        # The reader may well see boxes here too.
        scripts = dict.fromkeys(unicodedata.name(each, "unknown").split()[0] for each in characters)
        message = (
            f"The figure has boxes in place of {' '.join(characters[:_MOST_NAMED])}{more} "
            f"({', '.join(scripts).title().replace('Cjk', 'CJK')}), for want of a font. "
            "Export it as SVG, which keeps them as text; or install a font that has them, such as one of the Noto "
            "fonts, on the computer that runs Prior Explorer, and export again."
        )
        warnings.warn(message, MissingFontWarning, stacklevel=3)


def _font(properties: FontProperties) -> FT2Font:
    return font_manager.get_font(fontManager.findfont(properties))


def _lacking(font: FT2Font, characters: Iterable[str]) -> str:
    return "".join(each for each in characters if not font.get_char_index(ord(each)))


def _families_for(characters: str) -> list[str]:
    """Those that have any of them: the fullest first, and then the most like the rest of the figure."""
    # matplotlib lists the fonts once and for all, and so would miss one that was installed on our advice.
    for path in set(font_manager.findSystemFonts()) - {entry.fname for entry in fontManager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):  # damaged, or a bitmap
            fontManager.addfont(path)
    ranked = []
    for entry in fontManager.ttflist:
        with suppress(OSError, RuntimeError):  # removed since
            left = _lacking(FT2Font(entry.fname, face_index=entry.index), characters)
            # A last resort has every character, as a box.
            if left != characters and "lastresort" not in entry.name.replace(" ", "").lower():
                ranked.append((len(left), entry.weight != 400, "Sans" not in entry.name, entry.name))
    return list(dict.fromkeys(name for *_, name in sorted(ranked)))
