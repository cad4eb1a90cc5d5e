"""Arithmetic on arrays."""


class Operators:
    """The operators of Array."""
