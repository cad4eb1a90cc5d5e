// Workgroup memory, and prefix sums over a workgroup. The sums use 18 words for each 16 lanes, from SUMS on.

var<workgroup> room: array<atomic<u32>, ROOM>;

fn at(word: u32) -> u32 {
    return atomicLoad(&room[word]);
}

fn put(word: u32, value: u32) {
    atomicStore(&room[word], value);
}

// The sum of the values of the lanes before this one, plus `spill` times the sum of all.
fn sum_before(lane: u32, value: u32, spill: u32) -> u32 {
    // A gap after each 16 words keeps the lanes that add them up in different banks.
    let own = SUMS + lane + lane / 16u;
    const totals = SUMS + 17u * SUMMERS;
    put(own, value);
    workgroupBarrier();
    if (lane < SUMMERS) {
        var sum = 0u;
        #each k 4
            let first = SUMS + 17u * lane + 4u * k;
            let next = vec4(at(first), at(first + 1u), at(first + 2u), at(first + 3u));
            #each part 4
                put(first + part, sum);
                sum += next[part];
            #end
        #end
        put(totals + lane, sum);
    }
    workgroupBarrier();
    if (lane < SUMMERS) {
        var sum = 0u;
        var before = 0u;
        #each k SUMMERS
            before = select(before, sum, lane == k);
            sum += at(totals + k);
        #end
        put(SUMS + 17u * lane + 16u, before + spill * sum);
    }
    workgroupBarrier();
    return at(own) + at(SUMS + 17u * (lane / 16u) + 16u);
}
