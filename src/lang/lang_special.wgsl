// WGSL refuses an infinity or a NaN in a constant expression. A call is never one.
fn wg_lang_f32_of_bits(bits: u32) -> f32 {
    return bitcast<f32>(bits);
}
