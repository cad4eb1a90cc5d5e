// Stable sorting within a workgroup, without atomics or subgroups.
//
// Only tags are sorted: a word with a cell's first place in its low PLACE_BITS, and the bits to sort by above
// them. Its top four bits are free. Cells then follow their tags once, whatever their size. A lane's item k is
// the place k * LANES + lane, so that a subgroup's cells are adjacent.

alias Items = array<u32, ITEMS>;

// Shows the compiler that an index is within `room`, and takes the place from a tag.
const PLACE = 16u * LANES - 1u;

// Sorts the tags in `room` by four bits.
//
// Here a lane takes ITEMS adjacent tags. That is an odd number, so lanes use different banks, and below 16, so
// the lane's counts fit four bits each. The workgroup then sums the counts of the digits d and d + 8 in the two
// halves of a word.
fn sort_by_four_bits(lane: u32, shift: u32) {
    var tags: Items;
    var counts = vec2(0u);
    #each k ITEMS
        let tag = room[lane * ITEMS + k];
        let nibble = (tag >> (shift - 2u)) & 28u;
        let upper = (tag & (8u << shift)) != 0u;
        let seen = select(counts.x, counts.y, upper);
        // How many of its digit the lane has before it. In the tag, that takes no register.
        tags[k] = tag + ((seen >> nibble) << 28u);
        counts = select(counts, vec2(seen + (1u << nibble)), vec2(!upper, upper));
    #end
    workgroupBarrier();
    let first_half = (counts.x & 0xffffu) | (counts.y << 16u);
    let second_half = (counts.x >> 16u) | (counts.y & 0xffff0000u);
    #unroll k 4
        room[k * LANES + lane] = (first_half >> (4u * k)) & 0xf000fu;
        room[(k + 4u) * LANES + lane] = (second_half >> (4u * k)) & 0xf000fu;
    #end
    // A ninth row makes the stride odd.
    room[8u * LANES + lane] = 0u;
    workgroupBarrier();
    var sums: array<u32, 9>;
    var sum = 0u;
    #each k 9
        sums[k] = sum;
        sum += room[lane * 9u + k];
    #end
    let before = sum_before(lane, sum, 0x10000u);
    #each k 9
        room[lane * 9u + k] = before + sums[k];
    #end
    workgroupBarrier();
    var places: Items;
    #each k ITEMS
        let starts = room[((tags[k] >> (shift - 2u)) & 28u) * (LANES / 4u) + lane];
        places[k] = (tags[k] >> 28u) + select(starts, starts >> 16u, (tags[k] & (8u << shift)) != 0u);
    #end
    workgroupBarrier();
    #each k ITEMS
        room[places[k] & PLACE] = tags[k] & 0xfffffffu;
    #end
    workgroupBarrier();
}

fn share(lane: u32, items: Items) {
    #each k ITEMS
        room[k * LANES + lane] = items[k];
    #end
    workgroupBarrier();
}

// The tags in the order of the `bits` above their places. No lane may be reading `room`.
fn sorted(lane: u32, tags: Items, bits: u32) -> Items {
    share(lane, tags);
    for (var done = 0u; done < bits; done += 4u) {
        sort_by_four_bits(lane, PLACE_BITS + done);
    }
    var result: Items;
    #each k ITEMS
        result[k] = room[k * LANES + lane];
    #end
    return result;
}

// Words that are in their first places, in the order of the tags.
fn arranged(lane: u32, tags: Items, words: Items) -> Items {
    workgroupBarrier();
    share(lane, words);
    var result: Items;
    #each k ITEMS
        result[k] = room[tags[k] & PLACE];
    #end
    return result;
}
