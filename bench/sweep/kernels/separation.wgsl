// The Cahn-Hilliard equation, by way of the chemical potential.
fn laplacian(a: in<f32>) -> f32 {
    return a[-1, 0] + a[1, 0] + a[0, -1] + a[0, 1] - 4.0 * a;
}

@kernel
fn potential(@boundary(wrap) c: in<f32>, mu: out<f32>) {
    mu = c * c * c - c - 0.5 * laplacian(c);
}

@kernel
fn separate(@boundary(wrap) mu: in<f32>, c: inout<f32>) {
    c += 0.02 * laplacian(mu);
}
