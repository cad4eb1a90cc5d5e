// How a tile of scan_rows.wgsl learns the sum before it.
//
// Each workgroup publishes its tile's total, and looks back through what earlier ones have published. It never
// depends on them: after a short wait, it sums a silent tile itself.

// For each tile, an Acc in three words, SPACING apart. Each has the state in its top bits, so a torn read shows.
@group(0) @binding(3) var<storage, read_write> published: array<atomic<u32>>;

const PATIENCE = 256u;
const SILENT = 0u;
const OWN_TOTAL = 1u;
const FULL_TOTAL = 2u;

var<workgroup> seen: array<vec2<u32>, WINDOW>;
var<workgroup> eighths: array<vec2<u32>, 8>;
// The nearest tile of the window that is silent, and the nearest with a full total.
var<workgroup> nearest: array<atomic<u32>, 2>;
var<workgroup> verdict: vec2<u32>;

fn publish(tile: u32, state: u32, acc: Acc) {
    let parts = vec3(acc.x & 0xffffffu, acc.y & 0xffffffu, (acc.x >> 24u) | ((acc.y >> 24u) << 8u));
    #unroll k 3
        atomicStore(&published[SPACING * tile + k], parts[k] | (state << 30u));
    #end
}

// An Acc's two words, and the state.
fn ask(tile: u32) -> vec3<u32> {
    for (var tries = 0u; tries < PATIENCE; tries++) {
        let at = SPACING * tile;
        let words = vec3(atomicLoad(&published[at]), atomicLoad(&published[at + 1u]), atomicLoad(&published[at + 2u]));
        let state = words.x >> 30u;
        if (state != SILENT && all(words >> vec3(30u) == vec3(state))) {
            return vec3((words.xy & vec2(0xffffffu)) | (vec2(words.z, words.z >> 8u) << vec2(24u)), state);
        }
    }
    return vec3(SILENT);
}

fn sum_for_another(tile: u32, lane: u32) -> Acc {
    var total = Part();
    let first = (tile * LANES + lane) * ITEMS;
    for (var item = max(first, row_start((first + ITEMS) * ITEM - 1u) / ITEM); item < first + ITEMS; item++) {
        total = add_parts(total, total_of(load_item(item), item));
    }
    share_totals(tile, lane, total);
    return tile_total(tile);
}

// The totals in `seen` up to the full one, if there is one. Only lane 0 gets it.
fn window_total(lane: u32, full: u32) -> Acc {
    let before = select(vec2(0u), seen[full % WINDOW], full < WINDOW);
    if (lane < 8u) {
        var part = vec2(0u);
        #unroll k EIGHTHS
            part = add_roughly(part, select(vec2(0u), seen[k * 8u + lane], k * 8u + lane < full));
        #end
        eighths[lane] = part;
    }
    workgroupBarrier();
    var total = vec2(0u);
    if (lane == 0u) {
        #unroll k 8
            total = add_roughly(total, eighths[k]);
        #end
    }
    return combine(Acc(before, 0u, 0u), Acc(total, 0u, 0u));
}

// The sum of the row up to the tile. Only lane 0 gets it.
fn look_back(tile: u32, lane: u32) -> Acc {
    var sum = IDENTITY;
    let continues = tile * TILE < job.row - job.skew && job.skew > 0u;
    let first = row_start(tile * TILE) / TILE;
    for (var end = tile; ; end -= WINDOW) {
        // What lies before the row's first tile counts as a full total.
        var state = vec3(select(vec2(0u), carries[job.carry], continues), FULL_TOTAL);
        if (lane < min(WINDOW, end - first)) {
            state = ask(end - 1u - lane);
        }
        var found: vec2<u32>;
        loop {
            if (lane < WINDOW && state.z != OWN_TOTAL) {
                atomicMin(&nearest[state.z / FULL_TOTAL], lane);
            }
            workgroupBarrier();
            if (lane == 0u) {
                verdict = vec2(atomicExchange(&nearest[0], WINDOW), atomicExchange(&nearest[1], WINDOW));
            }
            if (lane < WINDOW) {
                seen[lane] = state.xy;
            }
            found = workgroupUniformLoad(&verdict);
            if (found.x >= found.y) {
                break;
            }
            let total = sum_for_another(end - 1u - found.x, lane);
            if (lane == found.x) {
                state = vec3(total.xy, OWN_TOTAL);
            }
        }
        sum = combine(sum, window_total(lane, found.y));
        if (found.y < WINDOW) {
            break;
        }
    }
    return sum;
}
