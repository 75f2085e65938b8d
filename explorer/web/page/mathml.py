"""Formulas as MathML, which browsers typeset without a script or a download."""

from functools import lru_cache

from latex2mathml.converter import convert
from markupsafe import Markup


@lru_cache(maxsize=512)
def mathml(latex: str) -> Markup:
    """Only for the project's own formulas: the converter does not escape text."""
    return Markup(convert(latex, display="block"))
