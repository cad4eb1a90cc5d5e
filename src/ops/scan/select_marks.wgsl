// Turns a mask into bits, 32 cells to a word, and counts those that are set in each tile of LANES words.

struct Job {
    first_group: u32,
    cells: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> mask: array<vec4<u32>>;
@group(0) @binding(2) var<storage, read_write> marks: array<u32>;
@group(0) @binding(3) var<storage, read_write> counts: array<u32>;

var<workgroup> count: atomic<u32>;

fn marks_of(pack: vec4<u32>) -> u32 {
    #if In_BYTES == 1
        // Sets the top bit of each byte that is not zero, and gathers a word's four by a product.
        let tops = (((pack & vec4(0x7f7f7f7fu)) + 0x7f7f7f7fu) | pack) & vec4(0x80808080u);
        return dot((tops * 0x00204081u) >> vec4(28u), vec4(1u, 0x10u, 0x100u, 0x1000u));
    #else
        var bits = 0u;
        #unroll k In_PER_PACK
            bits |= u32(!In_is_zero(In_bits(pack, k))) << k;
        #end
        return bits;
    #end
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let tile = job.first_group + group.x;
    let word = tile * LANES + lane;
    if (lane == 0u) {
        atomicStore(&count, 0u);
    }
    var bits = 0u;
    #unroll j PACKS
        bits |= marks_of(mask[min(word * PACKS + j, (job.cells - 1u) / In_PER_PACK)]) << (j * In_PER_PACK);
    #end
    bits = extractBits(bits, 0u, min(job.cells - min(word * 32u, job.cells), 32u));
    marks[word] = bits;
    workgroupBarrier();
    atomicAdd(&count, countOneBits(bits));
    workgroupBarrier();
    if (lane == 0u) {
        counts[tile] = atomicLoad(&count);
    }
}
