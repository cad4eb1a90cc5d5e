// Follows the declarations of fluid.wgsl and of Mask. Makes walls of the obstacles, and finds their extent.
@kernel
fn place(obstacle: in<Mask>, kind: inout<u8>, found: accum<u32>) {
    let row = index()[RANK - 2];
    let column = index()[RANK - 1];
    if (obstacle != Mask()) {
        kind = WALL;
        found.max(0, shape()[RANK - 2] - row);  // The rows from the first obstacle on,
        found.max(1, row + 1);                  // and up to the last.
    } else {
        if (column == 0) { found.max(2, 1); }  // Whether the first column has a gap,
        if (column == shape()[RANK - 1] - 1) { found.max(3, 1); }  // and the last.
    }
}
