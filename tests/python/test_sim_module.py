import numpy as np
import pytest
from scipy import ndimage

import widegrid as wg
from widegrid import sim

RNG = np.random.default_rng


def test_heat(device):
    u, source = RNG(0).random((2, 37, 53))
    fixed = u > 0.9
    heat = sim.Heat(
        u,
        conductivity=np.full(u.shape, 2),
        source=source,
        fixed=fixed,
        dt=0.1,
        boundary="wrap",
        device=device,
    )
    heat.step(4)
    heat.step()
    for _ in range(5):
        u = np.where(fixed, u, u + 0.1 * (2 * ndimage.laplace(u, mode="wrap") + source))
    assert (heat.steps, heat.dt) == (5, 0.1)
    np.testing.assert_allclose(heat.result().numpy(), u, atol=1e-5)


def test_heat_starts_cold_and_insulated():
    heat = sim.Heat(source=np.ones((5, 6), np.float32))
    heat.step(10)
    np.testing.assert_allclose(heat.result().numpy(), np.full((5, 6), 10 * heat.dt), rtol=1e-6)


def test_life(device):
    cells = RNG(1).random((41, 70)) < 0.4
    life = sim.Life(wg.asarray(cells * -0.5, device=device), rule="23/36", edges="dead")
    life.step(3)
    for _ in range(3):
        around = ndimage.correlate(cells.astype(int), np.ones((3, 3)), mode="constant") - cells
        cells = np.where(cells, np.isin(around, [2, 3]), np.isin(around, [3, 6]))
    np.testing.assert_array_equal(life.result().numpy(), cells.astype(np.uint8), strict=True)
    assert (life.rule, life.population()) == ("B36/S23", cells.sum())


def test_life_from_patterns_and_soup(tmp_path):
    glider = "x = 3, y = 3\nbob$2bo$3o!"
    (tmp_path / "glider.rle").write_text(glider)
    moved = sim.Life(shape=(9, 9), pattern=tmp_path / "glider.rle")
    moved.step(4)
    start = sim.Life(shape=(9, 9), pattern=glider).result().numpy()
    assert start.sum() == 5
    np.testing.assert_array_equal(moved.result().numpy(), np.roll(start, (1, 1), (0, 1)))
    assert 1800 < sim.Life(shape=(100, 100), density=0.2, seed=3).population() < 2200


def test_reaction():
    state = RNG(2).random((20, 30, 2))
    reaction = sim.Reaction(state, preset="maze", kill=0.05, diffusion_u=0.2)
    reaction.step()
    u, v = state[..., 0], state[..., 1]
    du = 0.2 * ndimage.laplace(u, mode="wrap") - u * v * v + 0.029 * (1 - u)
    dv = 0.08 * ndimage.laplace(v, mode="wrap") + u * v * v - 0.079 * v
    np.testing.assert_allclose(reaction.result().numpy(), state + np.stack([du, dv], -1), atol=1e-6)


def test_a_shear_wave_decays_by_the_viscosity():
    wave = 2 * np.pi / 32
    velocity = np.zeros((32, 8, 2))
    velocity[..., 1] = np.sin(wave * np.arange(32))[:, None]
    fluid = sim.Fluid(velocity=velocity, flow="periodic", reynolds=10, length=20, speed=0.05)
    fluid.step(100)
    assert (fluid.length, fluid.speed, fluid.viscosity) == (20, 0.05, pytest.approx(0.1))
    np.testing.assert_allclose(fluid.result().numpy(), velocity * np.exp(-0.1 * wave**2 * 100), atol=0.01)


def test_particles_follow_the_field_that_they_were_given():
    field = wg.asarray(np.broadcast_to(np.float32([0.5, -0.25]), (16, 24, 2)))
    particles = sim.Particles(field, count=100, dt=1)
    field[...] = 0
    start = particles.result().numpy()["position"]
    particles.step(4)
    np.testing.assert_allclose(
        (particles.result().numpy()["position"] - start) % (16, 24), [[2, 23]] * 100, atol=1e-4
    )
    density = particles.density()
    density[...] = 0
    assert (particles.density().sum(), density.sum()) == (100, 0)


@pytest.mark.parametrize(
    "make",
    [
        lambda: sim.Heat.example((32, 48)),
        lambda: sim.Life(shape=(32, 48)),
        lambda: sim.Reaction(shape=(32, 48), seed=1),
        lambda: sim.Fluid(obstacles=sim.cylinder((32, 48)), reynolds=10, view="vorticity"),
        lambda: sim.Particles(shape=(32, 48), count=500),
    ],
)
def test_results_are_the_callers_own(make):
    simulation, twin = make(), make()
    simulation.step(2)
    held, spoiled = simulation.result(), simulation.result()
    before = held.numpy()
    spoiled[...] = np.zeros_like(before)
    simulation.step(3)
    twin.step(2)
    twin.step(3)
    np.testing.assert_array_equal(held.numpy(), before)
    np.testing.assert_array_equal(simulation.result().numpy(), twin.result().numpy())
    assert not np.array_equal(simulation.result().numpy(), before)
    assert simulation.render(width=200, height=130).shape == (130, 200, 4)
    assert simulation._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("make", "text"),
    [
        (lambda: sim.Heat(), "needs initial"),
        (lambda: sim.Heat(np.ones((4, 4), np.float32), dt=1), "unstable"),
        (lambda: sim.Heat.example((8, 8)).step(-1), "count of steps"),
        (lambda: sim.Life(), "needs a shape"),
        (lambda: sim.Life(np.ones((4, 4), bool), seed=1), "seed cannot be given with initial"),
        (lambda: sim.Life(shape=(4, 4), edges="open"), "wrap, dead"),
        (lambda: sim.Reaction(shape=(4, 4), preset="zebra"), "coral"),
        (lambda: sim.Fluid(shape=(32, 32), velocity=np.zeros((8, 8, 2), np.float32), reynolds=10), "8x8"),
        (lambda: sim.Particles(np.zeros((8, 8, 3), np.float32)), "field"),
    ],
)
def test_refusals(make, text):
    with pytest.raises(ValueError, match=text):
        make()
