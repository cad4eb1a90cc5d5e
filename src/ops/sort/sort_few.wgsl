// Sorts rows of a few keys of up to 32 bits, by counting the keys that go before each.

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let tile = tile_at(job.first_group + group.x);
    var own: Items;
    var columns: Items;
    #each k ITEMS
        own[k] = Key_key(load_key(cell_of(tile, k * LANES + lane))).x;
        columns[k] = (k * LANES + lane) % job.length;
    #end
    share(lane, own);
    var ranks: Items;
    for (var column = 0u; column < job.length; column++) {
        #each k ITEMS
            let other = at(k * LANES + lane - columns[k] + column);
            ranks[k] += u32(select((other < own[k]), (other <= own[k]), (column < columns[k])));
        #end
    }
    workgroupBarrier();
    #each k ITEMS
        let place = k * LANES + lane;
        put(select(place, place - columns[k] + ranks[k], place < tile.count), place);
    #end
    workgroupBarrier();
    var tags: Items;
    var targets: Items;
    #each k ITEMS
        tags[k] = at(k * LANES + lane);
        targets[k] = tile.first + k * LANES + lane;
    #end
    move_cells(lane, tile, tags, targets);
}
