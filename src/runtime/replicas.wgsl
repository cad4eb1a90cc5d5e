// Sets up and folds the replicas of a small accum. Replica r of cell c is word c * count + r.

struct Replicas {
    first: u32,
    end: u32,
    count: u32,
    // Each cell's first `live` replicas fold into its first `kept`.
    live: u32,
    kept: u32,
    identity: u32,
    combine: u32,   // 0 to add, 1 for min, 2 for max.
    scalar: u32,    // 0 for f32, 1 for i32, 2 for u32.
}

@group(0) @binding(0) var<uniform> job: Replicas;
@group(0) @binding(1) var<storage, read_write> replicas: array<u32>;
@group(0) @binding(2) var<storage, read_write> cells: array<u32>;

fn combine(a: u32, b: u32) -> u32 {
    if (job.scalar == 0u) {
        return select(select(wg_float_max(a, b), wg_float_min(a, b), job.combine == 1u), wg_float_add(a, b), job.combine == 0u);
    }
    let flip = select(0u, 0x80000000u, job.scalar == 1u);
    return select(select(a, b, ((b ^ flip) < (a ^ flip)) == (job.combine == 1u)), a + b, job.combine == 0u);
}

@compute @workgroup_size(64)
fn reset_replicas(@builtin(global_invocation_id) id: vec3<u32>) {
    if (job.first + id.x < job.end) {
        replicas[job.first + id.x] = job.identity;
    }
}

@compute @workgroup_size(64)
fn fold_replicas(@builtin(global_invocation_id) id: vec3<u32>) {
    let item = job.first + id.x;
    if (item >= job.end) {
        return;
    }
    let cell = item / job.kept;
    let own = cell * job.count + item % job.kept;
    var total = replicas[own];
    for (var other = job.kept; other < job.live; other += job.kept) {
        total = combine(total, replicas[own + other]);
    }
    if (job.kept > 1u) {
        replicas[own] = total;
    } else if (total != job.identity) {
        cells[cell] = combine(cells[cell], total);
    }
}
