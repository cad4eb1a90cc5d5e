"""Ways to write a stencil of reach 1 with repeated edges, which Inductor can fuse into one kernel.

Which is fastest depends on the stencil and on the release, so the benchmark times them all.
"""

from collections.abc import Callable

import torch
from works import Array, Correlate, Taps


def clamped(u: Array, taps: Taps) -> Array:
    """Inductor turns the padding into clamped indices."""
    padded = torch.nn.functional.pad(u[None, None], (1, 1) * u.ndim, mode="replicate")[0, 0]
    terms = []
    for offset, weight in taps:
        window = padded
        for axis, d in enumerate(offset):
            window = window.narrow(axis, 1 + d, u.shape[axis])
        terms.append(weight * window)
    return sum(terms[1:], terms[0])


def shift_masked(u: Array, axis: int, d: int) -> Array:
    """Masked loads at plain offsets."""
    inner = u.narrow(axis, max(d, 0), u.shape[axis] - 1)
    return torch.nn.functional.pad(inner, (0, 0) * (u.ndim - 1 - axis) + (max(-d, 0), max(d, 0)))


def shift_rolled(u: Array, axis: int, d: int) -> Array:
    """Loads at wrapped offsets."""
    return torch.roll(u, -d, axis)


def with_edges_selected(shift: Callable[[Array, int, int], Array]) -> Correlate:
    """Shifts the array, and takes the unshifted cell wherever the shifted one lies outside."""

    def correlate(u: Array, taps: Taps) -> Array:
        terms = []
        for offset, weight in taps:
            moved = u
            for axis, d in enumerate(offset):
                if d != 0:
                    size = u.shape[axis]
                    along = torch.arange(size, device=u.device).reshape((size,) + (1,) * (u.ndim - 1 - axis))
                    moved = torch.where(along == (size - 1 if d > 0 else 0), moved, shift(moved, axis, d))
            terms.append(weight * moved)
        return sum(terms[1:], terms[0])

    return correlate


FORMULATIONS: dict[str, Correlate] = {
    "clamped": clamped,
    "masked": with_edges_selected(shift_masked),
    "rolled": with_edges_selected(shift_rolled),
}
