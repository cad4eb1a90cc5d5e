// Sorts rows that fit a tile, many at once: by each 16 bits of the keys, and last by row.

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) invocation: u32) {
    let lane = invocation % LANES;
    let tile = tile_at(job.first_group + group.x);
    var tags: Items;
    var targets: Items;
    #each k ITEMS
        tags[k] = k * LANES + lane;
        targets[k] = tile.first + k * LANES + lane;
    #end
    const key_bits = 8u * Key_BYTES;
    const step = min(key_bits, 16u);
    for (var shift = 0u; shift < key_bits + min(job.row_bits, 1u); shift += step) {
        var parts: Items;
        if (shift < key_bits) {
            #each k ITEMS
                parts[k] = key_from(load_key(cell_of(tile, k * LANES + lane)), shift);
            #end
            parts = arranged(lane, tags, parts);
        } else {
            #each k ITEMS
                parts[k] = (tags[k] & PLACE) / job.length;
            #end
        }
        #each k ITEMS
            // The places past the tile's end stay last.
            let part = select(0xffffu, parts[k] & 0xffffu, k * LANES + lane < tile.count);
            tags[k] = (part << PLACE_BITS) | (tags[k] & PLACE);
        #end
        workgroupBarrier();
        tags = sorted(lane, tags, select(job.row_bits, step, shift < key_bits));
    }
    move_cells(lane, tile, tags, targets);
}
