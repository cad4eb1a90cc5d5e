// A position whose cell, and the next, have i32 coordinates. A NaN becomes 0.
fn wg_lang_position(p: f32) -> f32 {
    let is_nan = (bitcast<u32>(p) & 0x7fffffffu) > 0x7f800000u;
    return select(clamp(p, -2147483648.0, 2147483520.0), 0.0, is_nan);
}

// Exactly `a` at 0, even beside an infinity or a NaN.
fn wg_lang_blend(a: f32, b: f32, share: f32) -> f32 {
    return select(a + share * (b - a), a, share == 0.0);
}
