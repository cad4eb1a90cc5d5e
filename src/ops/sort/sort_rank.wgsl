// Stable sorting within a workgroup, without subgroups. No two lanes count in one word, so the order of
// atomics does not matter.
//
// Only tags are sorted: a word with a cell's first place in its low PLACE_BITS, and the bits to sort by above
// them. Cells then follow their tags once, whatever their size. A lane's item k is
// the place k * LANES + lane, so that a subgroup's cells are adjacent.

const PLACE = (1u << PLACE_BITS) - 1u;

// Counts a tag's digit in the lane's own column, and returns the count before. The digits d and d + 8 share a
// word.
fn count_digit(lane: u32, tag: u32, shift: u32) -> u32 {
    let upper = (tag & (8u << shift)) != 0u;
    let both = atomicAdd(&room[((tag >> shift) & 7u) * LANES + lane], select(1u, 0x10000u, upper));
    return select(both, both >> 16u, upper);
}

// Sorts the tags in `room` by four bits. Here a lane takes ITEMS adjacent tags, an odd number, so that lanes
// use different banks.
fn sort_by_four_bits(lane: u32, shift: u32) {
    var tags: Items;
    #each k ITEMS
        tags[k] = at(lane * ITEMS + k);
    #end
    workgroupBarrier();
    // A ninth row makes the stride of the sums odd too.
    #each k 9
        put(k * LANES + lane, 0u);
    #end
    #each k ITEMS
        count_digit(lane, tags[k], shift);
    #end
    workgroupBarrier();
    var sums: array<u32, 9>;
    var sum = 0u;
    #each k 9
        sums[k] = sum;
        sum += at(lane * 9u + k);
    #end
    let before = sum_before(lane, sum, 0x10000u);
    #each k 9
        put(lane * 9u + k, before + sums[k]);
    #end
    workgroupBarrier();
    var places: Items;
    #each k ITEMS
        places[k] = count_digit(lane, tags[k], shift + job.zeros.w);
    #end
    workgroupBarrier();
    #each k ITEMS
        put(places[k] & PLACE, tags[k]);
    #end
    workgroupBarrier();
}

fn share(lane: u32, items: Items) {
    #each k ITEMS
        put(k * LANES + lane, items[k]);
    #end
    workgroupBarrier();
}

// The tags in the order of the `bits` above their places. No lane may be reading `room`.
// ROUNDS is a quarter of `bits` where unrolling pays, and else zero.
fn sorted(lane: u32, tags: Items, bits: u32) -> Items {
    share(lane, tags);
    #if ROUNDS
        #each turn ROUNDS
            sort_by_four_bits(lane + job.zeros[3u * turn], PLACE_BITS + 4u * turn);
        #end
    #else
        for (var done = 0u; done < bits; done += 4u) {
            sort_by_four_bits(lane + job.zeros.x, PLACE_BITS + done);
        }
    #end
    var result: Items;
    #each k ITEMS
        result[k] = at(k * LANES + lane + job.zeros.y);
    #end
    return result;
}

// Words that are in their first places, in the order of the tags.
fn arranged(lane: u32, tags: Items, words: Items) -> Items {
    workgroupBarrier();
    share(lane + job.zeros.z, words);
    var result: Items;
    #each k ITEMS
        result[k] = at(tags[k] & PLACE);
    #end
    return result;
}
