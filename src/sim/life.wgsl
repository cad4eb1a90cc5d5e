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

// Here and below, the spelling is one that drivers turn into a single gate with three inputs for each result.
fn add(a: u32, b: u32, c: u32) -> Count {
    return Count(a ^ b ^ c, c ^ ((c ^ a) & (c ^ b)));
}

fn choose(condition: u32, no: u32, yes: u32) -> u32 {
    return no ^ ((no ^ yes) & condition);
}

// Counts each cell with the two beside it, `dy` rows away. Fused steps do this once for each row.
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

// Bit n of `birth` and `survival` stands for n live neighbours; the defaults are B3/S23.
// `spare` is the number of bits past the end of a row, in its last word. They must be zero, and stay so.
@kernel
fn life(@boundary(wrap) cells: inout<u32>, @const birth: u32 = 8, @const survival: u32 = 12, @const spare: u32 = 0) {
    let above = count_row(cells, -1, spare);
    let level = count_row(cells, 0, spare);
    let below = count_row(cells, 1, spare);
    let low = add(above.ones, level.ones, below.ones);
    let high = add(above.twos, level.twos, below.twos);

    // The nine cells hold low.ones + 2 * pairs + 4 * high.twos live ones. These are the masks of 0 to 2 pairs.
    let pairs = array(~(low.twos | high.ones), low.twos ^ high.ones, low.twos & high.ones);
    // The totals that give life to a dead cell and to a live one. No dead cell sees 9 and no live one 0, so there
    // each follows the other, which can spare a gate.
    let totals = array(birth | ((survival << 1) & 512), (survival << 1) | (birth & 1));
    var next: array<array<u32, 2>, 2>;
    for (var odd = 0u; odd < 2; odd++) {
        for (var live = 0u; live < 2; live++) {
            // The rule is constant, so all this comes to a gate or two.
            var found: array<u32, 2>;
            for (var fours = 0u; fours < 2; fours++) {
                for (var n = 0u; n < 3; n++) {
                    if (((totals[live] >> (odd + 2 * n + 4 * fours)) & 1) != 0) { found[fours] |= pairs[n]; }
                }
            }
            next[odd][live] = choose(high.twos, found[0], found[1]);
        }
    }
    cells = choose(low.ones, choose(cells, next[0][0], next[0][1]), choose(cells, next[1][0], next[1][1]));
    if (spare != 0) {
        cells &= select(~0u, ~0u >> spare, index().y == shape().y - 1);
    }
}
