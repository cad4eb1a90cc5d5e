// Fills a block with random cells. A counter gives four words, which are DRAWS cells: four, or two WIDE ones.

struct Job {
    first_group: u32,
    packs: u32,
    first_pack: vec2<u32>, // Counted from the array's first cell.
    seed: vec2<u32>,
    offset: vec2<u32>,     // A cell is offset + scale * draw: an integer, or a float in fixed point.
    scale: vec2<u32>,
    rejected: vec2<u32>,   // Integers: the products whose low half is below this are drawn again.
    most_lead: u32,        // Floats: the shift that takes the least normal number to bit 62.
    skipped: u32,          // The bytes of the first pack that lie before the block.
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read_write> result: array<vec4<u32>>;

fn philox(counter: vec4<u32>) -> vec4<u32> {
    var state = counter;
    var key = job.seed;
    #unroll turn 10
        let first = product(0xd2511f53u, state.x);
        let second = product(0xcd9e8d57u, state.z);
        state = vec4(second.y ^ state.y ^ key.x, second.x, first.y ^ state.w ^ key.y, first.x);
        key += vec2(0x9e3779b9u, 0xbb67ae85u);
    #end
    return state;
}

// The draw of a counter's cell k, as a fraction of 2^64.
fn fraction(words: vec4<u32>, k: u32) -> Fixed {
    #if WIDE
        return select(words.xy, words.zw, k == 1u);
    #else
        return vec2(0u, words[k]);
    #end
}

#if CELL_FLOAT
    // The float at or below a signed fixed-point number, or for a normal one the nearest.
    fn float_bits(value: Fixed) -> Fixed {
        let negative = value.y >= 0x80000000u;
        let size = negated_if(value, negative);
        let lead = min(leading_zeros(size) - 1u, job.most_lead);
        #if NORMAL
            let rounding = up(vec2(1u, 0u), 61u - MANTISSA);
        #else
            let rounding = select(Fixed(), down(~Fixed(), 2u + MANTISSA), negative);
        #end
        let bits = add(up(vec2(job.most_lead - lead, 0u), MANTISSA), down(add(up(size, lead), rounding), 62u - MANTISSA));
        return select(bits | select(Fixed(), CELL_SIGN, negative), Fixed(), (size.x | size.y) == 0u);
    }
#end

fn cells_of(counter: vec2<u32>) -> array<Fixed, DRAWS> {
    var cells: array<Fixed, DRAWS>;
    #if CELL_FLOAT
        let words = philox(vec4(counter, 0u, 0u));
        #if NORMAL
            #unroll pair PAIRS
                let u = fraction(words, 2u * pair) | vec2(select(0x80000000u, 1u, WIDE == 1u), 0u);
                let both = normal_pair(u, fraction(words, 2u * pair + 1u), job.scale);
                cells[2u * pair] = float_bits(add(job.offset, both[0]));
                cells[2u * pair + 1u] = float_bits(add(job.offset, both[1]));
            #end
        #else
            #unroll k DRAWS
                cells[k] = float_bits(add(job.offset, high_product(job.scale, fraction(words, k))));
            #end
        #end
    #else
        var missing = (1u << DRAWS) - 1u;
        for (var attempt = 0u; missing != 0u; attempt++) {
            let words = philox(vec4(counter, attempt, 0u));
            #unroll k DRAWS
                let draw = fraction(words, k);
                let low = add(wg_multiply64(draw, job.scale.x), vec2(0u, draw.x * job.scale.y));
                if ((missing & (1u << k)) != 0u && !less(low, job.rejected)) {
                    // A scale of 0 stands for 2^64.
                    let above = select(high_product(job.scale, draw), draw, (job.scale.x | job.scale.y) == 0u);
                    cells[k] = add(job.offset, above) & CELL_ONES;
                    missing &= ~(1u << k);
                }
            #end
        }
    #end
    return cells;
}

fn pack_of(index: vec2<u32>) -> vec4<u32> {
    var pack = vec4(0u);
    #unroll part COUNTERS
        let cells = cells_of(add(wg_multiply64(index, COUNTERS), vec2(part, 0u)));
        #unroll k DRAWS
            pack = CELL_put(pack, part * DRAWS + k, cells[k]);
        #end
    #end
    return pack;
}

#if SHIFTED
    var<workgroup> shared_words: array<u32, 4u * LANES>;
#end

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    // Where the block starts inside a pack, the last invocation only supplies its neighbour.
    let index = (job.first_group + id.x) * (LANES - SHIFTED) + lane;
    var pack = pack_of(add(job.first_pack, vec2(index, 0u)));
    #if SHIFTED
        #unroll k 4
            shared_words[4u * lane + k] = pack[k];
        #end
        workgroupBarrier();
        if (lane == LANES - 1u) {
            return;
        }
        #unroll k 4
            let at = 4u * lane + k + job.skipped / 4u;
            pack[k] = down(vec2(shared_words[at], shared_words[at + 1u]), job.skipped % 4u * 8u).x;
        #end
    #end
    if (index < job.packs) {
        result[index] = pack;
    }
}
