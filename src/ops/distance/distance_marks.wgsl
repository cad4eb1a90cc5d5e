// Marks: for each 32 cells along the mask axis, (bits, before, after, unused).
//
// `bits` says which cells are sites. `before` is 1 + the position of the last site before them, and `after` the
// complement of that of the first one after them. So 0 stands for none, and the nearest of several is the largest.
// On the way up, the two describe the last and the first site among the cells themselves.
//
// An invocation has one mark, and its up to 32 children: cells, or the marks of the level below.

struct Job {
    first_group: u32,
    marks: u32,
    inner: u32,     // Cells from one child to the next.
    length: u32,    // Children along the axis.
    origin: u32,    // The position of the first.
    inverted: u32,  // Sites are the cells that are not zero.
    top: u32,       // Each mark spans the whole axis.
}

@group(0) @binding(0) var<uniform> job: Job;
#if STEP == 0
    @group(0) @binding(1) var<storage> cells: array<u32>;
    @group(0) @binding(2) var<storage, read_write> marks: array<vec4<u32>>;

    fn is_zero(cell: u32) -> bool {
        #if Cell_BYTES == 8
            return Cell_is_zero(vec2(cells[2u * cell], cells[2u * cell + 1u]));
        #else
            const per_word = 4u / Cell_BYTES;
            return Cell_is_zero(vec2(cells[cell / per_word] >> (cell % per_word * 8u * Cell_BYTES), 0u) & Cell_ONES);
        #end
    }
#end
#if STEP == 1
    @group(0) @binding(1) var<storage> children: array<vec4<u32>>;
    @group(0) @binding(2) var<storage, read_write> marks: array<vec4<u32>>;
#end
#if STEP == 2
    @group(0) @binding(1) var<storage, read_write> children: array<vec4<u32>>;
    @group(0) @binding(2) var<storage> marks: array<vec4<u32>>;
#end

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let mark = (job.first_group + group.x) * LANES + lane;
    if mark >= job.marks {
        return;
    }
    let per_line = (job.length + 31u) / 32u;
    let row = mark / job.inner;
    let start = row % per_line * 32u;
    let count = min(32u, job.length - start);
    let first = (row / per_line * job.length + start) * job.inner + mark % job.inner;

    #if STEP == 0
        var bits = 0u;
        #unroll k 32
            bits |= u32(is_zero(first + min(k, count - 1u) * job.inner)) << k;
        #end
        bits = select(bits, ~bits, job.inverted != 0u) & (0xffffffffu >> (32u - count));
        let at = job.origin + start;
        let ends = vec2(at + firstLeadingBit(bits) + 1u, ~(at + firstTrailingBit(bits)));
        marks[mark] = vec4(bits, select(ends, vec2(0u), bits == 0u || job.top != 0u), 0u);
    #end
    #if STEP == 1
        var ends = vec4(0u);
        #unroll k 32
            ends = max(ends, children[first + min(k, count - 1u) * job.inner]);
        #end
        marks[mark] = select(ends, vec4(0u), job.top != 0u);
    #end
    #if STEP == 2
        var own: array<vec4<u32>, 32>;
        #unroll k 32
            own[k] = select(vec4(0u), children[first + min(k, count - 1u) * job.inner], k < count);
        #end
        var carry = marks[mark];
        #unroll k 32
            let last = own[k].y;
            own[k].y = carry.y;
            carry.y = max(carry.y, last);
        #end
        #unroll j 32
            const k = 31u - j;
            if k < count {
                children[first + k * job.inner] = vec4(own[k].xy, carry.z, 0u);
            }
            carry.z = max(carry.z, own[k].z);
        #end
    #end
}
