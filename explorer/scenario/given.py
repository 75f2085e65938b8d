"""What every part of a scenario has in common: it holds what the user gave, and nothing else."""

from collections.abc import Container, Mapping
from typing import Any, TypeVar

from explorer.base.keys import Key

T = TypeVar("T")
Values = Mapping[str, Any]  # by the name of the key


class Given:
    """`part[key]` is the value or else the key's default, and `key in part` says whether it was given."""

    values: Values

    def __getitem__(self, key: Key[T]) -> T:
        return self.values.get(key.name, key.default)

    def __contains__(self, key: Key[Any]) -> bool:
        return key.name in self.values

    def get(self, key: Key[T]) -> T | None:
        return self.values.get(key.name)


def merged(values: Values, changes: Values) -> dict[str, Any]:
    """Return the values with the changes made. None takes one out, as does an empty text or list."""
    return {name: value for name, value in {**values, **changes}.items() if value not in (None, "", ())}


def among(values: Mapping[str, T], names: Container[str]) -> dict[str, T]:
    return {name: value for name, value in values.items() if name in names}


def apart_from(values: Mapping[str, T], names: Container[str]) -> dict[str, T]:
    return {name: value for name, value in values.items() if name not in names}


def names(*keys: Key[Any] | None) -> frozenset[str]:
    return frozenset(key.name for key in keys if key)
