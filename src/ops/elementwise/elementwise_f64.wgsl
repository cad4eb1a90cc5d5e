// As elementwise_f32.wgsl, for f64.

alias T = f64;
alias Bits = u64;

const PLACES = 52u;
const BIAS = 1023;
const INFINITE: Bits = 0x7ff0000000000000lu;
const NAN = bitcast<f64>(vec2u(0u, 0x7ff80000u));

const EXP_TERMS = 14;
const LOG_TERMS = 11;
const SINE_TERMS = 8;
const ATAN_TERMS = 21;

const LN_2 = vec2<T>(0x1.62e42f8p-1, 0x1.be8e7bcd5e4f2p-27);
const LOG2_E = vec2<T>(0x1.715476p0, 0x1.4ae0bf85ddf44p-26);
const LOG10_E = vec2<T>(0x1.bcb7b1p-2, 0x1.49b9438ca9aaep-28);
const THIRD = vec2<T>(0x1.555555p-2, 0x1.5555555555555p-28);
const QUARTER_TURN = array<T, 4>(0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69, 0x1.b839a252049c1p-104);
const FAR_ANGLE: T = 1048576.0;

fn top(x: T) -> u32 {
    return bitcast<vec2u>(x).y;
}

fn with_top(x: T, word: u32) -> T {
    return bitcast<f64>(vec2u(bitcast<vec2u>(x).x, word));
}

fn upper(x: T) -> T {
    return bitcast<f64>(bitcast<vec2u>(x) & vec2u(0xf8000000u, 0xffffffffu));
}

fn split(x: T) -> Parts {
    return parts_of_f64(x);
}

fn join(parts: Parts) -> T {
    return f64_of_parts(parts);
}

fn bits_of_words(words: vec2u) -> Bits {
    return bitcast<u64>(words);
}

fn words_of_bits(bits: Bits) -> vec2u {
    return bitcast<vec2u>(bits);
}
