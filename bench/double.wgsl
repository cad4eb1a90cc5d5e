@kernel
fn double(u: inout<f32>) {
    u *= 2.0;
}
