// A workgroup finds, for each cell of a few lines, the cell of that line through which a site is nearest.
//
// That cell moves monotonically along the line. So once it is known at some probes, the positions between two probes
// need only try the cells between theirs. Probes end up RADIX apart, so that takes about RADIX tries a
// cell, whatever the mask. Neighbouring invocations try the same cells, each for SHARE positions.

@group(0) @binding(2) var<storage, read_write> spilled_heights: array<Quad>;
@group(0) @binding(3) var<storage, read_write> spilled_probes: array<atomic<u32>>;
#if LOCAL_QUADS
    var<workgroup> local_heights: array<Quad, LOCAL_QUADS>;
    var<workgroup> local_probes: array<atomic<u32>, LOCAL_PROBES>;

    fn slot_of(line: u32) -> u32 { return line & ((1u << job.team_shift) - 1u); }
    fn quad_at(at: u32) -> Quad { return local_heights[at]; }
    fn set_quad(at: u32, quad: Quad) { local_heights[at] = quad; }
    fn probe_at(at: u32) -> u32 { return atomicLoad(&local_probes[at]); }
    fn set_probe(at: u32, quad: u32) { atomicStore(&local_probes[at], quad); }
    fn swap_probe(at: u32, old: u32, quad: u32) -> bool {
        return atomicCompareExchangeWeak(&local_probes[at], old, quad).exchanged;
    }
    fn synchronize() { workgroupBarrier(); }
#else
    fn slot_of(line: u32) -> u32 { return line; }
    fn quad_at(at: u32) -> Quad { return spilled_heights[at]; }
    fn set_quad(at: u32, quad: Quad) { spilled_heights[at] = quad; }
    fn probe_at(at: u32) -> u32 { return atomicLoad(&spilled_probes[at]); }
    fn set_probe(at: u32, quad: u32) { atomicStore(&spilled_probes[at], quad); }
    fn swap_probe(at: u32, old: u32, quad: u32) -> bool {
        return atomicCompareExchangeWeak(&spilled_probes[at], old, quad).exchanged;
    }
    fn synchronize() { storageBarrier(); }
#end

const no_quad = 0xffffffffu;
const sharers = RADIX / SHARE;

fn quads() -> u32 { return (job.source_count + 3u) / 4u; }
fn start_of(quad: u32) -> u32 { return job.source_first + 4u * quad; }
fn position_of(offset: u32) -> u32 { return job.target_first + min(offset, job.target_count - 1u); }

// An invocation keeps to one line, so that neighbours load side by side where the lines lie side by side.
fn prepare(first_line: u32, lane: u32) {
    let team = 1u << job.team_shift;
    let step = max(LANES >> job.team_shift, 1u);
    for (var line = first_line + (lane & (team - 1u)); line < min(first_line + team, job.lines); line += LANES) {
        let source = source_of(line);
        for (var quad = lane >> job.team_shift; quad < quads(); quad += step) {
            var heights: Quad;
            #unroll i 4
                let cost = cost_of_way(way_at(source, min(4u * quad + i, job.source_count - 1u)));
                heights[i] = height(select(far(), cost, 4u * quad + i < job.source_count), start_of(quad), i);
            #end
            set_quad(slot_of(line) * job.pitch + quad, heights);
        }
        #if PROBED
            for (var probe = lane >> job.team_shift; probe < job.spans + 2u; probe += step) {
                set_probe(probe_of(line, probe), no_quad);
            }
        #end
    }
}

var<private> positions: array<u32, SHARE>;
var<private> keys: array<Cost, SHARE>;
var<private> winners: array<u32, SHARE>;

// Of equally good quads, the first wins.
fn try_quads(line: u32, range: vec2<u32>) {
    #unroll k SHARE
        keys[k] = endless;
    #end
    let base = slot_of(line) * job.pitch;
    for (var first = range.x; first < range.y; first += 2u) {
        #unroll i 2
            let quad = select(min(first + i, range.y - 1u), first, i == 0u);
            let heights = quad_at(base + quad);
            #unroll k SHARE
                let key = key_of(heights, positions[k], start_of(quad));
                winners[k] = select(winners[k], quad, below(key, keys[k]));
                keys[k] = lesser(keys[k], key);
            #end
        #end
    }
}

// The positions from one probe to the next.
fn fill_span(line: u32, place: vec3<u32>, low: u32, sharer: u32) {
    #unroll k SHARE
        positions[k] = position_of(low + sharer + k * sharers);
    #end
    #if PROBED
        try_quads(line, range_between(line, low, low + RADIX));
    #else
        try_quads(line, vec2(0u, quads()));
    #end
    #unroll k SHARE
        if low + sharer + k * sharers < job.target_count {
            let x = positions[k];
            #if STEPS
                let start = start_of(winners[k]);
                let best = start + best_of(quad_at(slot_of(line) * job.pitch + winners[k]), x, start);
                let way = way_at(source_of(line), min(best - job.source_first, job.source_count - 1u));
                settle(line, place, x, Found(way, i32(best - x)));
            #else
                settle(line, place, x, Found(cost_of_key(keys[k], x), 0));
            #end
        }
    #end
}

// Neighbours take the same span of neighbouring lines, since those have about as many cells to try.
fn fill(first_line: u32, lines: u32, lane: u32) {
    const crews = LANES / sharers;
    let crew = lane / sharers;
    for (var member = crew & ((1u << job.team_shift) - 1u); member < lines; member += crews) {
        let place = place_of(first_line + member);
        for (var span = crew >> job.team_shift; span < job.spans; span += max(crews >> job.team_shift, 1u)) {
            fill_span(first_line + member, place, span * RADIX, lane % sharers);
        }
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let first_line = (job.first_group + group.x) << job.team_shift;
    let lines = min(1u << job.team_shift, job.lines - first_line);
    prepare(first_line, lane);
    synchronize();
    #if PROBED
        find_probes(first_line, lines, lane);
    #end
    fill(first_line, lines, lane);
}
