// Finds the best entries for a chunk of consecutive positions. Of equally good ones, the earliest is taken.

@group(0) @binding(1) var<storage> hulls: array<Entry>;
@group(0) @binding(2) var<storage> sizes: array<u32>;

const no_band = 0xffffffffu;

var<private> best: array<Entry, CHUNK>;
var<private> costs: array<Cost, CHUNK>;
var<private> worst: Cost;

fn forget() {
    #unroll k CHUNK
        best[k] = entry_of(0u, 0u, no_way);
        costs[k] = endless_cost;
    #end
    worst = endless_cost;
}

fn search_band(line: u32, band: u32, x: u32) {
    let size = sizes[line * job.bands + band];
    if size == 0u {
        return;
    }
    var at = line * job.source_count + band * job.band;
    let last = at + size - 1u;
    for (var left = size; left > 1u; left -= left / 2u) {
        at += select(0u, left / 2u, start_of(hulls[at + left / 2u]) <= x);
    }
    var entry = hulls[at];
    var next = hulls[min(at + 1u, last)];
    worst = no_cost;
    #unroll k CHUNK
        #if k
            if at < last && start_of(next) <= x + k {
                at++;
                entry = next;
                next = hulls[min(at + 1u, last)];
            }
        #end
        let cost = cost_of(steps_from(entry, x + k));
        if below(cost, costs[k]) || (!below(costs[k], cost) && site_of(entry) < site_of(best[k])) {
            best[k] = entry;
            costs[k] = cost;
        }
        worst = select(worst, costs[k], below(worst, costs[k]));
    #end
}

fn is_too_far(band: u32, x: u32) -> bool {
    let ahead = i32(job.source_first + band * job.band - x);
    return below(worst, cost_of(vec3(0, 0, max(max(ahead - i32(CHUNK - 1u), 1 - ahead - i32(job.band)), 0))));
}

// Searches the bands from `low` to `high`, outwards from the nearest.
fn search(line: u32, x: u32, low: u32, high: u32) {
    let nearest = clamp((max(x, job.source_first) - job.source_first) / job.band, low, high);
    var band = nearest;
    loop {
        search_band(line, band, x);
        if band <= nearest && band > low && !is_too_far(band - 1u, x) {
            band--;
        } else {
            band = max(band, nearest) + 1u;
            if band > high || is_too_far(band, x) {
                break;
            }
        }
    }
}
