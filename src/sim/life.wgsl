// Life and its relatives, on 32 cells at once. Each word holds 32 cells of a row, the first in its lowest bit.
//
//     widegrid run life.wgsl cells=words.npy --steps 1000 -o cells=later.npy
//
// Add `--boundary constant` for dead edges.

// A count from 0 to 3 for each of 32 cells.
struct Count {
    ones: u32,
    twos: u32,
}

fn add(a: u32, b: u32, c: u32) -> Count {
    return Count(a ^ b ^ c, (a & b) | (c & (a | b)));
}

fn choose(condition: u32, no: u32, yes: u32) -> u32 {
    return (no & ~condition) | (yes & condition);
}

// Counts each cell with the two beside it, `dy` rows away.
fn count_row(cells: in<u32>, dy: i32, spare: u32) -> Count {
    let word = cells[dy, 0];
    var left = cells[dy, -1];
    var entry = 1u << 31;
    if (spare != 0) {
        // The ends of a row meet inside its last word. These shifts are products, which a GPU does alongside logic.
        left *= select(1u, 1u << spare, index().y == 0);
        entry = select(entry, entry >> spare, index().y == shape().y - 1);
        return add((word << 1) | (left >> 31), word, (word >> 1) + cells[dy, 1] * entry);
    }
    return add((word << 1) | (left >> 31), word, (word >> 1) | (cells[dy, 1] << 31));
}

// Whether a + b is in a set, in which bit 2n stands for n.
fn sum_is_in(sums: u32, a: u32, b: u32) -> u32 {
    var found = 0u;
    if ((sums & 1) != 0) { found |= ~(a | b); }
    if ((sums & 4) != 0) { found |= a ^ b; }
    if ((sums & 16) != 0) { found |= a & b; }
    return found;
}

// The same for a + b + 2c. For a constant set, this is a single gate with three inputs.
fn pairs_are_in(sums: u32, a: u32, b: u32, c: u32) -> u32 {
    return choose(c, sum_is_in(sums, a, b), sum_is_in(sums >> 4, a, b));
}

// Bit n of `birth` and `survival` stands for n live neighbours; the defaults are B3/S23.
// `spare` is the number of bits past the end of a row, in its last word. They must be zero, and stay so.
@kernel
fn life(@boundary(wrap) cells: inout<u32>, @const birth: u32 = 8, @const survival: u32 = 12, @const spare: u32 = 0) {
    let above = count_row(cells, -1, spare);
    let level = count_row(cells, 0, spare);
    let below = count_row(cells, 1, spare);
    let low = add(above.ones, level.ones, below.ones);
    let high = add(above.twos, level.twos, below.twos);

    // The nine cells hold low.ones + 2 * (low.twos + high.ones + 2 * high.twos) live ones.
    let totals = array(birth, survival << 1);
    var next: array<u32, 2>;
    for (var odd = 0u; odd < 2; odd++) {
        // A dead cell cannot see a total of 9, nor a live one of 0, so those follow the other kind of cell.
        let dead = ((totals[0] | (totals[1] & 512)) >> odd) & 0x155;
        let live = ((totals[1] | (totals[0] & 1)) >> odd) & 0x155;
        next[odd] = pairs_are_in(dead, low.twos, high.ones, high.twos);
        if (live != dead) {
            next[odd] = choose(cells, next[odd], pairs_are_in(live, low.twos, high.ones, high.twos));
        }
    }
    cells = choose(low.ones, next[0], next[1]);
    if (spare != 0) {
        cells &= select(~0u, ~0u >> spare, index().y == shape().y - 1);
    }
}
