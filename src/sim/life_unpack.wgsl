// One byte for each cell of the words that life.wgsl works on.
@kernel
fn unpack(cells: table<u32>, bytes: out<u8>) {
    bytes = (cells[index().x, index().y / 32] >> (index().y % 32)) & 1;
}
