// Running sums across the rows or slices of a box. Each invocation walks one tile of one line.

struct Job {
    first_group: u32,
    start: u32,
    length: u32,            // Of a line.
    turns: u32,             // The length of a tile.
    invocations: vec3<u32>, // Along each axis of the box.
    step: u32,              // From one cell of a line to the next, in the input.
    along: vec3<u32>,       // 1 for the axis of the lines.
    out_step: u32,
    strides: vec3<u32>,     // From one invocation's first cell to the next one's.
    keep: u32,              // 1 to leave the sum after each tile in `sums`.
    out_strides: vec3<u32>,
}

const BATCH = 8u;

@group(0) @binding(0) var<uniform> job: Job;
// The sum before each tile.
@group(0) @binding(2) var<storage, read_write> sums: array<Acc>;
#if !FINISH
    @group(0) @binding(3) var<storage, read_write> before: array<Acc>;
#end

fn advance(sum: Acc, added: Acc, cell: u32) -> Acc {
    let next = combine(sum, added);
    #if FINISH
        store(cell, finish(select(next, sum, EXCLUSIVE == 1u), vec2(0u)));
    #else
        before[cell] = sum;
    #end
    return next;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let slot = (job.first_group + group.x) * LANES + lane;
    let row = slot / job.invocations.z;
    let at = vec3(row / job.invocations.y, row % job.invocations.y, slot % job.invocations.z);
    if (at.x >= job.invocations.x) {
        return;
    }
    let start = job.start + dot(at, job.strides);
    let out_start = dot(at, job.out_strides);
    let cells = min(job.turns, job.length - min(dot(at, job.along) * job.turns, job.length));
    var sum = sums[slot];
    var done = 0u;
    for (; done + BATCH <= cells; done += BATCH) {
        var batch: array<Acc, BATCH>;
        #unroll k 8
            batch[k] = load(start + (done + k) * job.step, vec2(0u));
        #end
        #unroll k 8
            sum = advance(sum, batch[k], out_start + (done + k) * job.out_step);
        #end
    }
    for (; done < cells; done++) {
        sum = advance(sum, load(start + done * job.step, vec2(0u)), out_start + done * job.out_step);
    }
    if (job.keep != 0u) {
        sums[slot] = sum;
    }
}
