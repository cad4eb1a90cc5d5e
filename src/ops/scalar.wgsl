// `bits` are a stored $ as (low word, high word), with zeros above it.

// The bits of the cell k of a pack, which is 16 bytes of a block.
fn $_bits(pack: vec4<u32>, k: u32) -> vec2<u32> {
    #if $_BYTES == 8
        return select(pack.xy, pack.zw, k == 1u);
    #else
        return vec2((pack[k * $_BYTES / 4u] >> (k * $_BYTES % 4u * 8u)) & (0xffffffffu >> (32u - 8u * $_BYTES)), 0u);
    #end
}

// A pack whose cell k, which was zero, has these bits.
fn $_put(pack: vec4<u32>, k: u32, bits: vec2<u32>) -> vec4<u32> {
    #if $_BYTES == 8
        return select(vec4(bits, pack.zw), vec4(pack.xy, bits), k == 1u);
    #else
        return pack | select(vec4(0u), vec4(bits.x << (k * $_BYTES % 4u * 8u)), vec4(0u, 1u, 2u, 3u) == vec4(k * $_BYTES / 4u));
    #end
}

#if $_BYTES == 8
    const $_SIGN = vec2(0u, 0x80000000u);
    const $_ONES = vec2(0xffffffffu);
#else
    const $_SIGN = vec2(1u << (8u * $_BYTES - 1u), 0u);
    const $_ONES = vec2(0xffffffffu >> (32u - 8u * $_BYTES), 0u);
#end

fn $_is_nan(bits: vec2<u32>) -> bool {
    #if !$_FLOAT
        return false;
    #else
        #if $_BYTES == 8
            return ((bits.y & 0x7fffffffu) | min(bits.x, 1u)) > 0x7ff00000u;
        #else
            return (bits.x & ~$_SIGN.x) > select(0x7f800000u, 0x7c00u, $_BYTES == 2u);
        #end
    #end
}

fn $_is_zero(bits: vec2<u32>) -> bool {
    let kept = bits & ~($_SIGN * $_FLOAT);
    return (kept.x | kept.y) == 0u;
}

// An unsigned number of the same width, in NumPy's order. Both zeros have one key; every NaN has the largest.
fn $_key(bits: vec2<u32>) -> vec2<u32> {
    #if $_FLOAT
        let sign = bits & $_SIGN;
        let negative = (sign.x | sign.y) != 0u && !$_is_zero(bits);
        return select(select(bits | $_SIGN, bits ^ $_ONES, negative), $_ONES, $_is_nan(bits));
    #else
        #if $_BOOL
            return min(bits, vec2(1u));
        #else
            return bits ^ ($_SIGN * $_SIGNED);
        #end
    #end
}
