import pytest

from explorer.base.errors import InputError
from explorer.base.keys import Number
from explorer.base.typed import as_meant

AMOUNT = Number("x", "X", 0, -1e15, 1e15)
COUNT = Number("n", "N", 0, 0, 1e9, whole=True)
SHARE = Number("p", "P", 0, 0, 1)


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("1,5", AMOUNT, 1.5),
        ("−0,125", AMOUNT, -0.125),
        (",5", SHARE, 0.5),
        ("1.500", AMOUNT, 1.5),
        ("2,5E-3", AMOUNT, 0.0025),
        ("1,234.5", AMOUNT, 1234.5),
        ("1.234,5", AMOUNT, 1234.5),
        ("1\u00a0234,5", AMOUNT, 1234.5),
        ("1,000,000", AMOUNT, 1e6),
        ("10,000", COUNT, 10_000),
        ("1.500", COUNT, 1500),
        ("25%", SHARE, 0.25),
        ("0,7 %", SHARE, 0.007),
        ("1/20000", SHARE, 5e-5),
        ("1 in 20,000", SHARE, 5e-5),
        ("3 / 4", AMOUNT, 0.75),
    ],
)
def test_a_number_is_read_as_meant(text, key, value):
    assert key.read(as_meant(text, key, is_share=key is SHARE)) == value


@pytest.mark.parametrize(
    ("text", "key", "readings"),
    [("1,500", AMOUNT, "1.5 or 1500"), ("2.000", COUNT, "2 or 2000"), ("25%", AMOUNT, "0.25 or 25")],
)
def test_two_readings_are_asked_about(text, key, readings):
    with pytest.raises(InputError, match=f"could be {readings}"):
        as_meant(text, key, is_share=False)


@pytest.mark.parametrize("text", ["1,5", "1,2,3", "1/0", "1/", "%", "3 4", "12,34.5", "1e999", "1e999%", "1e999/1e999"])
def test_anything_else_is_refused_as_it_was_typed(text):
    with pytest.raises(InputError, match=f"not “{text}”"):
        COUNT.read(as_meant(text, COUNT, is_share=False))
