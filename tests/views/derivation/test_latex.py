import math

import pytest
from pytest import approx

from tests.views.derivation.latex import evaluate


@pytest.mark.parametrize(
    ("latex", "value"),
    [
        (r"-{3}^2+8/2\cdot 3-1", 2),
        (r"\binom{5}{2}\frac{{3}!}{\Gamma(3)\,\text{B}(2,3)}", 360),
        (r"2a^{*}\left(a-{(-4\times 10^{-1})}\right)^2", 2 * 7 * 3.4**2),
        (r"\sqrt{2\pi}e^{-1/2}\exp(2)", math.sqrt(2 * math.pi) * math.exp(1.5)),
    ],
)
def test_values(latex, value):
    assert evaluate(latex, {"a": 3, "a^{*}": 7}) == approx(value)


@pytest.mark.parametrize("latex", ["{-3}^2", "{1+2}^2", r"2\,{3}", "2^10", "(1+2", "1+2)", "b", r"\sin(1)"])
def test_what_a_reader_would_take_differently_or_not_at_all_is_refused(latex):
    with pytest.raises(AssertionError):
        evaluate(latex, {})
