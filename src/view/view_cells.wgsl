// Reading a piece of the plane. A position is (column, row) within the piece.

struct Page {
    corner: vec3<i32>,  // The place of the piece's first cell in the page.
    row_stride: i32,
    size: vec2<u32>,    // Of the piece.
    pitch: u32,
    slice: u32,
    capacity: u32,
}

// Numbers are averaged as `(number * factor - origin) * gain`, so that the range is 0 to 1. On a logarithmic
// scale, its middle is 1 instead.
struct Scale {
    key: vec2<u32>,  // With EXACT, this is taken from a number's key first.
    exponent: i32,   // Taken from that of an f64.
    factor: f32,
    origin: f32,
    gain: f32,
    per_octave: f32,
    opaque: f32,
}

const BELOW = 1u;
const ABOVE = 2u;
const NAN = 3u;
const LARGEST = 3e38;

fn numbers_of(position: vec2<u32>) -> array<NUMBER, COMPONENTS> {
    var place = job.page.corner;
    #if DOWN == 0
        place[0] += i32(position.y) * job.page.row_stride;
    #else
        place[DOWN] += i32(position.y);
    #end
    place[ACROSS] += i32(position.x);
    return numbers_at(place);
}

// Zero for a finite number.
fn mark_of(number: NUMBER) -> u32 {
    #if NUMBER_FLOAT
        let bits = NUMBER_encode(number);
        let top = bits[NUMBER_BYTES / 8u];
        const EXPONENT = select(0x7f800000u, 0x7ff00000u, NUMBER_BYTES == 8u);
        let mark = select(select(ABOVE, BELOW, top >= 0x80000000u), NAN, NUMBER_is_nan(bits));
        return select(0u, mark, (top & EXPONENT) == EXPONENT);
    #else
        return 0u;
    #end
}

fn difference(a: vec2<u32>, b: vec2<u32>) -> f32 {
    let below = a.y < b.y || (a.y == b.y && a.x < b.x);
    let larger = select(a, b, below);
    let smaller = select(b, a, below);
    let size = f32(larger.y - smaller.y - u32(larger.x < smaller.x)) * 4294967296.0 + f32(larger.x - smaller.x);
    return select(size, -size, below);
}

// Of a finite number. No device needs 64-bit arithmetic for it.
fn float_of(number: NUMBER) -> f32 {
    #if NUMBER_BYTES < 8
        return f32(number);
    #else
        #if NUMBER_FLOAT
            let biased = i32((number.y >> 20u) & 0x7ffu);
            let exponent = biased - 896 - job.scale.exponent;
            let size = min((u32(clamp(exponent, 0, 255)) << 23u) | ((number.y & 0xfffffu) << 3u) | (number.x >> 29u), 0x7f7fffffu);
            return bitcast<f32>(select(size | (number.y & 0x80000000u), 0u, exponent <= 0 || biased == 0));
        #else
            return difference(NUMBER_key(number), NUMBER_SIGN * NUMBER_SIGNED);
        #end
    #end
}

#if EXACT
    // For a range so narrow that f32 could not tell its numbers apart.
    fn offset_of(number: NUMBER) -> f32 {
        #if NUMBER_FLOAT
            let shift = clamp(i32((number.y >> 20u) & 0x7ffu) - job.scale.exponent, -31, 9);
            let whole = vec2(number.x, (number.y & 0xfffffu) | 0x100000u);
            let by = u32(abs(shift));
            let raised = vec2(whole.x << by, (whole.y << by) | ((whole.x >> 1u) >> (31u - by)));
            let lowered = vec2((whole.x >> by) | ((whole.y << 1u) << (31u - by)), whole.y >> by);
            let size = select(raised, lowered, shift < 0);
            return difference(select(size, ~size, number.y >= 0x80000000u) ^ NUMBER_SIGN, job.scale.key);
        #else
            return difference(NUMBER_key(NUMBER_encode(number)), job.scale.key);
        #end
    }
#end

struct Reading {
    value: f32,
    mark: u32,
}

fn reading_of(numbers: array<NUMBER, COMPONENTS>) -> Reading {
    #if MAGNITUDE
        var mark = 0u;
        var largest = 0.0;
        #unroll k COMPONENTS
            mark = max(mark, mark_of(numbers[k]));
            largest = max(largest, abs(float_of(numbers[k])));
        #end
        // Squares must stay within f32.
        let unit = select(select(1.0, 0x1p-70f, largest > 0x1p58f), 0x1p70f, largest < 0x1p-58f);
        var squares = 0.0;
        #unroll k COMPONENTS
            let part = float_of(numbers[k]) * unit;
            squares += part * part;
        #end
        return Reading(min(sqrt(squares) / unit, LARGEST), select(mark, ABOVE, mark == BELOW));
    #else
        #if EXACT
            return Reading(offset_of(numbers[0]), mark_of(numbers[0]));
        #else
            return Reading(float_of(numbers[0]), mark_of(numbers[0]));
        #end
    #end
}
