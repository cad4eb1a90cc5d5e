// Copies runs of bytes that are spaced evenly along three dimensions.

struct Copy {
    // An item is what one invocation writes.
    first: u32,
    end: u32,
    items_per_run: u32,
    run: u32,
    from_stride: vec3<u32>,
    from_start: u32,
    to_stride: vec3<u32>,
    to_start: u32,
    count: vec3<u32>,
}

@group(0) @binding(0) var<uniform> job: Copy;

// Two pages of one buffer can be bound together only if both are writable.
@group(0) @binding(1) var<storage, read_write> from_blocks: array<vec4<u32>>;
@group(0) @binding(2) var<storage, read_write> to_blocks: array<vec4<u32>>;
@group(0) @binding(1) var<storage, read_write> from_words: array<u32>;
@group(0) @binding(2) var<storage, read_write> to_words: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> to_whole_words: array<u32>;

// Where an item's run starts in the source and in the target.
fn starts(item: u32) -> vec2<u32> {
    let run = item / job.items_per_run;
    let at = vec3(run % job.count.x, run / job.count.x % job.count.y, run / job.count.x / job.count.y);
    return vec2(job.from_start + dot(at, job.from_stride), job.to_start + dot(at, job.to_stride));
}

// An item's block of 16 bytes in the source and in the target.
fn blocks_of(item: u32) -> vec2<u32> {
    if (job.end > job.items_per_run) {
        return starts(item) / 16u + item % job.items_per_run;
    }
    return vec2(job.from_start, job.to_start) / 16u + item;
}

// For runs that start and end on 16 bytes.
@compute @workgroup_size(64)
fn copy_blocks(@builtin(global_invocation_id) id: vec3<u32>) {
    let item = job.first + id.x;
    if (item >= job.end) {
        return;
    }
    let at = blocks_of(item);
    to_blocks[at.y] = from_blocks[at.x];
}

fn load_four(words: vec4<u32>) -> vec4<u32> {
    let at = job.from_start / 4u + min(words, vec4(job.run / 4u - 1u));
    return vec4(from_words[at.x], from_words[at.y], from_words[at.z], from_words[at.w]);
}

fn store_one(word: u32, value: u32) {
    if (word < job.run / 4u) {
        to_whole_words[job.to_start / 4u + word] = value;
    }
}

fn store_four(words: vec4<u32>, values: vec4<u32>) {
    store_one(words.x, values.x);
    store_one(words.y, values.y);
    store_one(words.z, values.z);
    store_one(words.w, values.w);
}

// For one run of whole words. An item is eight of them, 64 apart, since one alone leaves memory idle.
@compute @workgroup_size(64)
fn copy_stretch(@builtin(global_invocation_id) id: vec3<u32>) {
    let item = job.first + id.x;
    if (item >= job.end) {
        return;
    }
    let words = item / 64u * 512u + item % 64u + vec4(0u, 64u, 128u, 192u);
    let first = load_four(words);
    let second = load_four(words + 256u);
    store_four(words, first);
    store_four(words + 256u, second);
}

// For any runs. An item is the part of a run that falls into one word of the target.
@compute @workgroup_size(64)
fn copy_words(@builtin(global_invocation_id) id: vec3<u32>) {
    let item = job.first + id.x;
    if (item >= job.end) {
        return;
    }
    let start = starts(item);
    let word = start.y / 4u + item % job.items_per_run;
    let low = max(word * 4u, start.y);
    let high = min(word * 4u + 4u, start.y + job.run);
    if (low >= high) {
        return;
    }
    let source = start.x + (low - start.y);
    let skew = source % 4u;
    var bytes = from_words[source / 4u] >> (skew * 8u);
    if (skew + (high - low) > 4u) {
        bytes |= from_words[source / 4u + 1u] << (32u - skew * 8u);
    }
    if (high - low == 4u) {
        atomicStore(&to_words[word], bytes);
        return;
    }
    // Another run may own the rest of this word.
    let shift = low % 4u * 8u;
    let mask = ((1u << ((high - low) * 8u)) - 1u) << shift;
    atomicAnd(&to_words[word], ~mask);
    atomicOr(&to_words[word], (bytes << shift) & mask);
}
