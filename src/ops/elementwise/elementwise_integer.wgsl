// Arithmetic on integers of type T, which has WIDTH bits and is SIGNED or not. Narrow types come as 32 bits.

const ZERO = T(0);
const ONE = T(1);

fn is_minus_one(x: T) -> bool {
    return SIGNED && x == ~ZERO;
}

// Division by zero gives 0, and the least number over -1 wraps. Devices are spared both.
fn truncated_quotient(a: T, b: T) -> T {
    let quotient = a / select(b, ONE, (b == ZERO) | is_minus_one(b));
    return select(select(quotient, ZERO - a, is_minus_one(b)), ZERO, b == ZERO);
}

fn truncated_remainder(a: T, b: T) -> T {
    return select(a - truncated_quotient(a, b) * b, ZERO, b == ZERO);
}

fn is_past_floor(rest: T, b: T) -> bool {
    return (rest != ZERO) & ((rest < ZERO) != (b < ZERO));
}

fn floored_quotient(a: T, b: T) -> T {
    return truncated_quotient(a, b) - select(ZERO, ONE, is_past_floor(truncated_remainder(a, b), b));
}

fn floored_remainder(a: T, b: T) -> T {
    let rest = truncated_remainder(a, b);
    return rest + select(ZERO, b, is_past_floor(rest, b));
}

fn is_too_far(shift: T) -> bool {
    return (shift < ZERO) | (shift >= T(WIDTH));
}

fn shifted_left(a: T, b: T) -> T {
    return select(a << u32(b), ZERO, is_too_far(b));
}

fn shifted_right(a: T, b: T) -> T {
    return select(a >> u32(b), select(ZERO, ~ZERO, a < ZERO), is_too_far(b));
}

fn power_of(a: T, b: T) -> T {
    var result = ONE;
    var square = a;
    var left = b;
    while (left > ZERO) {
        result *= select(ONE, square, (left & ONE) == ONE);
        square *= square;
        left >>= 1u;
    }
    return result;
}
