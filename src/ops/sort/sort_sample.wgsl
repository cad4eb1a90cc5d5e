// Takes one key from somewhere in each stretch of a batch, as a number in the keys' order.

@group(0) @binding(2) var<storage, read_write> samples: array<vec2<u32>>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = (job.first_group + group.x) * 64u + lane;
    if (index >= job.cells / job.stretch) {
        return;
    }
    // Evenly spaced samples of periodic keys would all be alike.
    var hash = (job.first_number + index) * 0x9e3779b1u;
    hash = (hash ^ (hash >> 15u)) * 0x85ebca77u;
    let cell = index * job.stretch + (hash ^ (hash >> 13u)) % job.stretch;
    samples[job.first_number + index] = Key_key(load_key(cell));
}
