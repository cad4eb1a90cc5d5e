// Diffuses heat over a plate. Stable for alpha up to 0.25.
//
//     widegrid run heat.wgsl u=plate.npy alpha=0.1 --steps 1000 -o u=result.npy

@kernel
fn heat(u: inout<f32>, alpha: f32 = 0.2) {
    u += alpha * (u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1] - 4.0 * u[0, 0]);
}
