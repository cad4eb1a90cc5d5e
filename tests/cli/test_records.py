"""NumPy records as a kernel's structs."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_array_equal

FIELDS = [("kind", "u1"), ("at", "<u4", (3,)), ("mass", "<f4")]
GROW = """struct P { mass: f32, at: vec3u, kind: u8 }
@kernel fn grow(p: inout<P>) { p.at.z += p.kind; p.mass *= 2.0; }"""


@pytest.mark.parametrize("align", [False, True])
@pytest.mark.parametrize("fields", list(itertools.permutations(FIELDS))[::2])
def test_any_field_order_and_padding(widegrid, fields, align):
    cells = np.zeros(500, np.dtype(list(fields), align=align))
    cells["kind"], cells["at"], cells["mass"] = (
        np.arange(500) % 251,
        np.arange(1500).reshape(-1, 3),
        np.arange(500) / 4,
    )
    np.save("p.npy", cells)
    result = widegrid.result(widegrid.kernel(GROW), "p=p.npy", "--storage", "texture" if align else "buffer")
    cells["at"][:, 2] += cells["kind"]
    cells["mass"] *= 2
    for name in cells.dtype.names:
        assert_array_equal(result[name], cells[name])


def test_a_mismatch_shows_both(widegrid):
    np.save("p.npy", np.zeros(3, [("kind", "u1"), ("at", "<u4", (2,)), ("mass", "<f4")]))
    message = widegrid.refusal("run", widegrid.kernel(GROW), "p=p.npy", "-o", "b.npy")
    assert "it holds: {kind: u8, at: vec2<u32>, mass: f32}\n" in message
    assert "wanted:   P {mass: f32, at: vec3<u32>, kind: u8}" in message
