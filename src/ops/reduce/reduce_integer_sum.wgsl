// Exact sums and counts. An Acc is a signed number of 128 bits for a mean, and else of 64.
// A Part is a cheaper sum, which is good for a tile of cells.

alias Acc = vec4<u32>;
const IDENTITY = Acc();

fn sign_word(word: u32) -> u32 {
    return bitcast<u32>(bitcast<i32>(word) >> 31u) * In_SIGNED;
}

fn widened(bits: vec2<u32>) -> vec2<u32> {
    #if COUNT
        return vec2(u32(!In_is_zero(bits)), 0u);
    #else
        #if In_BYTES == 8
            return bits;
        #else
            let word = bitcast<u32>(In_decode(bits));
            return vec2(word, sign_word(word));
        #end
    #end
}

fn extended(value: vec2<u32>) -> Acc {
    return Acc(value, vec2(sign_word(value.y) * MEAN));
}

fn lift(bits: vec2<u32>, index: vec2<u32>) -> Acc {
    return extended(widened(bits));
}

fn combine(a: Acc, b: Acc) -> Acc {
    let low = wg_add64(a.xy, b.xy);
    #if MEAN
        let carry = u32(select(low.y < a.y, low.x < a.x, low.y == a.y));
        return Acc(low, wg_add64(wg_add64(a.zw, b.zw), vec2(carry, 0u)));
    #else
        return Acc(low, 0u, 0u);
    #end
}

fn finish(acc: Acc, count: vec2<u32>) -> vec2<u32> {
    #if MEAN
        return f64_of_quotient(acc, count);
    #else
        return acc.xy;
    #end
}

#if In_BYTES < 4
    alias Part = u32;
    fn part_of(bits: vec2<u32>) -> Part { return widened(bits).x; }
    fn add_parts(a: Part, b: Part) -> Part { return a + b; }
    fn lift_part(part: Part) -> Acc { return extended(vec2(part, sign_word(part))); }
#else
    alias Part = vec2<u32>;
    fn part_of(bits: vec2<u32>) -> Part { return widened(bits); }
    fn add_parts(a: Part, b: Part) -> Part { return wg_add64(a, b); }
    fn lift_part(part: Part) -> Acc { return extended(part); }
#end

fn add_roughly(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return wg_add64(a, b);
}

fn finish_sum(acc: Acc, part: Part) -> vec2<u32> {
    return wg_add64(acc.xy, lift_part(part).xy);
}
