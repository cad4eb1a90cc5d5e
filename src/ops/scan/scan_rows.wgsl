// Running sums of a run of cells in one trip. With ROWS, they start anew at regular intervals.
//
// A workgroup scans a tile, and adds the sum before it (scan_look_back.wgsl). An item is ITEM cells, which one
// load gives. The total of any range covers only the cells in the same row as its last one.

struct Job {
    first_group: u32,
    cells: u32,
    row: u32,   // The length of a row.
    skew: u32,  // Where in its row the first cell is.
    carry: u32, // Which of the two carries is the sum before this run. The other gets the sum after it.
}

const TILE = LANES * ITEMS * ITEM;
const TEAM = LANES / TEAMS;

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> input: array<Words>;
@group(0) @binding(2) var<storage, read_write> output: array<vec4<u32>>;
@group(0) @binding(4) var<storage, read_write> carries: array<vec2<u32>>;

var<workgroup> items: array<Part, LANES * ITEMS>;
var<workgroup> lanes: array<Part, LANES>;
var<workgroup> teams: array<Part, TEAMS>;

// The first cell of a cell's row; 0 if that lies before the run. The last row has no end.
fn row_start(cell: u32) -> u32 {
    #if ROWS
        let last = min(cell, job.cells - 1u);
        return last - min((last + job.skew) % job.row, last);
    #else
        return 0u;
    #end
}

fn column_of(cell: u32) -> u32 {
    #if ROWS
        return (cell + job.skew) % job.row;
    #else
        return 1u;
    #end
}

fn next_column(column: u32) -> u32 {
    #if ROWS
        return select(column + 1u, 0u, column + 1u == job.row);
    #else
        return 1u;
    #end
}

// Whether a row starts in an item.
fn starts_row(item: u32) -> bool {
    return ROWS == 1u && row_start((item + 1u) * ITEM - 1u) >= item * ITEM;
}

fn load_item(item: u32) -> vec4<u32> {
    let words = input[min(item, (job.cells - 1u) / ITEM)];
    #if WORDS == 1
        return vec4(words);
    #else
        #if WORDS == 2
            return words.xyxy;
        #else
            return words;
        #end
    #end
}

fn cell_of(pack: vec4<u32>, item: u32, k: u32) -> Part {
    return select(Part(), part_of(In_bits(pack, k)), item * ITEM + k < job.cells);
}

fn total_of(pack: vec4<u32>, item: u32) -> Part {
    var total = Part();
    var column = column_of(item * ITEM);
    #unroll k ITEM
        total = add_parts(select(total, Part(), column == 0u && item * ITEM + k < job.cells), cell_of(pack, item, k));
        column = next_column(column);
    #end
    return total;
}

// The totals of the teams and lanes before `lane` whose cells reach past `start`.
fn before_lane(tile: u32, lane: u32, start: u32) -> Part {
    const span = ITEMS * ITEM;
    var total = Part();
    let first = (max(start, tile * TILE) - tile * TILE) / span;
    #unroll k TEAMS
        total = add_parts(total, select(Part(), teams[k], k >= first / TEAM && k < lane / TEAM));
    #end
    #unroll k 15
        let other = lane / TEAM * TEAM + k;
        total = add_parts(total, select(Part(), lanes[other % LANES], other >= first && other < lane));
    #end
    return total;
}

// Fills `lanes` and `teams` from each lane's total.
fn share_totals(tile: u32, lane: u32, total: Part) {
    lanes[lane] = total;
    workgroupBarrier();
    if (lane < TEAMS) {
        let start = row_start(tile * TILE + (lane + 1u) * TEAM * ITEMS * ITEM - 1u);
        var sum = Part();
        #unroll k 16
            let other = lane * TEAM + k;
            sum = add_parts(sum, select(Part(), lanes[other], tile * TILE + (other + 1u) * ITEMS * ITEM > start));
        #end
        teams[lane] = sum;
    }
    workgroupBarrier();
}

fn tile_total(tile: u32) -> Acc {
    return lift_part(before_lane(tile, LANES, row_start((tile + 1u) * TILE - 1u)));
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let tile = job.first_group + group.x;
    let first = tile * LANES * ITEMS;
    var packs: array<vec4<u32>, ITEMS>;
    #unroll j ITEMS
        packs[j] = load_item(first + j * LANES + lane);
    #end
    #unroll j ITEMS
        items[j * LANES + lane] = total_of(packs[j], first + j * LANES + lane);
    #end
    if (lane < 2u) {
        atomicStore(&nearest[lane], WINDOW);
    }
    workgroupBarrier();

    // Each lane turns some adjacent items' totals into the sums before them.
    let own = first + lane * ITEMS;
    var total = Part();
    #unroll j ITEMS
        total = add_parts(select(total, Part(), starts_row(own + j)), items[lane * ITEMS + j]);
    #end
    share_totals(tile, lane, total);
    let ends_row = row_start((tile + 1u) * TILE - 1u) > tile * TILE || column_of(tile * TILE) == 0u;
    var whole = IDENTITY;
    if (lane == 0u) {
        whole = tile_total(tile);
        publish(tile, select(OWN_TOTAL, FULL_TOTAL, ends_row), whole);
    }
    var running = before_lane(tile, lane, row_start(own * ITEM));
    #unroll j ITEMS
        let added = items[lane * ITEMS + j];
        items[lane * ITEMS + j] = running;
        running = add_parts(select(running, Part(), starts_row(own + j)), added);
    #end

    let earlier = look_back(tile, lane);
    if (lane == 0u) {
        if (!ends_row) {
            whole = combine(earlier, whole);
            publish(tile, FULL_TOTAL, whole);
        }
        if ((tile + 1u) * TILE >= job.cells) {
            carries[1u - job.carry] = whole.xy;
        }
        verdict = earlier.xy;
    }
    workgroupBarrier();
    let base = Acc(verdict, 0u, 0u);

    #unroll j ITEMS
        let item = first + j * LANES + lane;
        var sum = items[j * LANES + lane];
        var column = column_of(item * ITEM);
        var behind = select(IDENTITY, base, row_start(item * ITEM) <= tile * TILE);
        var results: array<vec4<u32>, STORES>;
        #unroll k ITEM
            if (column == 0u) {
                sum = Part();
                behind = IDENTITY;
            }
            let next = add_parts(sum, part_of(In_bits(packs[j], k)));
            let bits = finish_sum(behind, select(next, sum, EXCLUSIVE == 1u));
            results[k / Out_PER_PACK] = Out_put(results[k / Out_PER_PACK], k % Out_PER_PACK, bits);
            sum = next;
            column = next_column(column);
        #end
        #unroll k STORES
            if (item * ITEM + k * Out_PER_PACK < job.cells) {
                output[item * STORES + k] = results[k];
            }
        #end
    #end
}
