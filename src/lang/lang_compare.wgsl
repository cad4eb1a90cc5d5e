// Comparisons of 64-bit numbers that are held as vec2<u32>(low, high).
fn wg_lang_less_u64(a: vec2<u32>, b: vec2<u32>) -> bool {
    return select((a.y < b.y), (a.x < b.x), a.y == b.y);
}

fn wg_lang_less_i64(a: vec2<u32>, b: vec2<u32>) -> bool {
    let flip = vec2<u32>(0u, 0x80000000u);
    return wg_lang_less_u64(a ^ flip, b ^ flip);
}

fn wg_lang_is_nan(a: vec2<u32>) -> bool {
    return wg_lang_less_u64(vec2<u32>(0u, 0x7ff00000u), vec2<u32>(a.x, a.y & 0x7fffffffu));
}

// An unsigned number in the order of the f64. Both zeros give the same one.
fn wg_lang_order(a: vec2<u32>) -> vec2<u32> {
    let negative = wg_lang_less_u64(vec2<u32>(0u, 0x80000000u), a);
    return select(vec2<u32>(a.x, a.y | 0x80000000u), ~a, negative);
}

fn wg_lang_less_f64(a: vec2<u32>, b: vec2<u32>) -> bool {
    return !(wg_lang_is_nan(a) | wg_lang_is_nan(b)) & wg_lang_less_u64(wg_lang_order(a), wg_lang_order(b));
}

fn wg_lang_equal_f64(a: vec2<u32>, b: vec2<u32>) -> bool {
    return !wg_lang_is_nan(a) & all(wg_lang_order(a) == wg_lang_order(b));
}
