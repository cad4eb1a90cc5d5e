"""The kernels of the folder `kernels`, written for PyTorch and CuPy as their users would."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from typing import Any

type Array = Any
type Fields = dict[str, Array]
type Near = Callable[..., Array]


class Library:
    """What PyTorch and CuPy spell differently."""

    def __init__(self, xp: Any) -> None:
        self.xp, self.is_torch = xp, xp.__name__ == "torch"

    def cast(self, a: Array, dtype: str) -> Array:
        return a.to(getattr(self.xp, dtype)) if self.is_torch else a.astype(dtype)

    def indices(self, a: Array, axis: int) -> Array:
        along = self.xp.arange(a.shape[axis], **({"device": a.device} if self.is_torch else {}))
        return along.reshape([-1 if i == axis else 1 for i in range(a.ndim)])

    def near(self, a: Array, mode: str, reach: int = 1, rank: int | None = None) -> Near:
        """A function from offsets along the first `rank` axes to the shifted array."""
        rank = rank or a.ndim
        if mode == "wrap":
            return lambda *offset: self.xp.roll(a, [-d for d in offset], tuple(range(rank)))
        if not self.is_torch:
            padded = self.xp.pad(a, [(reach, reach)] * rank + [(0, 0)] * (a.ndim - rank), mode)
        elif mode == "constant":
            padded = self.xp.nn.functional.pad(a, (reach, reach) * rank)
        else:
            sides = (0, 0) * (a.ndim - rank) + (reach, reach) * rank
            padded = self.xp.nn.functional.pad(a[None, None], sides, mode="replicate")[0, 0]
        return lambda *offset: padded[
            tuple(slice(reach + d, reach + d + side) for d, side in zip(offset, a.shape, strict=False))
        ]


def faces(at: Near) -> Array:
    return at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)


def wave(lib: Library, p: Array, before: Array, c: Array) -> Fields:
    at, laplacian = lib.near(p, "constant", 4), -205 / 24 * p
    for d, weight in enumerate([8 / 5, -1 / 5, 8 / 315, -1 / 560], 1):
        ring = at(-d, 0, 0) + at(d, 0, 0) + at(0, -d, 0) + at(0, d, 0) + at(0, 0, -d) + at(0, 0, d)
        laplacian = laplacian + weight * ring
    return {"p": 2 * p - before + 0.1 * c * laplacian, "before": p}


def fdtd(lib: Library, ex: Array, ey: Array, ez: Array, hx: Array, hy: Array, hz: Array) -> Fields:
    x, y, z = (lib.near(a, "constant") for a in (ex, ey, ez))
    hx = hx - 0.5 * (z(0, 1, 0) - ez - y(1, 0, 0) + ey)
    hy = hy - 0.5 * (x(1, 0, 0) - ex - z(0, 0, 1) + ez)
    hz = hz - 0.5 * (y(0, 0, 1) - ey - x(0, 1, 0) + ex)
    x, y, z = (lib.near(a, "constant") for a in (hx, hy, hz))
    ex = ex + 0.5 * (hz - z(0, -1, 0) - hy + y(-1, 0, 0))
    ey = ey + 0.5 * (hx - x(-1, 0, 0) - hz + z(0, 0, -1))
    ez = ez + 0.5 * (hy - y(0, 0, -1) - hx + x(0, -1, 0))
    return {"ex": ex, "ey": ey, "ez": ez, "hx": hx, "hy": hy, "hz": hz}


def jacobi(lib: Library, u: Array, f: Array, held: Array) -> Fields:
    return {"u": lib.xp.where(held, u, 0.25 * (faces(lib.near(u, "edge")) + 0.01 * f))}


def shallow(lib: Library, h: Array, p: Array, q: Array) -> Fields:
    def flux(h: Array, along: Array, across: Array) -> list[Array]:
        speed = along / (4 + h)
        return [along, along * speed + 0.5 * (4 + h) ** 2, across * speed]

    def change(fields: list[Near], dy: int, dx: int) -> list[Array]:
        ahead, behind = (flux(*(at(s * dy, s * dx) for at in fields)) for s in (1, -1))
        return [a - b for a, b in zip(ahead, behind, strict=True)]

    near_h, near_p, near_q = (lib.near(a, "wrap") for a in (h, p, q))
    x, y = change([near_h, near_p, near_q], 0, 1), change([near_h, near_q, near_p], 1, 0)
    return {
        "h": 0.25 * faces(near_h) - 0.05 * (x[0] + y[0]),
        "p": 0.25 * faces(near_p) - 0.05 * (x[1] + y[2]),
        "q": 0.25 * faces(near_q) - 0.05 * (x[2] + y[1]),
    }


def anisotropic(lib: Library, u: Array) -> Fields:
    at = lib.near(u, "edge")
    return {"u": u + 0.2 * faces(lambda *d: (at(*d) - u) * lib.xp.exp(-4 * (at(*d) - u) ** 2))}


def bilateral(lib: Library, image: Array) -> Fields:
    centre = lib.cast(image, "float32")
    at = lib.near(centre, "edge", 2, rank=2)
    weighted: Array = 0
    total: Array = 0
    for dy, dx in product(range(-2, 3), repeat=2):
        squares = (at(dy, dx) - centre) ** 2
        distance = squares[..., 0:1] + squares[..., 1:2] + squares[..., 2:3] + squares[..., 3:4]
        weight = lib.xp.exp(-0.125 * (dy * dy + dx * dx) - 1e-4 * distance)
        weighted, total = weighted + weight * at(dy, dx), total + weight
    return {"image": lib.cast(weighted / total + 0.5, "uint8")}


def burgers(lib: Library, u: Array) -> Fields:
    at = lib.near(u, "wrap")
    slope = (8 * (at(1) - at(-1)) - at(2) + at(-2)) / 12
    bend = (16 * (at(1) + at(-1)) - at(2) - at(-2) - 30 * u) / 12
    return {"u": u + 0.2 * bend - 0.1 * u * slope}


def cyclic(lib: Library, s: Array) -> Fields:
    at, following = lib.near(s, "wrap"), (s + 1) & 15
    for offset in product((-1, 0, 1), repeat=2):
        s = lib.xp.where(at(*offset) == following, following, s)
    return {"s": s}


def advection(lib: Library, dye: Array, vy: Array, vx: Array) -> Fields:
    corners = []
    for axis, speed in enumerate((vy, vx)):
        place = lib.cast(lib.indices(dye, axis), "float32") - 2 * speed
        low = lib.xp.floor(place)
        sides = [(lib.cast(low, "int64") + d).clip(0, dye.shape[axis] - 1) for d in (0, 1)]
        corners.append(list(zip(sides, (1 - (place - low), place - low), strict=True)))
    terms = [wy * wx * dye[y, x] for (y, wy), (x, wx) in product(*corners)]
    return {"dye": terms[0] + terms[1] + terms[2] + terms[3]}


def separation(lib: Library, c: Array, mu: Array) -> Fields:
    mu = c * c * c - c - 0.5 * (faces(lib.near(c, "wrap")) - 4 * c)
    return {"c": c + 0.02 * (faces(lib.near(mu, "wrap")) - 4 * mu), "mu": mu}


def redblack(lib: Library, u: Array) -> Fields:
    parity = (lib.indices(u, 0) + lib.indices(u, 1)) & 1
    for colour in (0, 1):
        u = lib.xp.where(parity == colour, u + 1.5 * (0.25 * faces(lib.near(u, "constant")) - u), u)
    return {"u": u}


def excitable(lib: Library, v: Array, w: Array) -> Fields:
    v, w = lib.cast(v, "float32"), lib.cast(w, "float32")
    change = faces(lib.near(v, "edge")) - 3 * v - v * v * v - w
    return {"v": lib.cast(v + 0.1 * change, "float16"), "w": lib.cast(w + 0.01 * (v - 0.5 * w), "float16")}


@dataclass(frozen=True)
class Stencil:
    step: Callable[..., Fields]
    rank: int
    # The type of each field. Floats start below 1, and bytes below `levels`.
    fields: dict[str, str]
    channels: tuple[int, ...] = ()
    levels: int = 256
    tolerance: float = 2e-4
    # Further parameters of the kernel, and the fields that are passed for them.
    aliases: dict[str, str] = field(default_factory=dict)


def floats(names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), "float32")


STENCILS = {
    "wave": Stencil(wave, 3, floats("p before c")),
    "fdtd": Stencil(fdtd, 3, floats("ex ey ez hx hy hz")),
    "jacobi": Stencil(jacobi, 2, {**floats("u f"), "held": "bool"}),
    "shallow": Stencil(shallow, 2, floats("h p q")),
    "anisotropic": Stencil(anisotropic, 2, floats("u")),
    "bilateral": Stencil(bilateral, 2, {"image": "uint8"}, channels=(4,), tolerance=3),
    "burgers": Stencil(burgers, 1, floats("u")),
    "cyclic": Stencil(cyclic, 2, {"s": "uint8"}, levels=16, tolerance=0),
    "advection": Stencil(advection, 2, floats("dye vy vx"), tolerance=2e-3, aliases={"old": "dye"}),
    "separation": Stencil(separation, 2, floats("c mu")),
    "redblack": Stencil(redblack, 2, floats("u")),
    "excitable": Stencil(excitable, 2, {"v": "float16", "w": "float16"}, tolerance=5e-3),
}
