"""Simulations on grids of any size.

Each copies the arrays that it is given, and every array that it returns is the caller's own.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._arguments import device_of, sides, whole_number
from ._array import Array, asarray, zeros
from ._choice import choose
from ._device import Device
from ._kernel import boundary_of
from ._types import scalar_of
from ._view import RenderOptions, draw, thumbnail

__all__ = ["Fluid", "Heat", "Life", "Particles", "Reaction", "Simulation", "cylinder"]


def _handle(array: ArrayLike | None, device: Device) -> _core.Array | None:
    return None if array is None else asarray(array, device=device).handle


def _refuse_beside(start: str, **others: object) -> None:
    for name, value in others.items():
        if value is not None:
            raise _core.InputError(f"{name} cannot be given with {start}")


def _shape(shape: Sequence[int] | None, *arrays: _core.Array | None) -> list[int]:
    """The shape that is given, or else that of the first array."""
    if shape is not None:
        return sides(shape)
    for array in arrays:
        if array is not None:
            return list(array.shape)
    raise _core.InputError("a simulation needs a shape, or an array that has it")


class Simulation:
    """What all simulations have in common."""

    _handle: _core.Simulation

    def step(self, count: int = 1) -> None:
        """Takes that many more steps. If it is interrupted, cells are left at different steps."""
        self._handle.step(whole_number("the count of steps", count))

    @property
    def steps(self) -> int:
        """The steps so far."""
        return self._handle.steps

    def result(self) -> Array:
        """A copy of the state. Later steps do not change it, and changing it does not affect them."""
        return Array(self._handle.result())

    def render(self, **options: Unpack[RenderOptions]) -> Array:
        """A picture of the state. The options are those of `widegrid.render`."""
        return draw(self._handle.picture(), options)

    def _repr_png_(self) -> bytes | None:
        return thumbnail(self._handle.picture)

    def __repr__(self) -> str:
        return f"<widegrid.sim.{type(self).__name__} at step {self.steps}>"


class Heat(Simulation):
    """Conduction in 2-D or 3-D: du/dt = div(conductivity grad u) + source. The result is u, as float32.

    u starts as `initial`, or 0, and stays so where `fixed` is not zero. `boundary` is "reflect", which
    insulates, "wrap" or "constant:T". `dt` is by default 0.8 of the longest stable step.
    """

    _handle: _core.Heat

    def __init__(
        self,
        initial: ArrayLike | None = None,
        *,
        conductivity: ArrayLike | None = None,
        source: ArrayLike | None = None,
        fixed: ArrayLike | None = None,
        dt: float | None = None,
        boundary: str | Sequence[str] = "reflect",
        device: Device | None = None,
    ) -> None:
        device = device_of(device, initial, conductivity, source, fixed)
        u, k, warming, held = (_handle(array, device) for array in (initial, conductivity, source, fixed))
        if u is None:
            if k is None and warming is None and held is None:
                raise _core.InputError(
                    "Heat needs initial, conductivity, source or fixed; or see Heat.example"
                )
            u = zeros(tuple(_shape(None, k, warming, held)), device=device).handle
        self._handle = _core.Heat.create(u, k, warming, held, dt, boundary_of(boundary))

    @classmethod
    def example(cls, shape: Sequence[int], *, device: Device | None = None) -> Heat:
        """A plate or block with cold edges, in which heat is made among baffles that conduct badly."""
        heat = cls.__new__(cls)
        heat._handle = _core.Heat.example(device_of(device).handle, sides(shape))
        return heat

    @property
    def dt(self) -> float:
        """The time of a step."""
        return self._handle.dt


class Life(Simulation):
    """Life, or another `rule` such as "B36/S23", at one bit a cell. The result is uint8, 0 or 1.

    It starts from `initial`, alive where that is not zero. Or it starts in a grid of `shape`, from a centred
    `pattern` (RLE or plaintext, as text or a Path), or from random cells of a `density` and `seed`.
    """

    _handle: _core.Life

    def __init__(
        self,
        initial: ArrayLike | None = None,
        *,
        shape: Sequence[int] | None = None,
        pattern: str | os.PathLike[str] | None = None,
        density: float | None = None,
        seed: int | None = None,
        rule: str | None = None,
        edges: Literal["wrap", "dead"] = "wrap",
        device: Device | None = None,
    ) -> None:
        options = rule, choose(_core.LifeEdges, edges, "edges")
        device = device_of(device, initial)
        if initial is not None:
            _refuse_beside("initial", shape=shape, pattern=pattern, density=density, seed=seed)
            self._handle = _core.Life.create(asarray(initial, bool, device).handle, *options)
        elif pattern is not None:
            _refuse_beside("pattern", density=density, seed=seed)
            text, name = (
                (pattern, "pattern")
                if isinstance(pattern, str)
                else (Path(pattern).read_text("utf-8", "replace"), os.fspath(pattern))
            )
            self._handle = _core.Life.from_pattern(device.handle, _shape(shape), text, name, *options)
        else:
            soup = 0.5 if density is None else density, whole_number("seed", seed or 0)
            self._handle = _core.Life.from_soup(device.handle, _shape(shape), *soup, *options)

    @property
    def rule(self) -> str:
        """Such as "B3/S23"."""
        return self._handle.rule

    def population(self) -> int:
        """The number of live cells."""
        return self._handle.population()


class Reaction(Simulation):
    """The Gray-Scott reaction in 2-D or 3-D. The result is float32, with (u, v) as a last axis.

    It starts from such an `initial` state, or from drops that `seed` (0) scatters over a grid of `shape`.
    `preset` is coral, mitosis, spots, maze, holes, worms or waves; `feed` and `kill` override its rates.
    """

    def __init__(
        self,
        initial: ArrayLike | None = None,
        *,
        shape: Sequence[int] | None = None,
        seed: int | None = None,
        preset: str = "coral",
        feed: float | None = None,
        kill: float | None = None,
        diffusion_u: float = 0.16,
        diffusion_v: float = 0.08,
        boundary: str | Sequence[str] = "wrap",
        device: Device | None = None,
    ) -> None:
        presets = _core.reaction_presets()
        if preset not in presets:
            raise _core.InputError(f"preset must be one of {', '.join(presets)}, not {preset!r}")
        feed = presets[preset][0] if feed is None else feed
        kill = presets[preset][1] if kill is None else kill
        options = _core.ReactionOptions(feed, kill, diffusion_u, diffusion_v, boundary_of(boundary))
        device = device_of(device, initial)
        if initial is None:
            drops = whole_number("seed", seed or 0, 32)
            self._handle = _core.Reaction.from_drops(device.handle, _shape(shape), options, drops)
        else:
            _refuse_beside("initial", shape=shape, seed=seed)
            self._handle = _core.Reaction.create(asarray(initial, device=device).handle, options)


class Fluid(Simulation):
    """Incompressible flow in 2-D or 3-D, by the lattice Boltzmann method.

    The result and the first `velocity` are in units of the driving `speed` (cells a step), with a component
    for each axis as a last axis. `obstacles` are solid where they are not zero. Either gives the `shape`.
    `reynolds` is speed * length / viscosity. `precision` is that of the stored state: float32 or float16.
    `view` is what pictures show. A flow that has diverged raises a ValueError that says what to change.
    """

    _handle: _core.Fluid

    def __init__(
        self,
        *,
        shape: Sequence[int] | None = None,
        flow: Literal["tunnel", "cavity", "periodic"] = "tunnel",
        obstacles: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        reynolds: float = 100,
        length: float | None = None,
        speed: float | None = None,
        precision: DTypeLike = np.float32,
        view: Literal["speed", "vorticity"] = "speed",
        device: Device | None = None,
    ) -> None:
        device = device_of(device, obstacles, velocity)
        solid, start = _handle(obstacles, device), _handle(velocity, device)
        if shape is None and solid is None and start is not None:
            shape = start.shape[:-1]
        kind, shown = choose(_core.Flow, flow, "flow"), choose(_core.FluidView, view, "view")
        stored = scalar_of(precision)
        self._handle = _core.Fluid.create(
            device.handle, _shape(shape, solid), kind, reynolds, length, speed, stored, solid, start, shown
        )

    @property
    def length(self) -> float:
        """That of the Reynolds number, in cells."""
        return self._handle.length

    @property
    def speed(self) -> float:
        """The driving speed, in cells a step."""
        return self._handle.speed

    @property
    def viscosity(self) -> float:
        """In square cells a step."""
        return self._handle.viscosity


def cylinder(shape: Sequence[int], *, device: Device | None = None) -> Array:
    """Obstacles for a Fluid's tunnel: a cylinder near the inflow."""
    return Array(_core.cylinder_obstacle(device_of(device).handle, sides(shape)))


