// Puts one plane of values, of `bytes` a cell, in a new order. An invocation writes whole words.

struct Job {
    first_group: u32,
    count: u32,
    bytes: u32,
    first_source: u32,  // The plane's first word.
    first_target: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> order: array<u32>;
@group(0) @binding(2) var<storage> values: array<u32>;
@group(0) @binding(3) var<storage, read_write> sorted_values: array<u32>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let first = (job.first_group + group.x) * LANES * ITEMS + lane;
    var words: array<u32, ITEMS>;
    #unroll k ITEMS
        #unroll part PARTS
            const bits = 32u / PARTS;
            let byte = min((first + k * LANES) * 4u + part * bits / 8u, job.count * job.bytes - bits / 8u);
            let source = order[byte / job.bytes] * job.bytes + byte % job.bytes;
            let word = values[job.first_source + source / 4u];
            words[k] |= extractBits(word, source % 4u * 8u, bits) << (part * bits);
        #end
    #end
    #unroll k ITEMS
        if ((first + k * LANES) * 4u < job.count * job.bytes) {
            sorted_values[job.first_target + first + k * LANES] = words[k];
        }
    #end
}
