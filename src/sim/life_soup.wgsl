// Halves each cell's chance of being alive, and adds a half if `raise`. So one call for each binary digit of a
// density, from the lowest up, gives that density.
@kernel
fn stir(cells: inout<u32>, noise: in<u32>, raise: u32, spare: u32) {
    cells = select(cells & noise, cells | noise, raise != 0);
    if (index().y == shape().y - 1) {
        cells &= ~0u >> spare;
    }
}
