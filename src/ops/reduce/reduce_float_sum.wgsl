// Sums of floats. An Acc is an f64 for f64 cells, and else an f32 and the error of its rounding.
// A Part is a cheaper sum, which is good for a tile of cells.

alias Acc = vec4<u32>;
const IDENTITY = Acc();

fn add_parts(a: Part, b: Part) -> Part {
    return a + b;
}

// Adds the first halves of two Accs, no more exactly than Parts are.
fn add_roughly(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    #if In_BYTES == 8
        return lift_part(part_of(a) + part_of(b)).xy;
    #else
        return lift_part(bitcast<f32>(a.x) + bitcast<f32>(b.x)).xy;
    #end
}

fn lift(bits: vec2<u32>, index: vec2<u32>) -> Acc {
    return lift_part(part_of(bits));
}

#if In_BYTES == 8
    alias Part = f64;

    fn joined(words: vec2<u32>) -> u64 { return u64(words.x) | (u64(words.y) << 32u); }
    fn part_of(bits: vec2<u32>) -> Part { return bitcast<f64>(joined(bits)); }
    fn lift_part(part: Part) -> Acc { return Acc(u32(bitcast<u64>(part)), u32(bitcast<u64>(part) >> 32u), 0u, 0u); }
    fn combine(a: Acc, b: Acc) -> Acc { return lift_part(part_of(a.xy) + part_of(b.xy)); }
    fn finish_sum(acc: Acc, part: Part) -> vec2<u32> { return lift_part(part_of(acc.xy) + part).xy; }

    fn finish(acc: Acc, count: vec2<u32>) -> vec2<u32> {
        #if MEAN
            let mean = lift_part(part_of(acc.xy) / f64(joined(count))).xy;
            return select(mean, vec2(0u, 0x7ff80000u), all(count == vec2(0u)));
        #else
            return acc.xy;
        #end
    }
#else
    alias Part = f32;

    fn part_of(bits: vec2<u32>) -> Part { return In_decode(bits); }
    fn lift_part(part: Part) -> Acc { return Acc(bitcast<u32>(part), 0u, 0u, 0u); }

    // The same number, but a compiler cannot know that, so it cannot simplify the rounding errors away.
    fn opaque(value: f32) -> f32 {
        return bitcast<f32>(bitcast<u32>(value) ^ (job.first_group >> 31u));
    }

    fn is_finite(value: f32) -> bool {
        return (bitcast<u32>(value) & 0x7f800000u) != 0x7f800000u;
    }

    fn combine(a: Acc, b: Acc) -> Acc {
        let left = bitcast<vec2<f32>>(a.xy);
        let right = bitcast<vec2<f32>>(b.xy);
        let sum = opaque(left.x + right.x);
        let added = opaque(sum - left.x);
        let lost = opaque(left.x - opaque(sum - added)) + opaque(right.x - added);
        let error = opaque(lost + left.y + right.y);
        let high = opaque(sum + error);
        let low = error - opaque(high - sum);
        return Acc(bitcast<vec2<u32>>(select(vec2(sum, 0.0), vec2(high, low), is_finite(high))), 0u, 0u);
    }

    // A store would saturate where NumPy overflows.
    fn result_bits(value: f32) -> vec2<u32> {
        #if Out_BYTES == 2
            if (is_finite(value) && abs(value) >= 65520.0) {
                return vec2(select(0x7c00u, 0xfc00u, value < 0.0), 0u);
            }
        #end
        return Out_encode(value);
    }

    fn finish_sum(acc: Acc, part: Part) -> vec2<u32> {
        return result_bits(bitcast<f32>(acc.x) + opaque(bitcast<f32>(acc.y) + part));
    }

    fn finish(acc: Acc, count: vec2<u32>) -> vec2<u32> {
        #if MEAN
            let mean = bitcast<f32>(acc.x) / (f32(count.x) + 4294967296.0 * f32(count.y));
            return select(result_bits(mean), Out_ONES ^ Out_SIGN, all(count == vec2(0u)));
        #else
            return result_bits(bitcast<f32>(acc.x));
        #end
    }
#end
