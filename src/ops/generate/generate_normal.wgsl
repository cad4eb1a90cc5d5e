// The Box-Muller transform in fixed point. A Fixed is a fraction of 2^64 unless a comment says otherwise.

const LN_2 = Fixed(0xd1cf79abu, 0xb17217f7u);
const QUARTER_PI = Fixed(0x2168c234u, 0xc90fdaa2u);
// ln(1 + 2^-k), from k = 1.
const LN_STEPS = array(
    Fixed(0xfe612fcau, 0x67cc8fb2u), Fixed(0x35344358u, 0x391fef8fu), Fixed(0x2af2e5e9u, 0x1e27076eu),
    Fixed(0x08b15330u, 0x0f851860u), Fixed(0x9e0cc013u, 0x07e0a6c3u), Fixed(0x1f807c79u, 0x03f81516u),
);
// 1 / n, from n = 2.
const INVERSES = array(
    Fixed(0x00000000u, 0x80000000u), Fixed(0x55555555u, 0x55555555u), Fixed(0x00000000u, 0x40000000u),
    Fixed(0x33333333u, 0x33333333u), Fixed(0xaaaaaaaau, 0x2aaaaaaau), Fixed(0x92492492u, 0x24924924u),
    Fixed(0x00000000u, 0x20000000u), Fixed(0x71c71c71u, 0x1c71c71cu), Fixed(0x99999999u, 0x19999999u),
);
// 1 / n!, from n = 2.
const INVERSE_FACTORIALS = array(
    Fixed(0x00000000u, 0x80000000u), Fixed(0xaaaaaaaau, 0x2aaaaaaau), Fixed(0xaaaaaaaau, 0x0aaaaaaau),
    Fixed(0x22222222u, 0x02222222u), Fixed(0x5b05b05bu, 0x005b05b0u), Fixed(0x0d00d00du, 0x000d00d0u),
    Fixed(0x01a01a01u, 0x0001a01au), Fixed(0xc74aad8eu, 0x00002e3bu), Fixed(0x93edde27u, 0x0000049fu),
    Fixed(0x99159fd5u, 0x0000006bu), Fixed(0xf76c77fcu, 0x00000008u), Fixed(0xb092309du, 0x00000000u),
    Fixed(0x0c9cba54u, 0x00000000u), Fixed(0x00d73f9fu, 0x00000000u), Fixed(0x000d73f9u, 0x00000000u),
    Fixed(0x0000ca96u, 0x00000000u), Fixed(0x00000b41u, 0x00000000u), Fixed(0x00000097u, 0x00000000u),
);

// As exact as the cells need.
fn times(a: Fixed, b: Fixed) -> Fixed {
    #if WIDE
        return high_product(a, b);
    #else
        return product(a.y, b.y);
    #end
}

// -2 ln(u) / 256, for u above 0.
fn squared_radius(u: Fixed) -> Fixed {
    let zeros = leading_zeros(u);
    var rest = up(u, zeros);
    var sum = Fixed();
    // Factors with known logarithms bring it close to 1.
    #unroll k 6
        let grown = add(rest, down(rest, k + 1u));
        let fits = grown.y >= 0x80000000u;
        rest = select(rest, grown, fits);
        sum = add(sum, select(Fixed(), LN_STEPS[k], fits));
    #end
    let gap = subtract(Fixed(), rest);
    var series = Fixed();
    #unroll k LOG_TERMS
        series = times(gap, add(series, INVERSES[LOG_TERMS - 1u - k]));
    #end
    sum = add(sum, add(gap, times(gap, series)));
    return add(down(sum, 7u), wg_multiply64(down(LN_2, 7u), zeros)) | vec2(1u, 0u);
}

// Half the square root, by Newton's method for a quarter of the inverse root.
fn half_root(square: Fixed) -> Fixed {
    let halvings = leading_zeros(square) / 2u;
    let scaled = up(square, 2u * halvings);
    var inverse = vec2(0u, 0x8851eb85u - product(scaled.y, 0x4dc28f5cu).y);
    #unroll k ROOT_STEPS
        let factor = subtract(vec2(0u, 0x30000000u), times(times(scaled, inverse), inverse));
        inverse = times(up(inverse, 1u), up(factor, 2u));
    #end
    return down(up(times(scaled, inverse), 1u), halvings);
}

// The cosine and the sine of an angle of up to an eighth of a turn.
fn cosine_and_sine(angle: Fixed) -> array<Fixed, 2> {
    let square = times(angle, angle);
    var even = Fixed();
    var odd = Fixed();
    #unroll k TURN_TERMS
        even = times(square, subtract(INVERSE_FACTORIALS[2u * (TURN_TERMS - 1u - k)], even));
        odd = times(square, subtract(INVERSE_FACTORIALS[2u * (TURN_TERMS - 1u - k) + 1u], odd));
    #end
    return array(~even, subtract(angle, times(angle, odd)));
}

// Two independent normal numbers, signed, with a deviation of `scale` / 32.
fn normal_pair(u: Fixed, turn: Fixed, scale: Fixed) -> array<Fixed, 2> {
    let radius = high_product(scale, half_root(squared_radius(u)));
    let octant = turn.y >> 29u;
    let within = up(turn, 3u);
    let sides = cosine_and_sine(times(select(within, ~within, octant % 2u == 1u), QUARTER_PI));
    let swapped = ((octant + 1u) & 2u) != 0u;
    return array(
        negated_if(high_product(radius, select(sides[0], sides[1], swapped)), ((octant + 2u) & 4u) != 0u),
        negated_if(high_product(radius, select(sides[1], sides[0], swapped)), octant >= 4u));
}
