"""The second group's keys are the first's with `b_` in front. Exchanging the two lets one set of code serve both."""

from collections.abc import Mapping
from typing import TypeVar

from explorer.families import FAMILIES
from explorer.scenario import link_keys as k

T = TypeVar("T")

SECOND = "b_"
OF_A_GROUP = frozenset(
    key.name
    for family in FAMILIES.values()
    for key in (
        *family.priors.keys,
        *family.data.stated,
        *family.data.kept,
        *k.OF_A_GROUP,
    )
)


def other_name(name: str) -> str:
    """Of a key, or of a box in its table."""
    key, dot, cell = name.partition(".")
    if key in OF_A_GROUP:
        return SECOND + name
    return key.removeprefix(SECOND) + dot + cell if key.removeprefix(SECOND) in OF_A_GROUP else name


def exchanged(by_name: Mapping[str, T]) -> dict[str, T]:
    return {other_name(name): value for name, value in by_name.items()}


def is_seconds(name: str) -> bool:
    return len(other_name(name)) < len(name)
