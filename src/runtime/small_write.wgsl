// Writes words that come with the uniforms, and zeros after them.

struct Job {
    count: u32,
    given: u32,
    words: array<vec4<u32>, 127>,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(64)
fn small_write(@builtin(global_invocation_id) id: vec3<u32>) {
    if (id.x < job.given) {
        words[id.x] = job.words[id.x / 4u][id.x % 4u];
    } else if (id.x < job.count) {
        words[id.x] = 0u;
    }
}
