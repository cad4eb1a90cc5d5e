fn laplacian(a: in<f32>) -> f32 {
    return a[-1, 0] + a[1, 0] + a[0, -1] + a[0, 1] - 4.0 * a[0, 0];
}

// With these rates, noise grows into patterns. With most others it fades to a constant, and checks nothing.
@kernel
fn gray_scott(u: inout<f32>, v: inout<f32>, feed: f32 = 0.055, kill: f32 = 0.062) {
    let reaction = u * v * v;
    u += 0.16 * laplacian(u) - reaction + feed * (1.0 - u);
    v += 0.08 * laplacian(v) + reaction - (feed + kill) * v;
}
