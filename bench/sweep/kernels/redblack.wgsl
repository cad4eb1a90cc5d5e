// Successive over-relaxation, on the red cells and then on the black.
fn relaxed(u: in<f32>, colour: u32) -> f32 {
    let mean = 0.25 * (u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1]);
    return select(u, u + 1.5 * (mean - u), (index().x + index().y) % 2 == colour);
}

@kernel
fn red(@boundary(constant) u: inout<f32>) {
    u = relaxed(u, 0);
}

@kernel
fn black(u: inout<f32>) {
    u = relaxed(u, 1);
}
