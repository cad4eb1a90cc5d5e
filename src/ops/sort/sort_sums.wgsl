// Workgroup memory, and prefix sums over a workgroup. The sums use 18 words for each 16 lanes, from SUMS on.

var<workgroup> room: array<u32, ROOM>;

// The sum of the values of the lanes before this one, plus `spill` times the sum of all.
fn sum_before(lane: u32, value: u32, spill: u32) -> u32 {
    // A gap after each 16 words keeps the lanes that add them up in different banks.
    let own = SUMS + lane + lane / 16u;
    const totals = SUMS + 17u * SUMMERS;
    room[own] = value;
    workgroupBarrier();
    if (lane < SUMMERS) {
        var sum = 0u;
        #each k 16
            let next = room[SUMS + 17u * lane + k];
            room[SUMS + 17u * lane + k] = sum;
            sum += next;
        #end
        room[totals + lane] = sum;
    }
    workgroupBarrier();
    if (lane < SUMMERS) {
        var sum = 0u;
        var before = 0u;
        #each k SUMMERS
            before = select(before, sum, lane == k);
            sum += room[totals + k];
        #end
        room[SUMS + 17u * lane + 16u] = before + spill * sum;
    }
    workgroupBarrier();
    return room[own] + room[SUMS + 17u * (lane / 16u) + 16u];
}
