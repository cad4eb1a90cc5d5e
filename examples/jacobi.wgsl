// Solves -laplace(u) = source with u = 0 outside, by Jacobi's method. `res` is the largest change in a step.
//
//     widegrid run jacobi.wgsl source=charge.npy --shape u=512x512 --until 'res<1e-6' -o u.npy

@kernel
fn jacobi(@boundary(constant, 0) u: inout<f32>, source: in<f32>, res: accum<f32>) {
    u = 0.25 * (u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1] + source);
    res.max(0, abs(u - u[0, 0]));
}
