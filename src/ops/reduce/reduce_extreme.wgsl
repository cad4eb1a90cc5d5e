// The least or greatest cell. An Acc is the best cell's rank, and then its position.

alias Acc = vec4<u32>;
const IDENTITY = Acc(0u, 0u, 0xffffffffu, 0xffffffffu);

fn is_less(a: vec2<u32>, b: vec2<u32>) -> bool {
    return select(a.y < b.y, a.x < b.x, a.y == b.y);
}

// Better cells rank higher, and NaN highest.
fn lift(bits: vec2<u32>, index: vec2<u32>) -> Acc {
    var key = In_key(bits);
    #if !POSITION
        // The value is rebuilt from its rank, so -0 gets a key of its own.
        key = select(key, In_SIGN ^ In_ONES, In_FLOAT == 1u && all(bits == In_SIGN));
    #end
    return Acc(select(key ^ (In_ONES * LEAST), In_ONES, In_is_nan(bits)), index);
}

// The same as combining a pack's cells, if ranks have 32 bits. `index` is that of the first.
fn best_of(pack: vec4<u32>, index: vec2<u32>) -> Acc {
    var best = vec2(0u);
    #each k In_PER_PACK
        let rank = lift(In_bits(pack, k), index).x;
        best = select(best, vec2(rank, k), rank > best.x);
    #end
    return Acc(best.x, 0u, wg_add64(index, vec2(best.y, 0u)));
}

fn combine(a: Acc, b: Acc) -> Acc {
    #if In_BYTES < 8
        let worse = a.x < b.x;
        let equal = a.x == b.x;
    #else
        let worse = is_less(a.xy, b.xy);
        let equal = all(a.xy == b.xy);
    #end
    #if POSITION
        return select(a, b, select(worse, is_less(b.zw, a.zw), equal));
    #else
        return Acc(select(a.xy, b.xy, worse), 0u, 0u);
    #end
}

fn finish(acc: Acc, count: vec2<u32>) -> vec2<u32> {
    #if POSITION
        return acc.zw;
    #else
        let key = acc.xy ^ (In_ONES * LEAST);
        #if In_FLOAT
            let negative = all((key & In_SIGN) == vec2(0u));
            return select(key ^ select(In_SIGN, In_ONES, negative), In_ONES ^ In_SIGN, all(acc.xy == In_ONES));
        #else
            return key ^ (In_SIGN * In_SIGNED);
        #end
    #end
}
