// Uniform integers below `scale`. Follows hash.wgsl.
@kernel
fn integers(cell: out<Cell>, seed: u32, scale: u32) {
    let x = hash(index64().x, seed);
    cell = Seen((x ^ (x >> 16u)) % scale);
}
