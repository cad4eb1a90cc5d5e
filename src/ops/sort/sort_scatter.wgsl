// One stable pass over each row of a batch, by one digit.

@group(0) @binding(2) var<storage> table: array<u32>;
@group(0) @binding(3) var<storage> totals: array<u32>;
#if SPLIT_BITS
    @group(0) @binding(4) var<storage> splitters: array<vec2<u32>>;
#end

// The keys in the tiles before `tile` whose digit is at most `digit`.
fn keys_before(tile: u32, digit: u32) -> u32 {
    return table[tile * 256u + digit] + totals[(tile >> job.span_bits) * 256u + digit];
}

// How far a key with this digit moves from its place in the sorted tile. That place counts the tile's own
// smaller digits. Of its row, the earlier tiles' keys up to its digit go before it too, and the later tiles'
// below it.
fn distance_of(index: u32, tile: Tile, digit: u32) -> u32 {
    let first = tile.stretch * job.tiles_per_stretch;
    let below = max(digit, 1u) - 1u;
    let earlier = keys_before(index, digit) - keys_before(first, digit);
    let later = keys_before(first + job.tiles_per_stretch, below) - keys_before(index + 1u, below);
    return tile.stretch * job.stretch + earlier + select(0u, later, digit > 0u);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) invocation: u32) {
    let lane = invocation % LANES;
    let index = job.first_group + group.x;
    let tile = tile_at(index);
    var tags = load_digits(lane, tile);
    #if SPLIT_BITS
        workgroupBarrier();
    #end
    #each k ITEMS
        let place = k * LANES + lane;
        tags[k] = (select(255u, tags[k], place < tile.count) << PLACE_BITS) | place;
    #end
    #unroll k DIGITS_PER_LANE
        let digit = k * LANES + lane;
        if (digit < 256u) {
            put(TILE + digit, distance_of(index, tile, digit));
        }
    #end
    tags = sorted(lane, tags, select(SPLIT_BITS, 8u, SPLIT_BITS == 0u));
    var targets: Items;
    #each k ITEMS
        targets[k] = at(TILE + ((tags[k] >> PLACE_BITS) & 255u)) + k * LANES + lane + job.zeros.y;
    #end
    move_cells(lane, tile, tags, targets);
}
