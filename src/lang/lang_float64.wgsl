// Native f64 to and from vec2<u32>(low, high).
fn wg_lang_f64_of_words(words: vec2<u32>) -> f64 {
    return bitcast<f64>(u64(words.x) | (u64(words.y) << 32u));
}

fn wg_lang_words_of_f64(value: f64) -> vec2<u32> {
    let bits = bitcast<u64>(value);
    return vec2<u32>(u32(bits & 0xfffffffflu), u32(bits >> 32u));
}
