// Packs one byte a cell into the words that life.wgsl works on.
@kernel
fn pack(bytes: table<u8>, cells: out<u32>) {
    let first = index().y * 32;
    for (var bit = 0u; bit < min(32, bytes.shape().y - first); bit++) {
        cells |= u32(bytes[index().x, first + bit] != 0) << bit;
    }
}