class Particles(Simulation):
    """Particles in a 2-D flow. The result has records of `position` and `velocity`, as (row, column).

    `field` is the flow's velocity, of the shape (rows, columns, 2); without one, eddies change with time.
    `shape` is that of the density. `count` particles start in so many `stripes`, or with 0 anywhere, and take
    up the flow's velocity in the time `inertia`. With `walls` the edges stop them; otherwise they wrap.
    """

    _handle: _core.Particles

    def __init__(
        self,
        field: ArrayLike | None = None,
        *,
        shape: Sequence[int] | None = None,
        count: int | None = None,
        seed: int = 0,
        dt: float | None = None,
        inertia: float | None = None,
        stripes: int | None = None,
        walls: bool = False,
        device: Device | None = None,
    ) -> None:
        device = device_of(device, field)
        self._handle = _core.Particles.create(
            device.handle,
            _handle(field, device),
            [] if shape is None else sides(shape),
            None if count is None else whole_number("count", count),
            whole_number("seed", seed),
            dt,
            inertia,
            None if stripes is None else whole_number("stripes", stripes, 32),
            bool(walls),
        )

    @property
    def dt(self) -> float:
        """The time of a step."""
        return self._handle.dt

    def density(self) -> Array:
        """A new array with the number of particles in each cell, as uint32."""
        return Array(self._handle.density())
