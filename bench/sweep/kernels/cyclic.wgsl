// The cyclic automaton: a cell takes the next of 16 states if a neighbour has it.
@kernel
fn cycle(@boundary(wrap) s: inout<u8>) {
    let next = (s + 1) % 16;
    for (var dy = -1; dy <= 1; dy++) {
        for (var dx = -1; dx <= 1; dx++) {
            if (s[dy, dx] == next) { s = next; }
        }
    }
}
