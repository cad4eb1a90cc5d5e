@kernel
fn scatter(at: in<u32>, value: in<f32>, total: accum<f32>) {
    total.add(at, value);
}
