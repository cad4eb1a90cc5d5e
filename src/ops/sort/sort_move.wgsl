// Moves a tile's keys and values to their new cells. Narrow keys leave as words. NUMBERED values are not read:
// each is its key's cell, counted from job.first_number.
//
// The caller declares those of `sorted_keys`, `values` and `sorted_values` that are used.

fn move_cells(lane: u32, tile: Tile, tags: Items, targets: Items) {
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
        #each k ITEMS
            if (k * LANES + lane < tile.count) {
                #if KEY_WORDS == 2
                    sorted_keys[targets[k]] = vec2(low[k], high[k]);
                #else
                    sorted_keys[targets[k]] = low[k];
                #end
            }
        #end
    #end
    #if VALUE_WORDS
        #if NUMBERED
            #each k ITEMS
                low[k] = job.first_number + tile.first + (tags[k] & PLACE);
            #end
        #else
            #each k ITEMS
                let value = vec2(values[cell_of(tile, k * LANES + lane)]);
                low[k] = value.x;
                high[k] = value.y;
            #end
            low = arranged(lane, tags, low);
            #if VALUE_WORDS == 2
                high = arranged(lane, tags, high);
            #end
        #end
        #each k ITEMS
            if (k * LANES + lane < tile.count) {
                #if VALUE_WORDS == 2
                    sorted_values[targets[k]] = vec2(low[k], high[k]);
                #else
                    sorted_values[targets[k]] = low[k];
                #end
            }
        #end
    #end
}
