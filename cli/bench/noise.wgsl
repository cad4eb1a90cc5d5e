// Uniform numbers below `scale`, from a hash of the flat index. bench/peers.py makes the same ones.
@kernel
fn noise(cell: out<f32>, seed: u32, scale: f32) {
    var x = index64().x + seed * 0x3c6ef372u;
    x = (x ^ (x >> 16u)) * 0x2c1b3c6du;
    x = (x ^ (x >> 15u)) * 0x297a2d39u;
    cell = f32(x >> 8u) * (scale / 16777216.0);
}
