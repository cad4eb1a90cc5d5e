// True where noise below 1 is less than `scale`. Follows hash.wgsl.
@kernel
fn mask(cell: out<bool>, seed: u32, scale: f32) {
    cell = f32(hash(index64().x, seed) >> 8u) < scale * 16777216.0;
}
