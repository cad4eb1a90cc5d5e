// Burgers' equation on a ring, to the fourth order.
@kernel
fn burgers(@boundary(wrap) u: inout<f32>) {
    let slope = (8.0 * (u[1] - u[-1]) - u[2] + u[-2]) * (1.0 / 12.0);
    let bend = (16.0 * (u[1] + u[-1]) - u[2] - u[-2] - 30.0 * u) * (1.0 / 12.0);
    u += 0.2 * bend - 0.1 * u * slope;
}
