"""Cutting a formula into pieces changes nothing that it says."""

import html
import re

import pytest
from latex2mathml.converter import convert

from explorer import views
from explorer.scenario import link
from explorer.web.page.mathml import mathml
from tests.views.derivation.formulas import LINKS


def tokens(markup):
    return html.unescape(re.sub("<[^>]*>", "", str(markup)))


def pieces(latex):
    return list(map(tokens, re.findall("<math.*?</math>", mathml(latex))))


@pytest.mark.parametrize("query", LINKS)
def test_every_token_is_kept_in_order(query):
    for block in views.answered(link.parse(query)).blocks:
        for formula in getattr(block, "formulas", ()):
            for latex in filter(None, (formula.in_symbols, formula.in_numbers)):
                whole, cut = convert(latex), mathml(latex)
                opened_roots = whole.count("<msqrt") - cut.count("<msqrt")
                assert whole.count("<mfrac") == cut.count("<mfrac") + cut.count('class="fraction"')
                assert len(tokens(cut)) == len(tokens(whole)) + opened_roots * len("()1/2")
                assert opened_roots or tokens(cut) == tokens(whole)


def test_lines_break_at_the_weakest_join():
    long = "1234567890"
    assert pieces("a=b+c") == ["a=b+c"]
    assert pieces(f"a+{long}={long}+{long}") == [f"a+{long}", f"={long}", f"+{long}"]
    assert pieces(rf"f({long}+{long})\cdot {long}") == [f"f({long}", f"+{long})", f"·{long}"]
    assert pieces(rf"\sqrt{{{long}+{long}+{long}}}") == [f"({long}", f"+{long}", f"+{long})1/2"]
