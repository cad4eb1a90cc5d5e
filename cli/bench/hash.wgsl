// Bits that look random, from a cell's flat index. bench/peers.py makes the same ones.
fn hash(cell: u32, seed: u32) -> u32 {
    var x = cell + seed * 0x3c6ef372u;
    x = (x ^ (x >> 16u)) * 0x2c1b3c6du;
    return (x ^ (x >> 15u)) * 0x297a2d39u;
}
