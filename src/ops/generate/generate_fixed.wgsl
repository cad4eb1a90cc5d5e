// Arithmetic on 64 bits, as (low word, high word). Only integers give the same bits on every device.

alias Fixed = vec2<u32>;

fn product(a: u32, b: u32) -> Fixed {
    #if INT64
        let whole = u64(a) * u64(b);
        return vec2(u32(whole), u32(whole >> 32u));
    #else
        let left = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
        let right = (a & 0xffffu) * (b >> 16u) + (left & 0xffffu);
        return vec2(a * b, (a >> 16u) * (b >> 16u) + (left >> 16u) + (right >> 16u));
    #end
}

fn add(a: Fixed, b: Fixed) -> Fixed {
    return wg_add64(a, b);
}

fn subtract(a: Fixed, b: Fixed) -> Fixed {
    return vec2(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn less(a: Fixed, b: Fixed) -> bool {
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

fn negated_if(a: Fixed, negate: bool) -> Fixed {
    return select(a, subtract(Fixed(), a), negate);
}

// The high half of the 128-bit product.
fn high_product(a: Fixed, b: Fixed) -> Fixed {
    let left = add(product(a.y, b.x), vec2(product(a.x, b.x).y, 0u));
    let right = add(product(a.x, b.y), vec2(left.x, 0u));
    return add(add(product(a.y, b.y), vec2(left.y, 0u)), vec2(right.y, 0u));
}

// Shifts are by less than 64.
fn up(a: Fixed, by: u32) -> Fixed {
    let part = by % 32u;
    return select(vec2(a.x << part, (a.y << part) | ((a.x >> 1u) >> (31u - part))), vec2(0u, a.x << part), by >= 32u);
}

fn down(a: Fixed, by: u32) -> Fixed {
    let part = by % 32u;
    return select(vec2((a.x >> part) | ((a.y << 1u) << (31u - part)), a.y >> part), vec2(a.y >> part, 0u), by >= 32u);
}

fn leading_zeros(a: Fixed) -> u32 {
    return countLeadingZeros(select(a.y, a.x, a.y == 0u)) + select(0u, 32u, a.y == 0u);
}
