"""NumPy's methods on arrays."""


class Methods:
    """The algorithms of Array."""
