"""Exported code without its comments, which can be reworded without changing what it does."""

import re

from pygments.lexers import JagsLexer, PythonLexer, SLexer, StanLexer
from pygments.token import Comment, String

_LEXERS = {"r": SLexer(), "jags": JagsLexer(), "pymc": PythonLexer(), "stan": StanLexer()}
# Pygments calls these comments too. But Python obeys a coding line, and Stan obeys or rejects whatever starts with #.
_NOT_IGNORED = {"pymc": re.compile(r"#.*coding[:=]"), "stan": re.compile("#")}


def without_comments(tool, code):
    """The lines that hold code. Blank ones go too, so that a comment may grow or shrink by a line."""
    kept = "".join(_kept(tool, kind, text) for kind, text in _LEXERS[tool].get_tokens(code))
    return [line.rstrip() for line in kept.split("\n") if line.strip()]


def _kept(tool, kind, text):
    if kind in String:
        return text.replace("\n", "␤")  # Blank lines and trailing spaces count inside a string.
    if kind not in Comment or (tool in _NOT_IGNORED and _NOT_IGNORED[tool].match(text)):
        return text
    return "\n" if text.endswith("\n") else " "
