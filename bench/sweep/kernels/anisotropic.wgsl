// Perona and Malik's diffusion, which keeps edges.
fn flow(difference: f32) -> f32 {
    return difference * exp(-4.0 * difference * difference);
}

@kernel
fn diffuse(@boundary(nearest) u: inout<f32>) {
    u += 0.2 * (flow(u[-1, 0] - u) + flow(u[1, 0] - u) + flow(u[0, -1] - u) + flow(u[0, 1] - u));
}
