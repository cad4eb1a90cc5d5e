// Uniform numbers below `scale`. Follows hash.wgsl.
@kernel
fn noise(cell: out<Cell>, seed: u32, scale: f32) {
    cell = Seen(f32(hash(index64().x, seed) >> 8u) * (scale / 16777216.0));
}
