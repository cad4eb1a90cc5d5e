// The live cells of each word.
@kernel
fn count(cells: in<u32>, counts: out<u8>) {
    counts = countOneBits(cells);
}
