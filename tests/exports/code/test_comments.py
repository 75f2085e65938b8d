"""Rewording a comment needs no new verification, and changing anything else does."""

import re

import pytest

from tests.exports.code.comments import without_comments
from tests.exports.code.verified import CASES, TWO_GROUPS, is_verified, recorded

SIGNS = {"r": "#", "jags": "#", "pymc": "#", "stan": "//"}
QUERY = TWO_GROUPS["odds"]  # Its opening comments hold quotes, brackets and other things that look like code.


@pytest.mark.parametrize("tool", CASES)
def test_reworded_comments_are_still_verified(tool):
    sign = SIGNS[tool]
    for query, code in recorded(tool).items():
        reworded = re.sub(rf"(?m)^( *){sign} .*", rf'\1{sign} It is "new,\n\1{sign} and isn\'t short.', code)
        assert reworded != code
        assert is_verified(tool, query, reworded)


@pytest.mark.parametrize("tool", CASES)
def test_changed_code_is_not_verified(tool):
    code, sign = recorded(tool)[QUERY], SIGNS[tool]
    lines = code.splitlines()
    for place, line in enumerate(lines):
        is_code = bool(line.strip()) and not line.strip().startswith(sign)
        commented_out = [*lines[:place], f"{sign} {line}", *lines[place + 1 :]]
        assert is_verified(tool, QUERY, "\n".join(commented_out)) != is_code, line
    assert not is_verified(tool, QUERY, code.replace("17", "18"))
    assert not is_verified(tool, "app=beta&alpha=123&beta=456", code)


@pytest.mark.parametrize(
    ("tool", "commented", "plain"),
    [
        ("r", "x <- 1 # it's one\ny <- 2 # it's two", "x <- 1\ny <- 2"),
        ("r", 'cat("\\\\") # a "backslash"', 'cat("\\\\")'),
        ("jags", "model {\n  /* two\n  lines */\n  x <- 1 # one\n}", "model {\n  x <- 1\n}"),
        ("pymc", "if x:  # it's so\n    # then\n    y = '#'  # it's a sign", "if x:\n    y = '#'"),
        ("stan", 'model {\n  /* two\n  lines */\n  print("/"); // a "slash\n}', 'model {\n  print("/");\n}'),
    ],
)
def test_each_kind_of_comment_goes(tool, commented, plain):
    assert without_comments(tool, commented) == plain.splitlines()


@pytest.mark.parametrize(
    ("tool", "code"),
    [
        ("r", 'cat("# OLD")'),
        ("r", "cat('# OLD')"),
        ("r", 'cat("\\" # OLD")'),
        ("r", 'cat("two\n# OLD")'),
        ("r", "`# OLD` <- 1"),
        ("r", "x %#% OLD"),
        ("jags", "model {\n  /* # */ x <- OLD /* two */\n}"),
        ("jags", "model {\n  x <- 1 // OLD\n}"),
        ("pymc", 'print("# OLD")'),
        ("pymc", 'print(f"{x:#x} # OLD")'),
        ("pymc", 'print("""two\n# OLD""")'),
        ("pymc", "x = 7 // OLD"),
        ("pymc", "# coding: OLD"),
        ("stan", 'model {\n  print("// OLD");\n}'),
        ("stan", 'model {\n  print("/* OLD */");\n}'),
        ("stan", "model {\n  /* // */ x = OLD; /* two */\n}"),
        ("stan", "#include OLD.stan"),
        ("stan", "model {\n  # OLD\n}"),
    ],
)
def test_what_only_looks_like_a_comment_stays(tool, code):
    assert without_comments(tool, code) != without_comments(tool, code.replace("OLD", "NEW"))


@pytest.mark.parametrize(
    ("tool", "one", "other"),
    [
        ("pymc", "if x:\n    y = 1\n    z = 2", "if x:\n    y = 1\nz = 2"),
        ("pymc", 'x = """a\n\nb"""', 'x = """a\nb"""'),
        ("r", "x <- 1 # one\n-2", "x <- 1 -2"),
        ("r", 'x <- "a \nb"', 'x <- "a\nb"'),
        ("stan", "real/* a */x;", "realx;"),
    ],
)
def test_spacing_that_has_a_meaning_stays(tool, one, other):
    assert without_comments(tool, one) != without_comments(tool, other)
