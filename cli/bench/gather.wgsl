@kernel
fn gather(at: in<u32>, values: table<f32>, picked: out<f32>) {
    picked = values[at];
}
