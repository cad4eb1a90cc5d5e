"""The functions of NumPy that have a counterpart on the device."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

import widegrid

from ._array import Array

# These have NumPy's signatures, which others of the same name, such as `save`, need not.
_NAMES = """
    all any argmax argmin argsort around broadcast_to clip count_nonzero cumsum extract flip histogram max
    mean min moveaxis put ravel reshape round sort sum swapaxes take transpose where zeros_like
    allclose array_equal concatenate diff empty_like expand_dims full_like isclose ones_like roll squeeze
    median pad percentile quantile stack std var
"""


def _form(value: object) -> object:
    """For an Array, a NumPy array of its shape and type that takes no memory."""
    return np.broadcast_to(np.zeros((), value.dtype), value.shape) if isinstance(value, Array) else value


def _on_forms(function: Callable[..., Any], *args: object, **kwargs: object) -> Any:
    return function(*map(_form, args), **{name: _form(value) for name, value in kwargs.items()})


_FUNCTIONS: dict[object, Callable[..., Any]] = {
    **{getattr(np, name): getattr(widegrid, name) for name in _NAMES.split()},
    np.copy: Array.copy,
    np.amin: widegrid.min,
    np.amax: widegrid.max,
    **{
        function: functools.partial(_on_forms, function)
        for function in (np.shape, np.ndim, np.size, np.result_type, np.iscomplexobj, np.isrealobj)
    },
}


def dispatch(
    function: Callable[..., Any], types: Collection[type], args: tuple[Any, ...], kwargs: Mapping[str, Any]
) -> Any:
    if not all(issubclass(kind, Array | np.ndarray) for kind in types):
        return NotImplemented
    if function is np.where and len(args) == 1:
        function = np.nonzero
    if function not in _FUNCTIONS:
        raise TypeError(
            f"widegrid has no {function.__module__}.{function.__name__}; "
            "to run NumPy's on the host, download the array first with a.numpy()"
        )
    return _FUNCTIONS[function](*args, **kwargs)
