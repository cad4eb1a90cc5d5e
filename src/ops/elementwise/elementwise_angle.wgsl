// Trigonometry in plain arithmetic: no device has it for f64, and WGSL's own for f32 promises three digits.

// The bits of 2 / pi, from 64 places before the point.
const QUARTERS_IN_RADIAN = array(
    0x00000000u, 0x00000000u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u,
    0xfe5163abu, 0xdebbc561u, 0xb7246e3au, 0x424dd2e0u, 0x06492eeau, 0x09d1921cu, 0xfe1deb1cu, 0xb129a73eu,
    0xe88235f5u, 0x2ebb4484u, 0xe99c7026u, 0xb45f7e41u, 0x3991d639u, 0x835339f4u, 0x9c845f8bu, 0xbdf9283bu,
    0x1ff897ffu, 0xde05980fu, 0xef2f118bu, 0x5a0a6d1fu, 0x6d367ecfu, 0x27cb09b7u, 0x4f463f66u, 0x9e5fea2du,
    0x7527bac7u, 0xebe5f17bu, 0x3d0739f7u, 0x8a5292eau, 0x6bfb5fb1u, 0x1f8d5d08u);

// Whole quarter turns, and at most an eighth of a turn either way.
struct Angle {
    quarters: u32,
    rest: T,
}

fn words_product(a: u32, b: u32) -> vec2u {
    let outer = vec2u((a & 0xffffu) * (b & 0xffffu), (a >> 16u) * (b >> 16u));
    let left = words_left(vec2u((a >> 16u) * (b & 0xffffu), 0u), 16u);
    let right = words_left(vec2u((a & 0xffffu) * (b >> 16u), 0u), 16u);
    return words_sum(words_sum(outer, left), right);
}

// Payne and Hanek's method: only a window of the bits of 2 / pi bears on the fraction of a turn.
fn far_angle(x: T) -> Angle {
    let parts = split(x);
    let start = u32(parts.exponent - 1);
    var window: array<u32, 6>;  // The lowest word first, as in `turn`.
    var word = QUARTERS_IN_RADIAN[start / 32u];
    for (var i = 5; i >= 0; i--) {
        let next = QUARTERS_IN_RADIAN[start / 32u + u32(6 - i)];
        window[i] = words_left(vec2u(next, word), start % 32u).y;
        word = next;
    }
    var turn: array<u32, 6>;
    for (var j = 0; j < 2; j++) {
        var carry = 0u;
        for (var i = 0; i + j < 6; i++) {
            let before = words_sum(vec2u(turn[i + j], 0u), vec2u(carry, 0u));
            let sum = words_sum(words_product(window[i], parts.digits[j]), before);
            turn[i + j] = sum.x;
            carry = sum.y;
        }
    }
    let back = (turn[5] & 0x20000000u) != 0u;
    let flip = select(0u, 0xffffffffu, back);
    var rest = ZERO;
    for (var i = 2; i < 5; i++) {
        rest = rounded((rest + T(turn[i] ^ flip)) * 0x1p-32);
    }
    rest += T((turn[5] ^ flip) & 0x3fffffffu);
    return Angle((turn[5] >> 30u) + u32(back), negated_if(rest * (PI * 0x1p-31), back));
}

// Of the magnitude of x.
fn angle_of(x: T) -> Angle {
    if (is_finite(x) & (size(x) >= size(FAR_ANGLE))) {
        return far_angle(x);
    }
    var rest = magnitude(x);
    let quarters = floor(rest * (2.0 / PI) + 0.5);
    for (var i = 0; i < 4; i++) {
        rest = rounded(rest - quarters * QUARTER_TURN[i]);
    }
    return Angle(u32(quarters), nan_if(rest, !is_finite(x)));
}

// The sine of an angle that is so many quarters further.
fn sine(angle: Angle, further: u32) -> T {
    let quarters = angle.quarters + further;
    let cosine = (quarters & 1u) != 0u;
    let square = angle.rest * angle.rest;
    var series = ZERO;
    for (var n = SINE_TERMS; n > 0; n--) {
        let ratio = select(-ONE / T(2 * n * (2 * n + 1)), -ONE / T(2 * n * (2 * n - 1)), cosine);
        series = (1.0 + series) * square * ratio;
    }
    let first = select(angle.rest, ONE, cosine);
    return negated_if(first + rounded(first * series), (quarters & 2u) != 0u);
}

fn sin_of(x: T) -> T {
    return negated_if(sine(angle_of(x), 0u), has_minus(x));
}

fn cos_of(x: T) -> T {
    return sine(angle_of(x), 1u);
}

fn tan_of(x: T) -> T {
    let angle = angle_of(x);
    return negated_if(sine(angle, 0u) / sine(angle, 1u), has_minus(x));
}

fn atan2_of(y: T, x: T) -> T {
    let steep = size(y) > size(x);
    let ratio = select(y, x, steep) / select(x, y, steep);
    let slope = select(select(magnitude(ratio), ONE, size(x) == size(y)), ZERO, is_zero(x) | is_zero(y));
    let past_half = slope > 0.41421356;
    let t = select(slope, (slope - 1.0) / (slope + 1.0), past_half);
    var series = ZERO;
    for (var n = ATAN_TERMS; n > 0; n--) {
        series = (series + ONE / T(2 * n + 1)) * -(t * t);
    }
    var angle = rounded(rounded(t + rounded(t * series)) + select(ZERO, PI / 4.0, past_half));
    angle = select(angle, rounded(PI / 2.0 - angle), steep);
    angle = select(angle, PI - angle, has_minus(x));
    return nan_if(with_sign(angle, y), is_nan(x) | is_nan(y));
}

// The other leg of a right triangle whose hypotenuse is 1.
fn other_leg(x: T) -> T {
    return root(rounded(1.0 - x) * rounded(1.0 + x));
}
