@kernel
fn heat(u: inout<f32>, alpha: f32 = 0.2) {
    u += alpha * (u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1] - 4.0 * u[0, 0]);
}
