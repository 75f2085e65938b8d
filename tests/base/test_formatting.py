import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.base.formatting import chance, counted, exact, number, percent


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (4.65e-5, "4.65e-5"),
        (0.9994, "0.9994"),
        (0.99999876, "0.9999988"),
        (0.175970, "0.1760"),
        (0.25, "0.25"),
        (-2.5, "−2.5"),
        (174685.2, "174,685"),
        (1000000, "1,000,000"),
        (1e9, "1e9"),
        (1234567891, "1,234,567,891"),
        (1e-320, "< 1e-300"),
    ],
)
def test_significant_digits(value, text):
    assert number(value) == text


def test_a_narrow_interval_gets_the_digits_to_tell_its_ends_apart():
    assert [number(end, spread=2e-5) for end in (0.29997161, 0.30002839)] == ["0.299972", "0.300028"]


def test_only_certainty_reads_as_certain():
    assert (percent(0.99996), percent(1), chance(1.0), chance(0.0)) == ("99.996%", "100%", "> 99.9999%", "< 0.0001%")


def test_plurals():
    assert [counted(1, word) for word in ("successes", "matches", "trials")] == ["1 success", "1 match", "1 trial"]


@given(st.floats(1e-290, 1e290))
def test_numbers_read_back(value):
    assert float(exact(value)) == value
    assert float(number(value).replace(",", "")) == pytest.approx(value, rel=5.1e-4, abs=0)


def test_an_everyday_number_with_few_digits_has_no_exponent():
    assert [number(368.4, 2), number(99.7, 2), number(-9.7, 1)] == ["368", "100", "−10"]
