// The bits of the f64 nearest to a signed 128-bit number over a count, by long division.
fn f64_of_quotient(sum: vec4<u32>, count: vec2<u32>) -> vec2<u32> {
    if (all(count == vec2(0u))) {
        return vec2(0u, 0x7ff80000u);
    }
    if (all(sum == vec4(0u))) {
        return vec2(0u);
    }
    let sign = sum.w & 0x80000000u;
    var left = select(sum, combine(~sum, vec4(1u, 0u, 0u, 0u)), sign != 0u);
    var taken = 0u;
    for (; left.w == 0u; taken += 32u) {
        left = vec4(0u, left.xyz);
    }
    let minus_count = wg_add64(~count, vec2(1u, 0u));
    var rest = vec2(0u);
    var digits = vec2(0u);
    // 53 digits, and one to round by.
    for (; digits.y < 0x200000u; taken++) {
        rest = (rest << vec2(1u)) | (vec2(left.w, rest.x) >> vec2(31u));
        left = (left << vec4(1u)) | (vec4(0u, left.xyz) >> vec4(31u));
        let less = wg_add64(rest, minus_count);
        let fits = less.y < 0x80000000u;
        rest = select(rest, less, fits);
        digits = (digits << vec2(1u)) | vec2(u32(fits), digits.x >> 31u);
    }
    let inexact = any(rest != vec2(0u)) || any(left != vec4(0u));
    let up = digits.x & ((digits.x >> 1u) | u32(inexact)) & 1u;
    let mantissa = vec2((digits.x >> 1u) | (digits.y << 31u), digits.y >> 1u);
    // The mantissa's leading one adds to the exponent.
    return wg_add64(mantissa, vec2(up, sign | ((1022u + 53u + 128u - taken) << 20u)));
}
