// Rain on a pond. Edit anything: it keeps running.

@kernel
fn ripples(
    u: inout<f32>,  // The height of the water,
    v: inout<f32>,  // and how fast it rises.
    tension: f32 = 0.3,
    damping: f32 = 0.004,
) {
    let around = u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1];
    v += tension * (around - 4.0 * u) - damping * v;

    let drop = random(iteration() / 48u) * vec2f(shape());
    let r = distance(vec2f(index()), drop) / 4.0;
    let beat = sin(f32(iteration() % 48u) * radians(15.0));
    v += 0.1 * beat * exp(-r * r);
    u += v;
}

// A random point, from 0 to 1 on both axes.
fn random(seed: u32) -> vec2f {
    var h = (seed + 1u) * vec2u(747796405u, 2891336453u);
    h = (h ^ (h >> vec2u(15u))) * 2246822519u;
    return vec2f(h >> vec2u(8u)) / 16777216.0;
}
