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

#if PACKS
    fn load_item(line: Line, item: u32) -> Acc {
        let at = (line.start + In_PER_PACK - 1u) / In_PER_PACK + item;
        let pack = input[at];
        #if PARTS
            #if In_BYTES < 8
                var part = Part();
                #unroll k In_PER_PACK
                    part = add_parts(part, part_of(In_bits(pack, k)));
                #end
                return lift_part(part);
            #else
                return combine(lift(pack.xy, line.index), lift(pack.zw, line.index));
            #end
        #else
            let index = index_in(line, at * In_PER_PACK - line.start);
            #if RANKS
                return best_of(pack, index);
            #else
                var acc = IDENTITY;
                #each k In_PER_PACK
                    acc = combine(acc, lift(In_bits(pack, k), wg_add64(index, vec2(k, 0u))));
                #end
                return acc;
            #end
        #end
    }
#else
    fn load_item(line: Line, item: u32) -> Acc {
        return load(line.start + item * job.step, index_in(line, item));
    }
#end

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
            acc = combine(acc, load_item(line, item));
        }
    #else
        // All loads of a batch are in flight at once. Those past the end repeat the last, and are dropped.
        for (; item < end; item += BATCH * job.lanes) {
            var batch: array<Acc, BATCH>;
            #unroll k BATCH
                batch[k] = load_item(line, min(item + k * job.lanes, end - 1u));
            #end
            #unroll k BATCH
                acc = combine(acc, select(IDENTITY, batch[k], item + k * job.lanes < end));
            #end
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
