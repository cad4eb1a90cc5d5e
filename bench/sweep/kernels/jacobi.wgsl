// Poisson's equation, with some cells held.
@kernel
fn relax(@boundary(nearest) u: inout<f32>, f: in<f32>, held: in<bool>) {
    if (!held) {
        u = 0.25 * (u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1] + 0.01 * f);
    }
}
