// result[outer, i, within] = table[outer, indices[i], within], for a box of the result that is contiguous.
// Units that the bound pages do not hold are left as they are.

struct Job {
    first_group: u32,
    start: u32,        // The box's first unit in the result, and its units.
    units: u32,
    width: u32,        // Its units for each index.
    length: vec2<u32>, // Of the table's axis.
    piece: vec2<u32>,  // The table's units for each index.
    origin: vec2<u32>, // The unit of the table that the box starts with, if its first index is 0.
    count: u32,        // Its indices.
    @align(16) table: Table,
}

@group(0) @binding(0) var<uniform> job: Job;

fn spot_for(unit: u32) -> Spot {
    var i = min(unit, job.units - 1u);
    var within = job.origin;
    var before = vec2(0u);
    #if PIECES
        within = wg_add64(within, vec2(i % job.width, 0u));
        i /= job.width;
    #end
    #if OUTER
        before = wg_multiply64(job.length, i / job.count);
        i %= job.count;
    #end
    var spot = spot_of(wg_add64(position_at(i), before), job.piece, within);
    spot.page = select(PAGES, spot.page, unit < job.units);
    return spot;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let first = (job.first_group + id.x) * TURNS * LANES + lane;
    // All indices are loaded first and then all units, so that they are in flight together.
    var spots: array<Spot, TURNS * PER_WORD>;
    #unroll turn TURNS
        #unroll k PER_WORD
            spots[turn * PER_WORD + k] = spot_for((first + turn * LANES) * PER_WORD + k - job.start % PER_WORD);
        #end
    #end
    var items: array<Item, TURNS * PER_WORD>;
    #unroll turn TURNS
        #unroll k PER_WORD
            let spot = spots[turn * PER_WORD + k];
            items[turn * PER_WORD + k] = load_item(spot.page, spot.at / PER_WORD);
        #end
    #end
    #unroll turn TURNS
        let at = job.start / PER_WORD + first + turn * LANES;
        #if UNIT < 4
            var bits = 0u;
            var mask = 0u;
            #unroll k PER_WORD
                let spot = spots[turn * PER_WORD + k];
                bits |= unit_of(items[turn * PER_WORD + k], spot.at) << (k * UNIT_BITS);
                mask |= select(0u, UNIT_MASK << (k * UNIT_BITS), spot.page < PAGES);
            #end
            store_masked(at, bits, mask);
        #else
            if (spots[turn].page < PAGES) {
                result[at] = items[turn];
            }
        #end
    #end
}
