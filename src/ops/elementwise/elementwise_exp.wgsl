// Exponentials and logarithms in plain arithmetic: no device has them for f64, and WGSL's own for f32 may lose
// all their digits near 0 or 1. A vec2<T> here is the sum of a leading part and a small one.

const EXP_LIMIT = T(BIAS + i32(PLACES) + 2) * 0.7;  // Past it, e^x is infinite or zero.

fn halves(x: T) -> vec2<T> {
    return vec2<T>(upper(x), x - upper(x));
}

// With more digits than a T has, if both leading parts have half of them.
fn product(a: vec2<T>, b: vec2<T>) -> vec2<T> {
    return vec2<T>(rounded(a.x * b.x), rounded(a.x * b.y + a.y * (b.x + b.y)));
}

// e^x = (1 + excess) * 2^power
struct Exponential {
    excess: T,
    power: i32,
}

fn exponential_parts(x: vec2<T>) -> Exponential {
    let turns = floor((x.x + x.y) * (LOG2_E.x + LOG2_E.y) + 0.5);
    let r = rounded(rounded(x.x - turns * LN_2.x) + rounded(x.y - turns * LN_2.y));
    var series = ONE;
    for (var n = EXP_TERMS; n > 2; n--) {
        series = 1.0 + series * r * (ONE / T(n));
    }
    return Exponential(rounded(r + 0.5 * r * r * series), i32(turns));
}

// In two steps, since 2^power itself may be out of range.
fn scaled(x: T, power: i32) -> T {
    return rounded(x * power_of_two(power >> 1u)) * power_of_two(power - (power >> 1u));
}

// e^x. `rough` is near x, and has its NaN or infinity.
fn exponential(x: vec2<T>, rough: T) -> T {
    let parts = exponential_parts(x);
    let far = nan_if(select(INFINITY, ZERO, has_minus(rough)), is_nan(rough));
    return select(far, scaled(rounded(1.0 + parts.excess), parts.power), size(rough) < size(EXP_LIMIT));
}

fn exp_of(x: T) -> T {
    return exponential(vec2<T>(x, 0.0), x);
}

fn exp2_of(x: T) -> T {
    return exponential(product(halves(x), LN_2), x * LN_2.x);
}

fn expm1_of(x: T) -> T {
    if (size(x) >= size(T(40))) {
        return exp_of(x) - 1.0;
    }
    let parts = exponential_parts(vec2<T>(x, 0.0));
    let scale = power_of_two(parts.power);
    return with_sign(rounded(scale - 1.0) + rounded(scale * parts.excess), x);
}

// Of a finite magnitude other than zero. With m near 1 and s = (m - 1) / (m + 1), log m = 2 (s + s^3 / 3 + ...).
fn logarithm(x: T) -> vec2<T> {
    let parts = split(x);
    let above = i32(parts.digits.y > 0xb504f333u);  // The square root of 2.
    let power = T(parts.exponent + above);
    let m = join(Parts(false, false, -above, parts.digits));
    let sum = rounded(m + 1.0);
    let less = rounded(m - 1.0);
    let s = less / sum;
    let sum_rest = rounded(m - rounded(upper(sum) - 1.0));
    let s_rest = (rounded(less - upper(s) * upper(sum)) - upper(s) * sum_rest) / sum;
    var series = ZERO;
    for (var n = LOG_TERMS; n > 0; n--) {
        series = (series + 2.0 / T(2 * n + 1)) * (s * s);
    }
    let small = rounded(2.0 * s_rest + s * series + power * LN_2.y);
    let leading = upper(power * LN_2.x + 2.0 * s + small);
    return vec2<T>(leading, rounded(rounded(rounded(power * LN_2.x - leading) + 2.0 * upper(s)) + small));
}

// `factor` changes the base.
fn log_of(x: T, factor: vec2<T>) -> T {
    let value = product(logarithm(x), factor);
    return select(nan_if(select(x, value.x + value.y, is_finite(x)), has_minus(x)), -INFINITY, is_zero(x));
}

fn ln_of(x: T) -> T {
    return log_of(x, vec2<T>(1.0, 0.0));
}

fn log1p_of(x: T) -> T {
    let sum = rounded(1.0 + x);
    let lost = rounded(x - rounded(sum - 1.0)) / sum;
    return select(ln_of(sum) + select(ZERO, lost, is_finite(lost)), x, is_equal(sum, ONE));
}

fn cbrt_of(x: T) -> T {
    let value = with_sign(exponential(product(logarithm(x), THIRD), ZERO), x);
    return select(value, x, is_zero(x) | !is_finite(x));
}

fn is_whole(x: T) -> bool {
    return is_equal(floor(x), x);
}

fn power_of(x: T, y: T) -> T {
    // These are common, and are expected to agree with x * x and the like.
    if (is_equal(y, T(2))) {
        return x * x;
    }
    if (is_equal(y, ONE)) {
        return x;
    }
    if (is_zero(y) | is_equal(x, ONE) | ((size(x) == size(ONE)) & is_infinite(y))) {
        return ONE;
    }
    let log = logarithm(x);
    let ordinary = is_finite(x) & !is_zero(x);
    let rough = select(negated_if(INFINITY, is_zero(x) != has_minus(y)), log.x * y, ordinary);
    let value = exponential(product(log, halves(y)), rough);
    let odd = is_whole(y) & !is_whole(0.5 * y);
    return nan_if(negated_if(value, has_minus(x) & odd),
                  is_nan(x) | is_nan(y) | (has_minus(x) & ordinary & !is_whole(y)));
}

// e^|x| / 2, which is finite a little longer than e^|x|.
fn half_exp(x: T) -> T {
    let half = exp_of(0.5 * magnitude(x));
    return rounded(0.5 * half) * half;
}

fn sinh_of(x: T) -> T {
    if (size(x) >= size(T(20))) {
        return with_sign(half_exp(x), x);
    }
    let t = expm1_of(magnitude(x));
    return with_sign(0.5 * (t + t / (t + 1.0)), x);
}

fn cosh_of(x: T) -> T {
    if (size(x) >= size(T(20))) {
        return half_exp(x);
    }
    let t = exp_of(magnitude(x));
    return 0.5 * (t + 1.0 / t);
}

fn tanh_of(x: T) -> T {
    let t = expm1_of(-2.0 * magnitude(x));
    return with_sign(select(t / (t + 2.0), ONE, is_equal(t, -ONE)), x);
}

const HUGE: T = 1e9;  // From here on, x^2 + 1 is x^2.

fn asinh_of(x: T) -> T {
    let a = magnitude(x);
    let huge = size(x) > size(HUGE);
    let excess = select(a + a * a / (1.0 + sqrt(1.0 + a * a)), a, huge);
    return with_sign(select(log1p_of(excess), ln_of(a) + (LN_2.x + LN_2.y), huge), x);
}

fn acosh_of(x: T) -> T {
    let t = rounded(x - 1.0);
    let near = log1p_of(t + root(t * (t + 2.0)));
    return nan_if(select(near, ln_of(x) + (LN_2.x + LN_2.y), size(x) > size(HUGE)), is_less(x, ONE));
}

fn atanh_of(x: T) -> T {
    let a = magnitude(x);
    return nan_if(with_sign(0.5 * log1p_of(2.0 * a / rounded(1.0 - a)), x), size(x) > size(ONE));
}

fn logaddexp_of(a: T, b: T) -> T {
    let gap = select(magnitude(a - b), ZERO, is_equal(a, b));
    return larger(a, b) + log1p_of(exp_of(-gap));
}
