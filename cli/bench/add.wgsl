@kernel
fn add(a: in<f32>, b: in<f32>, c: out<f32>) {
    c = a + b;
}
