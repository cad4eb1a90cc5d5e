// Keys are unsigned numbers in the order of the values, as (low word, high word).
fn flipped$(bits: vec2u, negative: bool) -> vec2u {
    const sign = select(vec2(0x80000000u, 0u), vec2(0u, 0x80000000u), WIDE$);
    const ones = vec2(0xffffffffu, select(0u, 0xffffffffu, WIDE$));
    return bits ^ select(sign * u32(SIGNED$), ones, FLOAT$ && negative);
}

fn key$(value: Acc$) -> vec2u {
    if (WIDE$) {
        let bits = bitcast<vec2u>(value);
        return flipped$(bits, bits.y >= 0x80000000u);
    }
    let bits = bitcast<u32>(value);
    return flipped$(vec2(bits, 0u), bits >= 0x80000000u);
}

// At least `low` and less than `high`.
fn halfway$(low: Acc$, high: Acc$) -> Acc$ {
    let both = key$(low) & key$(high);
    let one = key$(low) ^ key$(high);
    let bottom = both.x + ((one.x >> 1u) | (one.y << 31u));
    let key = vec2(bottom, both.y + (one.y >> 1u) + u32(bottom < both.x));
    if (WIDE$) {
        return bitcast<Acc$>(flipped$(key, key.y < 0x80000000u));
    }
    return bitcast<Acc$>(flipped$(key, key.x < 0x80000000u).x);
}

// A rank among many cells. Each turn counts those up to a pivot, and moves a bound to the nearest cell beyond
// it. That takes about log2(COUNT$) turns, and never more than a value has bits.
@kernel
fn filter$(from$: in<From$>, to$: out<To$>, lowest$: Acc$, highest$: Acc$) {
    var low = lowest$;
    var high = highest$;
    for (var turn = 0; turn < select(TO_BITS$, max(TO_BITS$, 32), FLOAT$); turn++) {
        let pivot = halfway$(low, high);
        var below = low;
        var above = high;
        var count = 0;
        for (var i = 0; i < SIZE$.x; i++) {
            for (var j = 0; j < SIZE$.y; j++) {
                for (var k = 0; k < SIZE$.z; k++) {
                    if (covers$(i, j, k)) {
                        let value = Acc$(from$[$OFFSET]);
                        let within = value <= pivot;
                        count += i32(within);
                        below = select(below, max(below, value), within);
                        above = select(min(above, value), above, within);
                    }
                }
            }
        }
        if (count > RANK$) {
            high = below;
            low = select(low, below, count == RANK$ + 1);
        } else {
            low = above;
            high = select(high, above, count == RANK$);
        }
        if (low >= high) {
            break;
        }
    }
    to$ = To$(low);
}
