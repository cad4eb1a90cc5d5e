"""One call of an elementwise function: Python's operands in, an Array out."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _array, _core
from ._types import scalar_of

_COMPARISONS = frozenset({"equal", "not_equal", "less", "less_equal", "greater", "greater_equal"})
_LEAST, _GREATEST = -(2**63), 2**64 - 1


def _is_loose(item: object) -> bool:
    """Whether it is a Python number, which has no dtype of its own."""
    return type(item) in (float, int, bool)


def _raise_as_numpy(name: str, operands: Sequence[Any], out: Any) -> None:
    """Raises the TypeError or OverflowError that NumPy has for such operands, if it has one."""
    empty = [item if _is_loose(item) else np.empty(0, item.dtype) for item in operands]
    target = {} if out is None else {"out": np.empty(0, out.dtype)}
    try:
        with np.errstate(all="ignore"):
            getattr(np, name)(*empty, **target)
    except (TypeError, OverflowError) as error:
        raise error from None
    except ValueError:
        return


def _within_64_bits(name: str, operands: Sequence[Any], number: int) -> float:
    """What stands for an integer that no type holds."""
    if not any(
        isinstance(item, float) or (not _is_loose(item) and item.dtype.kind == "f") for item in operands
    ):
        if name in _COMPARISONS:
            return math.inf if number > 0 else -math.inf
        _raise_as_numpy(name, operands, None)
    return float(number)


def apply(name: str, given: Sequence[Any], out: Any = None) -> Any:
    """Operands that are not on a device go to that of the first Array, or else to the default one."""
    cls = _array.Array
    if isinstance(out, tuple) and len(out) == 1:
        out = out[0]
    if not (out is None or isinstance(out, cls | np.ndarray)):
        raise TypeError(f"out must be an Array or a NumPy array, not {type(out).__name__}")
    operands = [item if isinstance(item, cls) or _is_loose(item) else _host(item) for item in given]
    anchor = next((item for item in (*operands, out) if isinstance(item, cls)), None)
    if anchor is None:
        first = next((i for i, item in enumerate(operands) if not _is_loose(item)), 0)
        anchor = operands[first] = _array.asarray(operands[first])
    handles: list[Any] = []
    for item in operands:
        if isinstance(item, cls):
            handles.append(item.handle)
        elif _is_loose(item):
            fits = type(item) is not int or _LEAST <= item <= _GREATEST
            handles.append(item if fits else _within_64_bits(name, operands, item))
        elif item.ndim == 0:
            scalar = scalar_of(item.dtype)
            handles.append((item[()].item(), scalar))
        else:
            handles.append(_array.asarray(item, device=anchor.device).handle)
    if isinstance(out, cls):
        out._check_writable()
    try:
        result = _core.elementwise(name, handles, out.handle if isinstance(out, cls) else None)
    except _core.InputError:
        _raise_as_numpy(name, operands, out)
        raise
    if not isinstance(out, cls):
        return cast_into(cls(result), out)
    out._changed()
    return out


def _host(item: Any) -> Any:
    """Masked arrays and those on disk stay what they are, for asarray to deal with."""
    return item if isinstance(getattr(item, "dtype", None), np.dtype) else np.asarray(item)


def cast_into(result: "_array.Array", out: Any) -> Any:
    """Puts a result into `out`, if there is one, as a ufunc does: broadcast, and in any type of its kind."""
    if out is None:
        return result
    if not isinstance(out, np.ndarray):
        return apply("where", (True, result, result), out)
    if out.shape == result.shape:
        result.store(out)
    else:
        np.copyto(out, result.numpy())
    return out
