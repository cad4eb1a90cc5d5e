// Native 64-bit integers to and from vec2<u32>(low, high).
fn wg_lang_u64_of_words(words: vec2<u32>) -> u64 {
    return u64(words.x) | (u64(words.y) << 32u);
}

fn wg_lang_words_of_u64(value: u64) -> vec2<u32> {
    return vec2<u32>(u32(value & 0xfffffffflu), u32(value >> 32u));
}

fn wg_lang_i64_of_words(words: vec2<u32>) -> i64 {
    return bitcast<i64>(wg_lang_u64_of_words(words));
}

fn wg_lang_words_of_i64(value: i64) -> vec2<u32> {
    return wg_lang_words_of_u64(bitcast<u64>(value));
}
