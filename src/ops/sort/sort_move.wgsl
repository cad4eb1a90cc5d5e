// Moves a tile's keys and values to their new cells. Narrow keys leave as words. NUMBERED values are not
// read: each is its key's cell, counted from job.first_number.
//
// The caller declares those of `sorted_keys`, `further_keys`, `values` and `sorted_values` that are used.

#if KEEP_KEYS
    fn store_keys(lane: u32, count: u32, whole: bool, targets: Items, low: Items, high: Items) {
        #each k ITEMS
            if (whole || k * LANES + lane < count) {
                #if KEY_WORDS == 2
                    let key = vec2(low[k], high[k]);
                #else
                    let key = low[k];
                #end
                #if SEAM
                    if (targets[k] < job.seam) {
                        sorted_keys[job.skipped + targets[k]] = key;
                    } else {
                        further_keys[targets[k] - job.seam] = key;
                    }
                #else
                    sorted_keys[targets[k]] = key;
                #end
            }
        #end
    }
#end

#if VALUE_WORDS
    fn store_values(lane: u32, count: u32, whole: bool, targets: Items, low: Items, high: Items) {
        #each k ITEMS
            if (whole || k * LANES + lane < count) {
                #if VALUE_WORDS == 2
                    sorted_values[targets[k]] = vec2(low[k], high[k]);
                #else
                    sorted_values[targets[k]] = low[k];
                #end
            }
        #end
    }
#end

fn move_cells(lane: u32, tile: Tile, tags: Items, targets: Items) {
    // Stores without a branch each can overlap.
    let whole = LOOPS == 0u && tile.count == TILE;
    let again = lane + job.zeros.z;
    var low: Items;
    var high: Items;
    #if KEEP_KEYS
        #each k ITEMS
            let key = load_key(cell_of(tile, k * LANES + lane));
            low[k] = key.x;
            high[k] = key.y;
        #end
        low = arranged(lane, tags, low);
        #if KEY_WORDS == 2
            high = arranged(lane, tags, high);
        #end
        if (whole) {
            store_keys(lane, TILE, true, targets, low, high);
        } else {
            store_keys(again, tile.count, false, targets, low, high);
        }
    #end
    #if VALUE_WORDS
        #if NUMBERED
            #each k ITEMS
                low[k] = job.first_number + tile.first + (tags[k] & PLACE);
            #end
        #else
            #each k ITEMS
                let value = vec2(values[cell_of(tile, k * LANES + again)]);
                low[k] = value.x;
                high[k] = value.y;
            #end
            low = arranged(lane, tags, low);
            #if VALUE_WORDS == 2
                high = arranged(lane, tags, high);
            #end
        #end
        if (whole) {
            store_values(lane, TILE, true, targets, low, high);
        } else {
            store_values(again, tile.count, false, targets, low, high);
        }
    #end
}
