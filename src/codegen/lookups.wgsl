// The part of the library that serves tables and accums. 64-bit integers are vec2(low, high).

struct wg_Table {
    shape: vec4<u32>,
    shape_high: vec4<u32>,
    core: vec3<u32>,   // The cells that a page owns, as (slices, rows, columns).
    pitch: u32,
    margin: vec3<u32>,
    slice: u32,
    counts: vec3<u32>, // Of pages.
    capacity: u32,
    first_page: u32,   // The one in the first binding.
    replicas: u32,     // The copies of each cell of an accum, over which invocations spread. A power of two.
    first_flag: u32,   // The word of the log that says its first page was missed.
}

fn wg_table(at: u32) -> wg_Table {
    let core = wg_frame.values[at + 2u];
    let margin = wg_frame.values[at + 3u];
    let counts = wg_frame.values[at + 4u];
    let rest = wg_frame.values[at + 5u];
    return wg_Table(wg_frame.values[at], wg_frame.values[at + 1u], core.xyz, core.w, margin.xyz, margin.w,
                    counts.xyz, counts.w, rest.x, rest.y, rest.z);
}

var<private> wg_replica: u32;

// Whether the cell that is being computed counts toward accums.
var<private> wg_counts: bool;

fn wg_is_own(p: vec3<i32>) -> bool {
    return all(p >= wg_frame.own_low) && all(p < wg_frame.own_high);
}

// The sweep that serves this cell: that of its first read, or else the first.
var<private> wg_sweep: u32 = 0xffffffffu;

fn wg_claim(sweep: u32) -> bool {
    wg_sweep = select(wg_sweep, sweep, wg_sweep == 0xffffffffu);
    return wg_sweep == wg_frame.sweep;
}

// Whether a read has given zeros in place of a cell.
var<private> wg_missed: bool;

// The invocation's next entry in the log of reads, and the end of its entries.
var<private> wg_log_range: vec2<u32>;

fn wg_open_log(p: vec3<i32>, width: u32, entry_words: u32) {
    let group = dot(vec3<u32>(p), vec3(wg_frame.slice, wg_frame.pitch, 1u)) / width - wg_frame.log_first;
    wg_log_range = wg_frame.log_start + vec2(group, group + 1u) * wg_frame.log_entries * entry_words;
}

fn wg_less64(a: vec2<u32>, b: vec2<u32>) -> bool {
    return select(a.y < b.y, a.x < b.x, a.y == b.y);
}

fn wg_subtract64(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return vec2(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

// The remainder, then the low half of the quotient.
fn wg_long_division(a: vec2<u32>, n: vec2<u32>) -> vec3<u32> {
    var rest = vec2(0u);
    var quotient = 0u;
    for (var bit = 64u; bit > 0u; bit--) {
        let next = (select(a.x, a.y, bit > 32u) >> ((bit - 1u) % 32u)) & 1u;
        rest = vec2((rest.x << 1u) | next, (rest.y << 1u) | (rest.x >> 31u));
        quotient <<= 1u;
        if (!wg_less64(rest, n)) {
            rest = wg_subtract64(rest, n);
            quotient |= 1u;
        }
    }
    return vec3(rest, quotient);
}

// The quotient, which must fit 32 bits, and the remainder.
fn wg_divide64(a: vec2<u32>, n: u32) -> vec2<u32> {
    if (a.y == 0u) {
        return vec2(a.x / n, a.x % n);
    }
    return wg_long_division(a, vec2(n, 0u)).zx;
}

const wg_mode_nearest = 0u;

const wg_mode_wrap = 1u;

const wg_mode_reflect = 2u;

const wg_mode_mirror = 3u;

// A signed coordinate, brought into [0, n) by a boundary. Unless `wide`, it is an i32 or a u32 and n < 2^31.
fn wg_bring_in(p: vec2<u32>, n: vec2<u32>, mode: u32, wide: bool) -> vec2<u32> {
    let one = vec2(1u, 0u);
    let last = wg_subtract64(n, one);
    let negative = p.y >= 0x80000000u;
    if (mode == wg_mode_nearest) {
        return select(select(last, vec2(0u), negative), p, wg_less64(p, n));
    }
    if (wg_less64(p, n)) {
        return p;
    }
    if (all(n == one)) {
        return vec2(0u);
    }
    let half = select(n, last, mode == wg_mode_mirror);
    let period = select(wg_add64(half, half), n, mode == wg_mode_wrap);
    let size = select(p, ~p, negative);
    var phase = vec2(size.x % period.x, 0u);
    if (wide) {
        phase = wg_long_division(size, period).xy;
    }
    let top = wg_subtract64(period, one);
    phase = select(phase, wg_subtract64(top, phase), negative);
    return select(wg_subtract64(select(top, period, mode == wg_mode_mirror), phase), phase, wg_less64(phase, n));
}

// These take and give the bits of floats. A NaN stays, as in NumPy.

fn wg_float_add(a: u32, b: u32) -> u32 {
    return bitcast<u32>(bitcast<f32>(a) + bitcast<f32>(b));
}

fn wg_is_nan(bits: u32) -> bool {
    return (bits & 0x7fffffffu) > 0x7f800000u;
}

// Integers in the order of the floats.
fn wg_float_order(bits: u32) -> u32 {
    return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn wg_float_min(a: u32, b: u32) -> u32 {
    return select(a, b, !wg_is_nan(a) && (wg_is_nan(b) || wg_float_order(b) < wg_float_order(a)));
}

fn wg_float_max(a: u32, b: u32) -> u32 {
    return select(a, b, !wg_is_nan(a) && (wg_is_nan(b) || wg_float_order(b) > wg_float_order(a)));
}
