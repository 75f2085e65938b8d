"""Two groups' code taken apart, so that a template can set it side by side without the names clashing."""

import re
from collections import defaultdict
from textwrap import indent

LETTERS = "ab"
_HEADING = re.compile(r"(?:#|//) .*\n(?:(?:#|//) .*Stan.*\n)?")  # the title, and any caution about the tools
_BLOCK = re.compile(r"^([a-z ]+) \{\n(.*?)^\}\n", re.MULTILINE | re.DOTALL)
_PYMC = re.compile(
    r"import pymc as pm\n(?P<data>.*?)(?P<functions>^def .*?)?^with pm.Model\(\) as model:\n(?P<model>.*)^if __name__",
    re.MULTILINE | re.DOTALL,
)
_DEFINED = {
    "pymc": r"^ *(\w+) = ",
    "stan": r"^ *(?:int|real|vector)(?:<.*>|\[\d+\])? (\w+)(?:;| =)",
    "jags": r"^ *(\w+)(?:\[.*?\])? (?:<-|~) ",
}


def heading(code: str) -> list[str]:
    """The opening comments, without their marks."""
    return [line.partition(" ")[2] for line in code.removesuffix(_body(code)).splitlines()]


def joined(codes: list[str], tool: str) -> dict[str, str]:
    """By the name of a block, both groups' lines in it; for SciPy and R, by letter, that group's lines."""
    bodies = dict(zip(LETTERS, map(_body, codes), strict=True))
    if tool not in _DEFINED:
        return {letter: _nested(body, tool) for letter, body in bodies.items()}
    found: dict[str, str] = defaultdict(str)
    for letter, body in bodies.items():
        blocks = _blocks(body, tool)
        if functions := blocks.pop("functions", ""):  # the same for any group that needs them
            found["functions"] = functions
        names = set(re.findall(_DEFINED[tool], "".join(blocks.values()), re.MULTILINE))
        for name, lines in blocks.items():
            found[name] += _suffixed(lines, names, letter)
    return found


def _body(code: str) -> str:
    return _HEADING.sub("", code, count=1)


def _nested(body: str, tool: str) -> str:
    """To go in a scope of its own."""
    body = re.sub(r"^(import|from) .*\n", "", body, flags=re.MULTILINE)
    return indent(re.sub(r"\n{3,}", "\n\n", body).strip(), "  " if tool == "r" else "    ")


def _blocks(body: str, tool: str) -> dict[str, str]:
    if tool != "pymc":
        return dict(_BLOCK.findall(body))
    found = _PYMC.search(body)
    assert found
    return {name: text.strip("\n") + "\n" for name, text in found.groupdict("").items() if text.strip()}


def _suffixed(lines: str, names: set[str], letter: str) -> str:
    """Comments, attributes and keywords stay. What is in quotes is PyMC's name for a variable."""

    def renamed(found: re.Match[str]) -> str:
        return f"{found[0]}_{letter}" if found["quoted"] or found[0] in names else found[0]

    return re.sub(r'(?:#|//).*|(?P<quoted>(?<=")\w+(?="))|(?<!\.)\b\w+\b(?!=)', renamed, lines)
