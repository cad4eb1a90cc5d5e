// Copies any lattice. A row is evenly spaced in the target, and spans the first INNER + 1 axes.
// An invocation stores TURNS items of one row. An item is a unit, or the PER_ITEM units of one word.

fn load(start: u32, column: u32) -> Item {
    var at = start;
    var rest = column;
    #unroll axis INNER
        let next = rest / count_of(axis);
        at += (rest - next * count_of(axis)) * steps_of(axis).x;
        rest = next;
    #end
    at += rest * steps_of(INNER).x;
    return unit_of(source[at / PER_WORD], at);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let group = job.first_group + id.x;
    let width = 1u << job.lane_bits;
    let row = group / job.across * (LANES >> job.lane_bits) + (lane >> job.lane_bits);
    if (row >= job.down) {
        return;
    }
    let start = outer_start(row, INNER);
    let first = group % job.across * width * TURNS + (lane & (width - 1u));
    // Columns before the row's start wrap around, and so lie past its end.
    let skipped = start.y % PER_ITEM;

    // All loads come first, so that they are in flight together.
    var items: array<Item, TURNS>;
    #unroll turn TURNS
        let column = (first + turn * width) * PER_ITEM - skipped;
        #if PER_ITEM == 1
            items[turn] = load(start.x, min(column, job.length - 1u));
        #else
            #unroll k PER_ITEM
                items[turn] |= load(start.x, min(column + k, job.length - 1u)) << (k * UNIT_BITS);
            #end
        #end
    #end
    #unroll turn TURNS
        let column = (first + turn * width) * PER_ITEM - skipped;
        let at = start.y + column * steps_of(0u).y;
        #if UNIT < 4
            var mask = 0u;
            #unroll k PER_ITEM
                mask |= select(0u, UNIT_MASK << (k * UNIT_BITS), column + k < job.length);
            #end
            let shift = at % PER_WORD * UNIT_BITS;
            store_masked(at / PER_WORD, items[turn] << shift, mask << shift);
        #else
            if (column < job.length) {
                result[at] = items[turn];
            }
        #end
    #end
}
