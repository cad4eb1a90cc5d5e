// What the functions of floats need to know about f32. elementwise_f64.wgsl has the same names.

alias T = f32;
alias Bits = u32;

const PLACES = 23u;
const BIAS = 127;
const INFINITE: Bits = 0x7f800000u;
const NAN = bitcast<f32>(0x7fc00000u);

// Terms of each series, for the type's precision.
const EXP_TERMS = 8;
const LOG_TERMS = 5;
const SINE_TERMS = 5;
const ATAN_TERMS = 9;

// Sums of parts. All but the last have so few digits that their products are exact.
const LN_2 = vec2<T>(0x1.62ep-1, 0x1.0bfbe8p-15);
const LOG2_E = vec2<T>(0x1.714p0, 0x1.47652cp-12);
const LOG10_E = vec2<T>(0x1.bcap-2, 0x1.7b1526p-14);
const THIRD = vec2<T>(0x1.554p-2, 0x1.555556p-14);
const QUARTER_TURN = array<T, 4>(0x1.92p0, 0x1.fb4p-12, 0x1.444p-24, 0x1.68c234p-39);
const FAR_ANGLE: T = 4096.0;  // Below it, those with QUARTER_TURN are.

// The word with the sign and the exponent.
fn top(x: T) -> u32 {
    return bitcast<u32>(x);
}

fn with_top(x: T, word: u32) -> T {
    return bitcast<f32>(word);
}

// The first half of the digits.
fn upper(x: T) -> T {
    return bitcast<f32>(bitcast<u32>(x) & 0xfffff000u);
}

fn split(x: T) -> Parts {
    return parts_of_f32(x);
}

fn join(parts: Parts) -> T {
    return f32_of_parts(parts);
}

fn bits_of_words(words: vec2u) -> Bits {
    return words.x;
}

fn words_of_bits(bits: Bits) -> vec2u {
    return vec2u(bits, 0u);
}
