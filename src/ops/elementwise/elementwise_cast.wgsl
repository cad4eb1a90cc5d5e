// NumPy's casts. 64-bit numbers are taken apart as words, vec2u(low, high), so no device feature is needed.

fn wrap_u8(x: u32) -> u32 {
    return x & 0xffu;
}

fn wrap_u16(x: u32) -> u32 {
    return x & 0xffffu;
}

fn wrap_i8(x: i32) -> i32 {
    return extractBits(x, 0u, 8u);
}

fn wrap_i16(x: i32) -> i32 {
    return extractBits(x, 0u, 16u);
}

// From 65520 on, the nearest f16 is infinite.
fn wrap_f16(x: f32) -> f32 {
    let bits = bitcast<u32>(x);
    let size = bits & 0x7fffffffu;
    return bitcast<f32>(select(bits, (bits & 0x80000000u) | max(size, 0x7f800000u), size >= 0x477ff000u));
}

fn nonzero_f32(x: f32) -> bool {
    return (bitcast<u32>(x) << 1u) != 0u;
}

fn nonzero_f64(x: f64) -> bool {
    let words = bitcast<vec2u>(x);
    return (words.x | (words.y << 1u)) != 0u;
}

fn word_of_f32(x: f32) -> u32 {
    return select(u32(x), u32(i32(x)), x < 0.0);
}

fn words_of_i32(x: i32) -> vec2u {
    return vec2u(u32(x), u32(x >> 31u));
}

fn words_negated(a: vec2u) -> vec2u {
    return vec2u(0u - a.x, ~a.y + u32(a.x == 0u));
}

fn words_sum(a: vec2u, b: vec2u) -> vec2u {
    let low = a.x + b.x;
    return vec2u(low, a.y + b.y + u32(low < a.x));
}

// Both shifts give zero from 64 on.
fn words_left(a: vec2u, n: u32) -> vec2u {
    let k = n & 31u;
    let near = vec2u(a.x << k, (a.y << k) | ((a.x >> 1u) >> (31u - k)));
    return select(select(near, vec2u(0u, near.x), n >= 32u), vec2u(), n >= 64u);
}

fn words_right(a: vec2u, n: u32) -> vec2u {
    let k = n & 31u;
    let near = vec2u((a.x >> k) | ((a.y << 1u) << (31u - k)), a.y >> k);
    return select(select(near, vec2u(near.y, 0u), n >= 32u), vec2u(), n >= 64u);
}

// The number digits / 2^63 * 2^exponent. The digits are zero, or their top bit is set.
struct Parts {
    negative: bool,
    nan: bool,
    exponent: i32,
    digits: vec2u,
}

const ENDLESS = 5000;  // The exponent of an infinity.

// Of whole * 2^power.
fn parts_of(negative: bool, whole: vec2u, power: i32) -> Parts {
    let zeros = select(countLeadingZeros(whole.y), 32u + countLeadingZeros(whole.x), whole.y == 0u);
    let exponent = select(power + 63 - i32(zeros), -ENDLESS, zeros == 64u);
    return Parts(negative, false, exponent, words_left(whole, zeros));
}

fn parts_of_words(words: vec2u, has_sign: bool) -> Parts {
    let negative = has_sign && words.y >= 0x80000000u;
    return parts_of(negative, select(words, words_negated(words), negative), 0);
}

// A float's bits start at the top of `words`. It has `width` bits of exponent.
fn parts_of_float(words: vec2u, width: u32) -> Parts {
    let top = (1u << width) - 1u;
    let field = (words.y >> (31u - width)) & top;
    let fraction = vec2u(words.x, words.y & (0x7fffffffu >> width));
    let whole = vec2u(fraction.x, fraction.y | (min(field, 1u) << (31u - width)));
    var parts = parts_of(words.y >= 0x80000000u, whole, i32(max(field, 1u)) - i32(top / 2u + 63u - width));
    parts.nan = (field == top) & ((fraction.x | fraction.y) != 0u);
    parts.exponent = select(parts.exponent, ENDLESS, field == top);
    return parts;
}

fn parts_of_f32(x: f32) -> Parts {
    return parts_of_float(vec2u(0u, bitcast<u32>(x)), 8u);
}

fn parts_of_f64(x: f64) -> Parts {
    return parts_of_float(bitcast<vec2u>(x), 11u);
}

// The bits of the nearest float with `width` bits of exponent and `places` of fraction. Ties go to even.
fn float_of_parts(parts: Parts, width: u32, places: u32) -> vec2u {
    let top = (1u << width) - 1u;
    let field = parts.exponent + i32(top / 2u);
    let dropped = 63u - places + u32(max(1 - field, 0));
    let kept = words_right(parts.digits, dropped);
    let rest = words_left(parts.digits, 64u - dropped);
    let up = (rest.y | min(rest.x | (kept.x & 1u), 1u)) > 0x80000000u;
    // The leading digit adds one to the field, as does a carry out of the fraction.
    let below = words_left(vec2u(u32(max(field - 1, 0)), 0u), places);
    let finite = words_sum(words_sum(below, kept), vec2u(u32(up), 0u));
    let special = words_left(vec2u(2u * top + u32(parts.nan), 0u), places - 1u);
    return select(finite, special, field >= i32(top)) | words_left(vec2u(u32(parts.negative), 0u), width + places);
}

fn f16_of_parts(parts: Parts) -> f32 {
    return unpack2x16float(float_of_parts(parts, 5u, 10u).x).x;
}

fn f32_of_parts(parts: Parts) -> f32 {
    return bitcast<f32>(float_of_parts(parts, 8u, 23u).x);
}

fn f64_of_parts(parts: Parts) -> f64 {
    return bitcast<f64>(float_of_parts(parts, 11u, 52u));
}

fn words_of_parts(parts: Parts) -> vec2u {
    let size = words_right(parts.digits, u32(63 - parts.exponent));
    return select(size, words_negated(size), parts.negative);
}
