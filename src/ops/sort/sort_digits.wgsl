// The digits that a pass sorts by: a byte of each key, or else how many splitters are at most the key.

fn digit_of(bits: vec2<u32>) -> u32 {
    #if SPLIT_BITS
        let key = Key_key(bits);
        var digit = 0u;
        #each k SPLIT_BITS
            let step = 1u << (SPLIT_BITS - 1u - k);
            var reached = at(digit + step - 1u) <= key.x;
            #if KEY_WORDS == 2
                let high = at(256u + digit + step - 1u);
                reached = select(high < key.y, reached, high == key.y);
            #end
            digit += select(0u, step, reached);
        #end
        return digit;
    #else
        return key_from(bits, job.shift) & 255u;
    #end
}

// Uses the first 512 words of `room`, which are free again after a barrier.
fn load_digits(lane: u32, tile: Tile) -> Items {
    var cells: array<vec2<u32>, ITEMS>;
    #each k ITEMS
        cells[k] = load_key(cell_of(tile, k * LANES + lane));
    #end
    #if SPLIT_BITS
        #unroll k DIGITS_PER_LANE
            let index = k * LANES + lane;
            if (index < (1u << SPLIT_BITS) - 1u) {
                put(index, splitters[index].x);
                put(256u + index, splitters[index].y);
            }
        #end
        workgroupBarrier();
    #end
    var digits: Items;
    #each k ITEMS
        digits[k] = digit_of(cells[k]);
    #end
    return digits;
}
