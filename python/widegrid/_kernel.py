"""Kernels: what happens to one cell."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Never

import numpy as np

from . import _core
from ._arguments import whole_number
from ._array import Array, asarray
from ._choice import choose
from ._device import Device, default_device
from ._types import dtype_of

type Boundary = str | Sequence[str]


def boundary_of(boundary: Boundary) -> _core.Boundary:
    """Reads "wrap", "constant:1.5" or a mode for each axis."""
    if not isinstance(boundary, Iterable):
        raise TypeError(f'a boundary is a name, such as "wrap" or "constant:0", not {boundary!r}')
    return _core.Boundary.parse(boundary if isinstance(boundary, str) else ",".join(boundary))


class Kernel:
    """WGSL with `@kernel` functions, given as text or as the path of a .wgsl file.

    It runs on the device of its arrays. Mistakes raise `KernelError`, with `name` as the file.
    """

    def __init__(
        self, source: str | os.PathLike[str], name: str | None = None, *, device: Device | None = None
    ) -> None:
        if isinstance(source, str) and source.lower().endswith(".wgsl") and "@kernel" not in source:
            source = Path(source)
        if not isinstance(source, str):
            name, source = name or os.fspath(source), Path(source).read_bytes().decode()
        self._source, self._name = source, name or "kernel.wgsl"
        self._device = (device or default_device()).handle
        self._kernel = _core.Kernel(self._device, self._source, self._name)
        self._on = {self._device.address: self._kernel}
        self._arrays = {
            each.name: (each.type, each.output) for each in self._kernel.parameters if each.is_array
        }

    def _for(self, device: _core.Device) -> _core.Kernel:
        if device.address not in self._on:
            self._on[device.address] = _core.Kernel(device, self._source, self._name)
        return self._on[device.address]

    def __call__(
        self,
        /,
        *unnamed: Never,
        steps: int | None = None,
        first_step: int = 0,
        boundary: Boundary | Mapping[str, Boundary] | None = None,
        until: str | None = None,
        every: int = 100,
        tuning: Literal["auto", "never", "now"] = "auto",
        schedule: str | None = None,
        **arguments: Any,
    ) -> _core.RunReport:
        """Queues the steps. The kernel's parameters are keywords too.

        A NumPy, h5py or Zarr array is uploaded for the call, and is updated in place if the kernel writes it.

        Args:
            steps: 1 by default. With `until`, the most, which is then a million by default.
            first_step: What `iteration()` gives in the first step.
            boundary: Such as "wrap" or "constant:1.5"; one for each axis; or a dict of these by array name.
            until: A condition on a one-cell accum, such as "res<1e-6", that is tested `every` so many steps.
            tuning: When to time other schedules.
            schedule: One to use in any case.
        """
        if unnamed:
            raise TypeError(f"a kernel's arguments go by name, such as {next(iter(self._arrays))}=...")
        arrays = {name: given for name, given in arguments.items() if name in self._arrays}
        device = next((a._own.device for a in arrays.values() if isinstance(a, Array)), self._device)
        uploaded: dict[int, Array] = {}
        written: dict[int, Any] = {}
        for name, given in arrays.items():
            cell, output = self._arrays[name]
            array = given
            if not isinstance(given, Array):
                if output:
                    written[id(given)] = _checked_target(name, given)
                if id(given) not in uploaded:
                    uploaded[id(given)] = asarray(given, device=Device._of(device))
                array = uploaded[id(given)]
            elif output:
                array._check_writable()
            if not array._as(cell).type.equals(cell) and output and array.dtype.names is None:
                raise _core.InputError(
                    f"'{name}' is written as {cell}, but the array holds {array._type}; "
                    f"convert it first, with astype('{dtype_of(cell)}')"
                )
            arrays[name] = array
        for name, array in arrays.items():
            # One array may be two parameters of different grouping.
            arguments[name] = array._own
        general, by_name = None, {}
        if isinstance(boundary, Mapping):
            by_name = {name: boundary_of(each) for name, each in boundary.items()}
        elif boundary is not None:
            general = boundary_of(boundary)
        report = self._for(device).call(
            arguments,
            None if steps is None else whole_number("steps", steps),
            whole_number("first_step", first_step),
            general,
            by_name,
            until,
            whole_number("every", every),
            choose(_core.Tuning, tuning, "tuning"),
            schedule,
        )
        for name, array in arrays.items():
            if self._arrays[name][1]:
                array._changed()
        for key, target in written.items():
            uploaded[key].store(target)
        return report


def _checked_target(name: str, target: Any) -> Any:
    if not (target.flags.writeable if isinstance(target, np.ndarray) else hasattr(target, "chunks")):
        raise _core.InputError(
            f"'{name}' is written, so it takes an Array or a writable NumPy, h5py or Zarr array"
        )
    return target
