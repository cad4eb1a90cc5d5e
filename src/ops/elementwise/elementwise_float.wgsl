// Arithmetic on floats of type T. A device may assume that no NaN or infinity occurs, so they are found by
// their bits.

const INFINITY = bitcast<T>(INFINITE);
const ZERO: T = 0.0;
const ONE: T = 1.0;
const PI: T = 3.14159265358979323846;

fn magnitude(x: T) -> T {
    return with_top(x, top(x) & 0x7fffffffu);
}

fn negated_if(x: T, condition: bool) -> T {
    return with_top(x, top(x) ^ (u32(condition) << 31u));
}

fn has_minus(x: T) -> bool {
    return top(x) >= 0x80000000u;
}

fn with_sign(x: T, sign: T) -> T {
    return negated_if(magnitude(x), has_minus(sign));
}

// In the order of magnitudes, with NaNs last.
fn size(x: T) -> Bits {
    return bitcast<Bits>(magnitude(x));
}

fn is_nan(x: T) -> bool {
    return size(x) > INFINITE;
}

fn is_infinite(x: T) -> bool {
    return size(x) == INFINITE;
}

fn is_finite(x: T) -> bool {
    return size(x) < INFINITE;
}

fn is_zero(x: T) -> bool {
    return size(x) == 0;
}

fn nan_if(x: T, condition: bool) -> T {
    return select(x, NAN, condition);
}

// The same number, which a compiler cannot see through: it may otherwise regroup sums and cancel their terms.
fn rounded(x: T) -> T {
    return with_top(x, min(top(x), 0xfffffffeu));
}

fn is_less(a: T, b: T) -> bool {
    let of_positive = !has_minus(b) & (size(a) < size(b));
    let of_negative = select(!(is_zero(a) & is_zero(b)), size(a) > size(b), has_minus(b));
    return !(is_nan(a) | is_nan(b)) & select(of_positive, of_negative, has_minus(a));
}

fn is_equal(a: T, b: T) -> bool {
    return !is_nan(a) & (size(a) == size(b)) & ((has_minus(a) == has_minus(b)) | is_zero(a));
}

fn smaller(a: T, b: T) -> T {
    return select(b, a, is_less(a, b) | is_nan(a));
}

fn larger(a: T, b: T) -> T {
    return select(b, a, is_less(b, a) | is_nan(a));
}

fn sign_of(x: T) -> T {
    return nan_if(select(with_sign(ONE, x), ZERO, is_zero(x)), is_nan(x));
}

// A GPU's f32 quotients and roots may be a few units off, even 6 / 3. One step of Newton's method mends a guess
// at a / b, from a residual whose products are exact unless a number is so small that they underflow.
fn refined(guess: T, a: T, b: T, share: T) -> T {
    if (PLACES > 23u) {
        return guess;
    }
    let guess_rest = rounded(guess - upper(guess));
    let b_rest = rounded(b - upper(b));
    var residual = rounded(a - upper(guess) * upper(b));
    residual = rounded(residual - upper(guess) * b_rest);
    residual = rounded(residual - guess_rest * upper(b));
    residual = rounded(residual - guess_rest * b_rest);
    let step = rounded(share * residual / b);
    let exact = min(size(guess), min(size(a), size(b))) > size(power_of_two(-78));
    return select(guess, guess + step, exact & is_finite(step));
}

// A compiler takes a - a for 0 and a / a for 1, and both operands may be one array.
fn difference(a: T, b: T) -> T {
    return a - rounded(b);
}

fn quotient(a: T, b: T) -> T {
    return refined(a / rounded(b), a, b, ONE);
}

// lavapipe's trunc and round are wrong for f64, so these two are made of floor.
fn whole_part(x: T) -> T {
    return with_sign(floor(magnitude(x)), x);
}

fn nearest_whole(x: T) -> T {
    let below = floor(magnitude(x));
    let rest = rounded(magnitude(x) - below);
    let odd = !is_equal(floor(0.5 * below), 0.5 * below);
    let up = is_less(T(0.5), rest) | (is_equal(rest, T(0.5)) & odd);
    return with_sign(select(below, below + 1.0, up), x);
}

fn root(x: T) -> T {
    let guess = sqrt(x);
    return select(nan_if(refined(guess, x, guess, 0.5), has_minus(x)), x, is_zero(x) | (is_infinite(x) & !has_minus(x)));
}

// C's fmod. It divides the digits as integers, since a - b * trunc(a / b) is not exact.
fn truncated_remainder(a: T, b: T) -> T {
    if (!is_finite(a) | is_nan(b) | is_zero(b)) {
        return NAN;
    }
    if (size(a) < size(b)) {
        return a;
    }
    const SPARE = i32(31u - PLACES % 32u);
    let dividend = split(a);
    let divisor = split(b);
    let digits = bits_of_words(words_right(divisor.digits, 63u - PLACES));
    var rest = bits_of_words(words_right(dividend.digits, 63u - PLACES));
    var left = dividend.exponent - divisor.exponent;
    for (var turn = 0; turn < 200; turn++) {
        let shift = min(left, SPARE);
        rest = (rest << u32(shift)) % digits;
        left -= shift;
        if (left == 0) {
            break;
        }
    }
    return join(parts_of(dividend.negative, words_of_bits(rest), divisor.exponent - i32(PLACES)));
}

fn floored_remainder(a: T, b: T) -> T {
    let rest = truncated_remainder(a, b);
    return select(select(rest, rest + b, has_minus(rest) != has_minus(b)), with_sign(ZERO, b), is_zero(rest));
}

// It agrees with the remainder, so 1 // 0.1 is 9.
fn floored_quotient(a: T, b: T) -> T {
    let rest = truncated_remainder(a, b);
    let near = rounded(quotient(a - rest, b) - T(u32(!is_zero(rest) & (has_minus(rest) != has_minus(b)))));
    let whole = select(floor(near), floor(near) + 1.0, rounded(near - floor(near)) > 0.5);
    let signed = negated_if(magnitude(select(near, whole, is_finite(near))), has_minus(a) != has_minus(b));
    return select(signed, quotient(a, b), is_zero(b));
}

// For the exponents of normal numbers.
fn power_of_two(exponent: i32) -> T {
    return with_top(ZERO, u32(exponent + BIAS) << (PLACES % 32u));
}

fn hypotenuse(a: T, b: T) -> T {
    let most = larger(magnitude(a), magnitude(b));
    let small = is_less(most, power_of_two(-BIAS / 3));
    let large = is_less(power_of_two(BIAS / 3), most);
    // It keeps the squares in range.
    let scale = power_of_two((i32(small) - i32(large)) * (2 * BIAS / 3));
    let x = rounded(a * scale);
    let y = rounded(b * scale);
    return select(root(x * x + y * y) / scale, INFINITY, is_infinite(a) | is_infinite(b));
}
