// Uniform integers below `scale`. Follows hash.wgsl.
@kernel
fn integers(cell: out<u32>, seed: u32, scale: u32) {
    let x = hash(index64().x, seed);
    cell = (x ^ (x >> 16u)) % scale;
}
