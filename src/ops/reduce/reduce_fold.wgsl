// One round of a reduction: combines each line of a box into a few Accs, or into its result.
//
// A line is cut into tiles. `lanes` invocations take turns at a tile's items, which are cells or, with PACKS,
// the 16-byte packs of a row. With TEAM, they then combine what they have. LOOPS unrolls the least.

struct Job {
    first_group: u32,
    start: u32,
    length: u32,            // Of a line.
    step: u32,              // From one of its cells to the next.
    invocations: vec3<u32>, // Along each axis of the box.
    lanes: u32,
    along: vec3<u32>,       // 1 for the axis of the lines.
    turns: u32,
    strides: vec3<u32>,     // From line to line; 0 for their own axis.
    merge: u32,             // 1 if `partials` holds the Accs of earlier boxes.
    count: vec2<u32>,       // The cells behind a result.
    index: vec2<u32>,       // The position of the first cell, and its growth from slice to slice and row to row.
    index_slice: vec2<u32>,
    index_row: vec2<u32>,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(2) var<storage, read_write> partials: array<Acc>;

#if TEAM
    var<workgroup> team: array<Acc, LANES>;
#end

struct Line {
    start: u32,
    index: vec2<u32>,
}

fn index_in(line: Line, offset: u32) -> vec2<u32> {
    return wg_add64(line.index, vec2(offset, 0u));
}

// A batch of items is added as a Sum, and only that is combined.
#if PARTS
    alias Sum = Part;
    const NOTHING = Part();

    fn add(a: Sum, b: Sum) -> Sum { return add_parts(a, b); }
    fn sum_of(bits: vec2<u32>, index: vec2<u32>) -> Sum { return part_of(bits); }
    fn lift_sum(sum: Sum) -> Acc { return lift_part(sum); }
#else
    alias Sum = Acc;
    const NOTHING = IDENTITY;

    fn add(a: Sum, b: Sum) -> Sum { return combine(a, b); }
    fn sum_of(bits: vec2<u32>, index: vec2<u32>) -> Sum { return lift(bits, index); }
    fn lift_sum(sum: Sum) -> Acc { return sum; }
#end

fn load_item(line: Line, item: u32) -> Sum {
    #if PACKS
        let at = (line.start + In_PER_PACK - 1u) / In_PER_PACK + item;
        let pack = input[at];
        let index = index_in(line, at * In_PER_PACK - line.start);
        #if RANKS
            return best_of(pack, index);
        #else
            var sum = sum_of(In_bits(pack, 0u), index);
            #each k OTHERS
                sum = add(sum, sum_of(In_bits(pack, k + 1u), wg_add64(index, vec2(k + 1u, 0u))));
            #end
            return sum;
        #end
    #else
        #if PARTIAL
            return input[line.start + item * job.step];
        #else
            return sum_of(bits_at(line.start + item * job.step), index_in(line, item));
        #end
    #end
}

// `share` numbers the invocations of the line.
fn fold(line: Line, share: u32) -> Acc {
    var acc = IDENTITY;
    var items = job.length;
    #if PACKS
        let head = min((0u - line.start) % In_PER_PACK, job.length);
        items = (job.length - head) / In_PER_PACK;
        for (var edge = share; edge < job.length - items * In_PER_PACK; edge += job.invocations.z) {
            let offset = edge + select(items * In_PER_PACK, 0u, edge < head);
            acc = combine(acc, load(line.start + offset, index_in(line, offset)));
        }
    #end
    let first = share / job.lanes * job.lanes * job.turns;
    let end = min(first + job.lanes * job.turns, items);
    var item = first + share % job.lanes;
    #if LOOPS
        for (; item < end; item += job.lanes) {
            acc = combine(acc, lift_sum(load_item(line, item)));
        }
    #else
        // All loads of a batch are in flight at once. Those past the end repeat the last, and are dropped.
        for (; item < end; item += BATCH * job.lanes) {
            var batch: array<Sum, BATCH>;
            #unroll k BATCH
                batch[k] = load_item(line, min(item + k * job.lanes, end - 1u));
            #end
            #unroll k BATCH
                batch[k] = select(NOTHING, batch[k], item + k * job.lanes < end);
            #end
            // In pairs, which rounds least.
            var sum = NOTHING;
            #unroll k FOURS
                let four = add(add(batch[4u * k], batch[4u * k + 1u]), add(batch[4u * k + 2u], batch[4u * k + 3u]));
                sum = select(add(sum, four), four, k == 0u);
            #end
            acc = combine(acc, lift_sum(sum));
        }
    #end
    return acc;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    var slot = (job.first_group + group.x) * LANES + lane;
    let row = slot / job.invocations.z;
    let at = vec3(row / job.invocations.y, row % job.invocations.y, slot % job.invocations.z);
    var owns = at.x < job.invocations.x;
    var acc = IDENTITY;
    if (owns) {
        let ahead = wg_add64(wg_multiply64(job.index_slice, at.x), wg_multiply64(job.index_row, at.y));
        acc = fold(Line(job.start + dot(at, job.strides), wg_add64(job.index, ahead)), dot(at, job.along));
    }
    #if TEAM
        team[lane] = acc;
        let member = lane & (job.lanes - 1u);
        for (var span = job.lanes / 2u; span > 0u; span /= 2u) {
            workgroupBarrier();
            if (member < span) {
                acc = combine(acc, team[lane + span]);
                team[lane] = acc;
            }
        }
        owns = owns && member == 0u;
        slot /= job.lanes;
    #end
    if (!owns) {
        return;
    }
    if (job.merge != 0u) {
        acc = combine(partials[slot], acc);
    }
    #if FINISH
        store(slot, finish(acc, job.count));
    #else
        partials[slot] = acc;
    #end
}
