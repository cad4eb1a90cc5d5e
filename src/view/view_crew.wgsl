// A crew of lanes tallies a box of cells. Neighbouring lanes read neighbouring cells.

struct Crew {
    across: u32,      // Its lanes along a row, and
    size: u32,        // in all, as powers of two.
    leap: vec2<u32>,  // Between the four cells that a lane has in flight.
}

var<workgroup> shares: array<Tally, LANES>;

// The box that a lane's crew has, when crews take boxes in turn.
fn box_of(group: u32, lane: u32) -> u32 {
    return ((job.first_group + group) * LANES + lane) >> job.crew.size;
}

fn leads_crew(lane: u32) -> bool {
    return (lane & ((1u << job.crew.size) - 1u)) == 0u;
}

// Every lane calls this. A crew's leader gets the whole tally.
fn crew_tally(lane: u32, low: vec2<u32>, high: vec2<u32>, weight: f32) -> Tally {
    const PACKING = vec2(select(1u, 32u, BITS == 1u), 1u);
    let member = lane & ((1u << job.crew.size) - 1u);
    let spread = vec2(1u << job.crew.across, 1u << (job.crew.size - job.crew.across));
    let first = low / PACKING + vec2(member & (spread.x - 1u), member >> job.crew.across);
    let end = (high + PACKING - 1u) / PACKING;
    let stride = spread + 3u * job.crew.leap;
    var tally = Tally();
    for (var x = first.x; x < end.x; x += stride.x) {
        for (var y = first.y; y < end.y; y += stride.y) {
            #unroll k 4
                let position = vec2(x, y) + k * job.crew.leap;
                let share = select(0.0, weight, all(position < end));
                tally = merged(tally, tally_of(min(position, end - 1u), share, low.x, high.x));
            #end
        }
    }
    shares[lane] = tally;
    for (var apart = (1u << job.crew.size) / 2u; apart > 0u; apart /= 2u) {
        workgroupBarrier();
        if member < apart {
            tally = merged(tally, shares[lane + apart]);
            shares[lane] = tally;
        }
    }
    return tally;
}
