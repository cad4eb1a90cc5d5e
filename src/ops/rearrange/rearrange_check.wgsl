// Finds the first index that is out of range.

struct Job {
    first_group: u32,
    count: u32,
    length: vec2<u32>,
    run: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
// For each run, the indices from the first wrong one to its end.
@group(0) @binding(2) var<storage, read_write> wrong: array<atomic<u32>>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    var found = 0u;
    #unroll turn TURNS
        let i = min(((job.first_group + id.x) * TURNS + turn) * LANES + lane, job.count - 1u);
        let position = position_at(i);
        let inside = (position.y < job.length.y) | ((position.y == job.length.y) & (position.x < job.length.x));
        found = max(found, select(job.count - i, 0u, inside));
    #end
    if (found > 0u) {
        atomicMax(&wrong[job.run], found);
    }
}
