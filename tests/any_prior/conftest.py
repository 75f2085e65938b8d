import pytest

from explorer.families import notation
from tests.any_prior.kinds import Cut, Student


@pytest.fixture(autouse=True)
def listed_kinds(monkeypatch):
    monkeypatch.setattr(notation, "OTHER_KINDS", [*notation.OTHER_KINDS, Cut, Student])
