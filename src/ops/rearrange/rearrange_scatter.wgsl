// table[indices[i]] = values[i], for the indices that no later one repeats and that the bound pages hold.

struct Job {
    first_group: u32,
    count: u32,
    length: vec2<u32>,
    piece: u32,       // The units of a cell.
    start: u32,       // Where the values start, in units.
    first_value: u32, // The value of the first index, and how many there are before they start over.
    values: u32,
    @align(16) table: Table,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(2) var<storage, read> values: array<Item>;
@group(0) @binding(3) var<storage, read> losers: array<u32>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    #unroll turn TURNS
        let unit = ((job.first_group + id.x) * TURNS + turn) * LANES + lane;
        let i = unit / job.piece;
        if (i < job.count && ((losers[i / 32u] >> (i % 32u)) & 1u) == 0u) {
            let within = unit % job.piece;
            let spot = spot_of(position_at(i), vec2(job.piece, 0u), vec2(within, 0u));
            let at = job.start + (job.first_value + i) % job.values * job.piece + within;
            let item = unit_of(values[at / PER_WORD], at);
            #if UNIT < 4
                let shift = spot.at % PER_WORD * UNIT_BITS;
                store_item(spot.page, spot.at / PER_WORD, item << shift, UNIT_MASK << shift);
            #else
                store_item(spot.page, spot.at, item, 0u);
            #end
        }
    #end
}
