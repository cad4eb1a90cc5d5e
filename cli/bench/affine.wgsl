@kernel
fn affine(u: inout<f32>) {
    u = 2.0 * u + 1.0;
}
