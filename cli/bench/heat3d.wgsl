@kernel
fn heat3d(u: inout<f32>, alpha: f32 = 0.125) {
    u += alpha * (u[-1, 0, 0] + u[1, 0, 0] + u[0, -1, 0] + u[0, 1, 0] + u[0, 0, -1] + u[0, 0, 1] - 6.0 * u[0, 0, 0]);
}
