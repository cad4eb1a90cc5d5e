// Turns words into cells of BYTES bytes. Narrow cells take a word's low bits. Wide ones are positions: the
// word, modulo `period` unless that is zero, plus `base`.

struct Job {
    first_group: u32,
    first: u32,
    count: u32,
    period: u32,
    base: vec2<u32>,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> words: array<u32>;
#if BYTES == 8
    @group(0) @binding(2) var<storage, read_write> cells: array<vec2<u32>>;
#else
    @group(0) @binding(2) var<storage, read_write> cells: array<u32>;
#end

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let first = (job.first_group + group.x) * LANES * ITEMS + lane;
    var items: array<u32, ITEMS>;
    #unroll k ITEMS
        #unroll part PER_ITEM
            let cell = min((first + k * LANES) * PER_ITEM + part, job.count - 1u);
            items[k] |= words[job.first + cell] << (8u * BYTES * part);
        #end
    #end
    #unroll k ITEMS
        let item = first + k * LANES;
        if (item * PER_ITEM < job.count) {
            #if BYTES == 8
                var word = items[k];
                if (job.period != 0u) {
                    word %= job.period;
                }
                let low = word + job.base.x;
                cells[item] = vec2(low, job.base.y + u32(low < word));
            #else
                cells[item] = items[k];
            #end
        }
    #end
}
