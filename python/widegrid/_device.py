"""Devices, and the one that is used when none is named."""

import os
import threading
from collections.abc import Mapping
from typing import Literal, Self

from . import _core
from ._choice import choose

type Storage = Literal["auto", "buffer", "texture"]


def _bytes(size: float | str) -> int:
    return _core.parse_bytes(size if isinstance(size, str) else str(int(size)))


class Device:
    """A WebGPU device. The options are those of the command line.

    Args:
        limits: The adapter's best, or exactly what WebGPU guarantees.
        limit: Single limits to lower, by their WebGPU names.
        storage: Where cells live.
        memory: The most device memory to use, in bytes or as in "2GiB". Larger jobs stream.
        host_memory: The most host memory for arrays that do not fit the device.
        scratch: The folder for arrays that fit neither.
        adapter: Part of an adapter's name, driver, backend or kind, or its number.
    """

    handle: _core.Device

    def __init__(
        self,
        *,
        limits: Literal["native", "default", "compat"] = "native",
        limit: Mapping[str, int] | None = None,
        storage: Storage = "auto",
        memory: int | str | None = None,
        host_memory: int | str | None = None,
        scratch: str | os.PathLike[str] = "",
        adapter: str | int = "",
    ) -> None:
        self.handle = _core.Device(
            choose(_core.LimitSet, limits, "limits"),
            {name: max(int(value), 0) for name, value in (limit or {}).items()},
            choose(_core.Storage, storage, "storage"),
            0 if memory is None else _bytes(memory),
            None if host_memory is None else _bytes(host_memory),
            scratch,
            str(adapter),
        )

    @classmethod
    def _of(cls, handle: _core.Device) -> Self:
        device = cls.__new__(cls)
        device.handle = handle
        return device

    @property
    def adapter(self) -> _core.Adapter:
        return self.handle.adapter

    @property
    def limits(self) -> dict[str, int]:
        """Those in force, by their WebGPU names."""
        return self.handle.limits

    @property
    def has_float64(self) -> bool:
        """Whether it can compute in float64. Every device can store, compare and sort it."""
        return self.handle.float64

    def sync(self) -> None:
        """Waits for all queued work."""
        self.handle.sync()

    def trim(self) -> None:
        """Gives back the memory that is kept for reuse."""
        self.handle.trim()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and self.handle.address == other.handle.address

    def __hash__(self) -> int:
        return self.handle.address

    def __repr__(self) -> str:
        return f"<Device {self.adapter.name}>"


_default: Device | None = None
_opening = threading.Lock()


def default_device() -> Device:
    """The device of arrays that are made without one. It is opened on first use."""
    global _default
    with _opening:
        _default = _default or Device()
        return _default


def set_default_device(device: Device | None) -> None:
    """Changes it for later arrays. None stands for the best adapter."""
    global _default
    _default = device


def show_progress(shown: bool) -> None:
    """Says whether long calls show a bar, as they do at first, when stderr is a terminal."""
    _core.set_quiet(not shown)
