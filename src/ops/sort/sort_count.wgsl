// For each tile and digit, counts the keys whose digit is at most that one.

@group(0) @binding(2) var<storage, read_write> table: array<u32>;
#if SPLIT_BITS
    @group(0) @binding(3) var<storage> splitters: array<vec2<u32>>;
#end

// One more, for the places past the tile's end.
var<workgroup> counts: array<atomic<u32>, 257>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) invocation: u32) {
    let lane = invocation % LANES;
    let index = job.first_group + group.x;
    let tile = tile_at(index);
    let digits = load_digits(lane, tile);
    let first = lane * DIGITS_PER_LANE;
    if (first < 256u) {
        #unroll k DIGITS_PER_LANE
            atomicStore(&counts[first + k], 0u);
        #end
    }
    workgroupBarrier();
    #each k ITEMS
        atomicAdd(&counts[select(256u, digits[k], k * LANES + lane < tile.count)], 1u);
    #end
    workgroupBarrier();
    var sums: array<u32, DIGITS_PER_LANE>;
    var sum = 0u;
    #unroll k DIGITS_PER_LANE
        sum += atomicLoad(&counts[(first + k) % 256u]);
        sums[k] = sum;
    #end
    let before = sum_before(lane, sum, 0u);
    if (first < 256u) {
        #unroll k DIGITS_PER_LANE
            table[index * 256u + first + k] = before + sums[k];
        #end
    }
}
