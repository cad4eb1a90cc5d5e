// Finds the best quad at every RADIX-th position, and at the last.
//
// Where sites are near, a short walk from each probe settles it. Other lines are probed in levels: each has RADIX
// times the probes of the one before, and takes RADIX tries a cell.

// In quads.
const longest_walk = 16u;
const least_slice = 16u;

// A line has a probe at each end of each span, and then a word that tells whether all their walks ended.
fn probe_of(line: u32, probe: u32) -> u32 {
    return slot_of(line) * (job.spans + 2u) + probe;
}

fn is_settled(line: u32) -> bool {
    return probe_at(probe_of(line, job.spans + 1u)) == no_quad;
}

// The quads to try between the probes at two offsets.
fn range_between(line: u32, low: u32, high: u32) -> vec2<u32> {
    let left = probe_at(probe_of(line, low / RADIX));
    let right = probe_at(probe_of(line, min(high / RADIX, job.spans)));
    // Rounding may put two nearly equal cells out of order.
    return vec2(min(left, right), max(left, right) + 1u);
}

// Goes outwards until the step alone costs more than the best, or gives up.
fn walk(line: u32, x: u32) -> u32 {
    let base = slot_of(line) * job.pitch;
    let last = quads() - 1u;
    let own = min((max(x, job.source_first) - job.source_first) / 4u, last);
    var winner = own;
    var best = key_of(quad_at(base + own), x, start_of(own));
    for (var steps = 1u; steps <= max(own, last - own); steps++) {
        if below(cost_of_key(best, x), cost_of(vec3(0, 0, i32(4u * steps - 3u)))) {
            break;
        }
        if steps > longest_walk {
            return no_quad;
        }
        let left = max(own, steps) - steps;
        let right = min(own + steps, last);
        let earlier = key_of(quad_at(base + left), x, start_of(left));
        let later = key_of(quad_at(base + right), x, start_of(right));
        winner = select(left, winner, below(best, earlier));
        best = lesser(best, earlier);
        winner = select(winner, right, below(later, best));
        best = lesser(best, later);
    }
    return winner;
}

// Keeps the better of this quad and the probe's. The order of offers does not matter, and none waits for another.
fn offer(line: u32, offset: u32, quad: u32, key: Cost) {
    let at = probe_of(line, offset / RADIX);
    loop {
        let old = probe_at(at);
        if old != no_quad {
            let rival = key_of(quad_at(slot_of(line) * job.pitch + old), position_of(offset), start_of(old));
            if below(rival, key) || (!below(key, rival) && old < quad) {
                return;
            }
        }
        if swap_probe(at, old, quad) {
            return;
        }
    }
}

fn probe_ends(first_line: u32, lines: u32, lane: u32) {
    let slices = max(min(LANES / lines, quads() / least_slice), 1u);
    let size = (quads() + slices - 1u) / slices;
    for (var item = lane; item < lines * slices; item += LANES) {
        let line = first_line + item % lines;
        let start = item / lines * size;
        if start < quads() && !is_settled(line) {
            #unroll k SHARE
                positions[k] = position_of(select(job.target_count, 0u, k == 0u));
            #end
            try_quads(line, vec2(start, min(start + size, quads())));
            offer(line, 0u, winners[0], keys[0]);
            offer(line, job.spans * RADIX, winners[1], keys[1]);
        }
    }
}

// Finds the probes that are `gap` apart. Where they are too few for the workgroup, their ranges are sliced.
fn probe_level(first_line: u32, lines: u32, lane: u32, gap: u32) {
    let last = (job.target_count - 1u) / gap;
    let spans = last / RADIX + 1u;
    let helpers = (min(last, RADIX - 1u) + SHARE - 1u) / SHARE;
    let items = lines * spans * helpers;
    let slices = max(min(LANES / items, quads() / (spans * least_slice)), 1u);
    for (var item = lane; item < items * slices; item += LANES) {
        let span = item / helpers / slices;
        let line = first_line + span / spans;
        if is_settled(line) {
            continue;
        }
        let low = span % spans * RADIX * gap;
        let range = range_between(line, low, low + RADIX * gap);
        let size = (range.y - range.x + slices - 1u) / slices;
        let start = range.x + item / helpers % slices * size;
        let first = 1u + item % helpers * SHARE;
        #unroll k SHARE
            positions[k] = position_of(low + (first + k) * gap);
        #end
        try_quads(line, vec2(start, min(start + size, range.y)));
        #unroll k SHARE
            let offset = low + (first + k) * gap;
            if start < range.y && first + k < RADIX && offset < job.target_count {
                offer(line, offset, winners[k], keys[k]);
            }
        #end
    }
}

fn find_probes(first_line: u32, lines: u32, lane: u32) {
    for (var item = lane; item < (job.spans + 1u) << job.team_shift; item += LANES) {
        let line = first_line + (item & ((1u << job.team_shift) - 1u));
        let probe = item >> job.team_shift;
        // With rounded costs, a walk and the levels may disagree, so no race may decide which walks are made.
        if line < job.lines && (WEIGHTED != 0u || is_settled(line)) {
            let quad = walk(line, position_of(probe * RADIX));
            let is_lost = quad == no_quad;
            set_probe(probe_of(line, select(probe, job.spans + 1u, is_lost)), select(quad, 0u, is_lost));
        }
    }
    synchronize();
    probe_ends(first_line, lines, lane);
    synchronize();
    for (var gap = job.widest_gap; gap > 1u; gap /= RADIX) {
        probe_level(first_line, lines, lane, gap);
        synchronize();
    }
}
