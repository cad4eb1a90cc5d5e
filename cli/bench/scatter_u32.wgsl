@kernel
fn scatter(at: in<u32>, value: in<u32>, total: accum<u32>) {
    total.add(at, value);
}
