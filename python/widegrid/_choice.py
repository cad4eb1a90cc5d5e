"""Options that are given by name."""

from enum import Enum

from ._core import InputError


def choose[E: Enum](choices: type[E], name: str, option: str) -> E:
    try:
        return choices[name]
    except KeyError:
        raise InputError(f"{option} is one of {', '.join(choices.__members__)}, not {name!r}") from None
