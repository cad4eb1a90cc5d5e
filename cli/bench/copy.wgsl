@kernel
fn copy(a: in<f32>, b: out<f32>) {
    b = a;
}
