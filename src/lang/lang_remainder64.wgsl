// As in lang_remainder32.wgsl.
fn wg_lang_remainder_i64(a: i64, b: i64) -> i64 {
    return select(a - a / b * b, 0li, b == 0li);
}
