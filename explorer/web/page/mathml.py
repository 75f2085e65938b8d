"""Formulas as MathML, in pieces that wrap: browsers typeset MathML but never break its lines.

The pieces nest, so a line breaks at = if that is enough, then at + and −, then between factors, then inside brackets.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element, fromstring, tostring

from latex2mathml.converter import convert
from markupsafe import Markup

_WIDEST = 13  # ems, in one piece: a phone has room for that with a bracket and a power
_RANKS = {"=": 0, "∝": 0, "+": 1, "−": 1}  # of the operators that a line may start with; factors come next
_OPENING, _CLOSING = ("(", "["), (")", "]")
_SCRIPTED = ("msup", "msub", "msubsup")


@lru_cache(maxsize=512)
def mathml(latex: str) -> Markup:
    """Only for the project's own formulas: the converter does not escape text."""
    root = _parsed(latex)
    for row in root.iter("mrow"):
        for before, node in pairwise([None, *row]):
            if node is not None and node.text in _RANKS:  # its spacing must not depend on where a piece starts
                is_sign = node.text == "−" and (before is None or before.text in (*_OPENING, "="))
                node.set("form", "prefix" if is_sign else "infix")
    return Markup(_set(list(_opened(root))))


def _parsed(latex: str) -> Element:
    return fromstring(convert(latex, xmlns=""))[0]


def _width(node: Element) -> float:
    """Roughly, in ems."""
    widths = [_width(child) for child in node]
    if node.tag in ("mfrac", "mover"):
        return max(widths) + 0.2
    if node.tag in _SCRIPTED:
        return widths[0] + 0.75 * max(widths[1:])
    if text := node.text:
        return 1.25 if text in (*_RANKS, "×") else 0.4 if text in _OPENING + _CLOSING else 0.55 * len(text)
    return sum(widths) + {"msqrt": 0.9, "mspace": 0.2}.get(node.tag, 0)


def _opened(row: Iterable[Element]) -> Iterator[Element]:
    """The row, with the contents of whatever is too wide in its place."""
    for node in row:
        if _width(node) <= _WIDEST or node.tag == "mfrac" or not len(node):
            yield node
        elif node.tag == "msqrt":
            opening, closing = _parsed("()^{1/2}")
            yield from (opening, *_opened(node), closing)
        elif node.tag in _SCRIPTED:
            *first, last = _unwrapped(node[0])
            node[0][:] = Element("mi"), last  # Chromium would not stretch a bracket that was the whole base
            yield from (*_opened(first), node)
        else:
            yield from _opened(_unwrapped(node))


def _unwrapped(node: Element) -> list[Element]:
    """Its children. Brackets that stretched round them keep the height of a fraction."""
    for child in node:
        if child.get("fence"):
            child.attrib |= {"minsize": "2.047em", "maxsize": "2.047em"}
    return list(node)


def _sign(node: Element) -> str:
    """The operator or bracket that it is, if any."""
    base = node[0] if node.tag in _SCRIPTED else node
    tokens = [each for each in base.iter() if each.text]
    return tokens[0].text or "" if [each.tag for each in tokens] == ["mo"] else ""


def _breaks(row: Sequence[Element]) -> Iterator[tuple[tuple[int, int], int]]:
    """How bad each break is, and its place."""
    depth = 0
    for place, (before, node) in enumerate(pairwise(row), 1):
        ended, sign = _sign(before), _sign(node)
        depth += (ended in _OPENING) - (ended in _CLOSING)
        is_call = before.tag in ("mi", "mtext", "msub") and (sign in _OPENING or before.text == "exp")
        is_multiple = before.tag == "mn" and sign in ("", *_OPENING)
        starts = sign in (*_RANKS, *_OPENING, "·", "⋅", "/", "") and node.tag != "mspace"
        if starts and ended in ("", *_CLOSING) and not (is_call or is_multiple):
            yield (depth, _RANKS.get(sign, 3 if sign == "/" else 2)), place


def _set(row: Sequence[Element]) -> str:
    if sum(map(_width, row)) <= _WIDEST:
        return _math(row)
    if breaks := list(_breaks(row)):
        cuts = [0, *(place for badness, place in breaks if badness == min(breaks)[0]), len(row)]
        return _box("wrapping", *(_set(row[start:end]) for start, end in pairwise(cuts)))
    for place, node in enumerate(row):
        if node.tag == "mfrac" and _width(node) > _WIDEST:
            return _box("unbroken", _math(row[:place]), _fraction(node), _math(row[place + 1 :]))
    return _math(row)


def _fraction(node: Element) -> str:
    halves = (
        f'<div role="group" aria-label="{name}">{_box("wrapping", _set(list(_opened([half]))))}</div>'
        for name, half in zip(("numerator", "denominator"), node, strict=True)
    )
    return _box("fraction", *halves)


def _box(kind: str, *parts: str) -> str:
    return f'<div class="{kind}">{"".join(parts)}</div>'


def _math(row: Sequence[Element]) -> str:
    inside = "".join(tostring(node, "unicode") for node in row)
    inside += "<mi></mi>" * (len(row) == 1)  # Firefox gives an operator no space if it stands alone
    return inside and f'<math display="block"><mrow>{inside}</mrow></math>'
