// The length of a way as the bits of an f64, from 32-bit integers.

// digits * 2^power.
struct Real {
    digits: vec2<u32>,
    power: i32,
}

fn leading_zeros64(a: vec2<u32>) -> u32 {
    return select(countLeadingZeros(a.y), 32u + countLeadingZeros(a.x), a.y == 0u);
}

fn left64(a: vec2<u32>, by: u32) -> vec2<u32> {
    let n = by % 32u;
    return select(vec2(a.x << n, (a.y << n) | ((a.x >> 1u) >> (31u - n))), vec2(0u, a.x << n), by >= 32u);
}

#if SAMPLED
    fn right64(a: vec2<u32>, by: u32) -> vec2<u32> {
        let n = by % 32u;
        let moved = select(vec2((a.x >> n) | ((a.y << 1u) << (31u - n)), a.y >> n), vec2(a.y >> n, 0u), by >= 32u);
        return select(moved, vec2(0u), by >= 64u);
    }

    // The upper half of the product, less at most 2.
    fn term(step: i32, weight: vec4<u32>) -> Real {
        let square = square64(step);
        let zeros = leading_zeros64(square);
        let a = select(vec2(0u, square.x << (zeros % 32u)), left64(square, zeros), WIDE != 0u);
        let cross = wg_add64(vec2(wg_multiply64(vec2(a.x, 0u), weight.y).y, 0u), vec2(wg_multiply64(vec2(a.y, 0u), weight.x).y, 0u));
        return Real(wg_add64(wg_multiply64(vec2(a.y, 0u), weight.y), cross), select(i32(weight.z) + 64 - i32(zeros), -1000, step == 0));
    }

    fn squared_length(steps: vec3<i32>) -> Real {
        let a = term(steps.x, job.squares[0]);
        let b = term(steps.y, job.squares[1]);
        let c = term(steps.z, job.squares[2]);
        let power = max(max(a.power, b.power), c.power) + 2;
        let sum = wg_add64(right64(a.digits, u32(power - a.power)), right64(b.digits, u32(power - b.power)));
        return Real(wg_add64(sum, right64(c.digits, u32(power - c.power))), power);
    }
#else
    #if WIDE
        fn real_of(cost: Cost) -> Real { return Real(cost, 0); }
    #else
        fn real_of(cost: Cost) -> Real { return Real(vec2(0u, cost), -32); }
    #end

    fn squared_length(steps: vec3<i32>) -> Real {
        return real_of(cost_of(steps));
    }
#end

// The correctly rounded root of a positive number; if its power is odd, its highest bit must be clear.
// Two of Newton's steps add 16 and 15 bits to an estimate of 22. Each remainder is small, so it is exact modulo a word.
fn root_bits(square: Real) -> vec2<u32> {
    #if SHORT_ROOT
        let shift = (31u - firstLeadingBit(square.digits.y)) & 30u;
        let m = vec2(0u, square.digits.y << shift);
    #else
        let odd = u32(square.power) & 1u;
        let shift = ((leading_zeros64(square.digits) - odd) & ~1u) + odd;
        let m = left64(square.digits, shift);
    #end
    let inverse = inverseSqrt(f32(m.y));
    let coarse = u32(f32(m.y) * inverse * 64.0);
    let middle = i32(f32(i32(((m.y << 12u) | (m.x >> 20u)) - coarse * coarse)) * inverse * 512.0);
    let rest = f32(i32(m.x - ((coarse * coarse) << 20u) - ((coarse * u32(middle)) << 5u))) - f32(middle) * f32(middle) / 4096.0;
    let fine = i32(floor(rest * inverse * 16.0));
    let correction = middle + (fine >> 15u);
    var root = wg_add64(vec2(coarse << 31u, coarse >> 1u), vec2((u32(correction) << 15u) | (u32(fine) & 0x7fffu), u32(correction >> 17u)));

    // The root of m * 2^42 is now within one half below, or one and a half above, `root`.
    let squared = wg_multiply64(vec2(root.x, 2u * root.y), root.x);
    let up = subtract64(root, subtract64(vec2(0u, m.x << 10u), squared)).y >> 31u;
    let exponent = 1023 + 30 + ((square.power - i32(shift)) >> 1u);
    return wg_add64(root, vec2(up, u32(exponent) << 20u));
}

// Of zero, infinity, or a positive number in the normal range of f32.
fn narrowed(bits: vec2<u32>) -> u32 {
    let kept = ((clamp(bits.y, 0x38000000u, 0x47f00000u) - 0x38000000u) << 3u) | (bits.x >> 29u);
    return kept + (((bits.x & 0x1fffffffu) + 0x0fffffffu + (kept & 1u)) >> 29u);
}
