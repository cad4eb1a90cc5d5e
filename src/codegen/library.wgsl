// Declarations that generated shaders draw on. Blank lines part them; a shader gets only those that it names.

// Positions count from a page's first stored cell, as (slice, row, column).
struct wg_Frame {
    low: vec3<i32>,         // This dispatch computes the cells from low to high.
    pitch: u32,             // Cells from row to row.
    high: vec3<i32>,
    slice: u32,             // Cells from slice to slice.
    first: vec3<i32>,       // The array lies from first to end.
    capacity: u32,          // Cells in each plane.
    end: vec3<i32>,
    iteration: u32,
    stored: vec3<i32>,      // The page holds the cells from zero to here.
    steps: u32,
    lanes: vec3<u32>,       // A workgroup's invocations along each axis. It may have a few more.
    strip: i32,
    origin: vec4<u32>,      // index() at low.
    shape: vec4<u32>,
    flat_origin: vec2<u32>, // index64() at low, and its strides.
    flat_row: vec2<u32>,
    flat_slice: vec2<u32>,
    taper: u32,             // Half the shortening from strip to strip, in 256ths of a row.
    backward: u32,          // 1 if workgroups take their cells from the last to the first.
    stores: u32,            // 0 while the pass is repeated only to reach more pages of a table or an accum.
    log_first: u32,         // The group of cells whose log comes first.
    sweep: u32,
    zero: u32,              // A zero that compilers cannot see.
    own_low: vec3<i32>,     // The cells that count toward accums; a slab's halo does not.
    log_start: u32,
    own_high: vec3<i32>,
    log_entries: u32,       // For each invocation.
    lane_scales: vec4<u32>, // 2^20 over the lanes of a slice, and over those of a row.
    values: array<vec4<u32>, wg_value_blocks>,
}

@group(0) @binding(0) var<uniform> wg_frame: wg_Frame;

// Where a strip starts along the walk. Later strips are shorter, so that the GPU's cores finish together.
fn wg_strip_start(strip: u32, strips: u32) -> i32 {
    return i32(strip) * wg_frame.strip + i32((strip * (strips - strip) * wg_frame.taper) >> 8u);
}

// The texel and layer of a folded texture that hold a unit.
fn wg_fold(unit: u32) -> vec3<u32> {
    return vec3(unit % wg_fold_width, unit / wg_fold_width % wg_fold_height, unit / wg_fold_width / wg_fold_height);
}

// Reorders `count` texels of a folded texture so that runs of `run` alternate between two rows.
fn wg_pair_rows(id: u32, count: u32, run: u32) -> u32 {
    let within = id % (2u * wg_fold_width);
    let paired = id - within + within / run % 2u * wg_fold_width + within / (2u * run) * run + within % run;
    return select(id, paired, id - within + 2u * wg_fold_width <= count);
}

// Where an invocation is in its workgroup.
fn wg_lane_place(lane: u32) -> vec3<u32> {
    let before = (lane * wg_frame.lane_scales.xy) >> vec2(20u);
    return vec3(before.x, before.y - before.x * wg_frame.lanes[1], lane - before.y * wg_frame.lanes[2]);
}

// Gives a slice's blocks of `width` cells to its invocations in the order of memory, so that none idles at the end
// of a row. Whole rows take their padding along, since memory is slow to store part of a line.
fn wg_block_in_order(group: vec3<u32>, groups_across: u32, lanes: vec3<u32>, width: u32) -> vec3<u32> {
    let count = wg_frame.lanes;
    let number = ((group.y * groups_across + group.x) * count[1] + lanes[1]) * count[2] + lanes[2];
    let whole = wg_frame.low[2] == 0 && wg_frame.first[2] == 0 && wg_frame.high[2] == wg_frame.end[2] &&
                wg_frame.high[2] == wg_frame.stored[2];
    let in_row = select(u32(wg_frame.high[2] - wg_frame.low[2] - 1) / width + 1u,
                        min(wg_frame.pitch / width, groups_across * count[2]), whole);
    return vec3(group.z * count[0] + lanes[0], number / in_row, number % in_row);
}

// In [0, n). Vulkan leaves the remainder of a negative number undefined.
fn wg_modulo(a: i32, n: i32) -> i32 {
    if (a >= 0) {
        return i32(u32(a) % u32(n));
    }
    return n - 1 - i32(u32(-1 - a) % u32(n));
}

// Where a cell with roaming reads is.
struct wg_Place {
    at: vec3<i32>,
    clear: bool,            // Whether everything in reach is inside the array and the page.
}

fn wg_inside(p: i32, axis: u32) -> bool {
    return p >= wg_frame.first[axis] && p < wg_frame.end[axis];
}

fn wg_in_page(p: i32, axis: u32) -> i32 {
    return clamp(p, 0, wg_frame.stored[axis] - 1);
}

fn wg_nearest(p: i32, axis: u32) -> i32 {
    return clamp(p, wg_frame.first[axis], wg_frame.end[axis] - 1);
}

// Bounces between the edges. `repeat` is 1 if the cell at the edge appears twice, else 0.
fn wg_rebound(p: i32, axis: u32, repeat: i32) -> i32 {
    let period = max(2 * (wg_frame.end[axis] - wg_frame.first[axis] - 1 + repeat), 1);
    let ahead = p - wg_frame.first[axis];
    let phase = i32(u32(max(ahead, -repeat - ahead)) % u32(period));
    return wg_frame.first[axis] + min(phase, period - repeat - phase);
}

// The same, for a position that is seldom outside.
fn wg_bounce(p: i32, axis: u32, repeat: i32) -> i32 {
    var q = p;
    if (!wg_inside(p, axis)) {
        q = wg_rebound(p, axis, repeat);
    }
    return q;
}

// The same, for a position less than the array's length outside.
fn wg_bounce_once(p: i32, axis: u32, repeat: i32) -> i32 {
    return min(max(p, 2 * wg_frame.first[axis] - repeat - p), 2 * wg_frame.end[axis] - 2 + repeat - p);
}

// The position inside the array of which p is a periodic image.
fn wg_image(p: i32, axis: u32) -> i32 {
    if (wg_inside(p, axis)) {
        return p;
    }
    return wg_frame.first[axis] + wg_modulo(p - wg_frame.first[axis], wg_frame.end[axis] - wg_frame.first[axis]);
}

// Along an axis that is cut, the page's margin already holds the far side.
fn wg_wrap(p: i32, axis: u32) -> i32 {
    if (p >= 0 && p < wg_frame.stored[axis]) {
        return p;
    }
    return wg_image(p, axis);
}

// The same, for a position less than the array's length outside.
fn wg_wrap_once(p: i32, axis: u32) -> i32 {
    let length = wg_frame.end[axis] - wg_frame.first[axis];
    return select(select(p, p - length, p >= wg_frame.stored[axis]), p + length, p < 0);
}

// The position of the cell that lies `cell` cells into the page.
fn wg_place_of(cell: u32, volume: bool) -> vec3<i32> {
    let slice = select(0u, cell / wg_frame.slice, volume);
    let within = cell - slice * wg_frame.slice;
    let row = within / wg_frame.pitch;
    return vec3<i32>(vec3(slice, row, within - row * wg_frame.pitch));
}

// The position of the next cell in memory.
fn wg_next_place(p: vec3<i32>, volume: bool) -> vec3<i32> {
    let next = select(p + vec3(0, 0, 1), vec3(p[0], p[1] + 1, 0), u32(p[2] + 1) == wg_frame.pitch);
    return select(next, vec3(p[0] + 1, 0, 0), volume && u32(next[1]) * wg_frame.pitch == wg_frame.slice);
}

// How many whole lengths of the array lie between p and its image.
fn wg_laps(p: i32, axis: u32) -> u32 {
    if (wg_inside(p, axis)) {
        return 0u;
    }
    return u32((p - wg_image(p, axis)) / (wg_frame.end[axis] - wg_frame.first[axis]));
}

// The first two coordinates of a rank-4 array, whose slices count through both.
fn wg_unfold(slice: i32) -> vec2<u32> {
    let ahead = u32(slice - wg_frame.low[0]);
    let left = wg_frame.shape.y - wg_frame.origin.y;
    if (ahead < left) {
        return wg_frame.origin.xy + vec2(0u, ahead);
    }
    return vec2(wg_frame.origin.x + 1u + (ahead - left) / wg_frame.shape.y, (ahead - left) % wg_frame.shape.y);
}

fn wg_add64(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let low = a.x + b.x;
    return vec2(low, a.y + b.y + u32(low < a.x));
}

fn wg_multiply64(a: vec2<u32>, b: u32) -> vec2<u32> {
    let outer = vec2((a.x & 0xffffu) * (b & 0xffffu), (a.x >> 16u) * (b >> 16u) + a.y * b);
    let left = (a.x >> 16u) * (b & 0xffffu);
    let right = (a.x & 0xffffu) * (b >> 16u);
    return wg_add64(wg_add64(outer, vec2(left << 16u, left >> 16u)), vec2(right << 16u, right >> 16u));
}

fn wg_index64(p: vec3<i32>) -> vec2<u32> {
    let ahead = vec3<u32>(p - wg_frame.low);
    let rows = wg_add64(wg_multiply64(wg_frame.flat_slice, ahead[0]), wg_multiply64(wg_frame.flat_row, ahead[1]));
    return wg_add64(wg_add64(wg_frame.flat_origin, rows), vec2(ahead[2], 0u));
}

// Takes a flat index back from the periodic image that is one lap, of `span` cells, before or after the array.
fn wg_unlap64(index: vec2<u32>, laps: u32, span: vec2<u32>) -> vec2<u32> {
    let back = wg_add64(~span, vec2(1u, 0u));
    return select(wg_add64(index, select(span, back, laps == 1u)), index, laps == 0u);
}

// Each wg_decode_T takes a T from the low bits of a word. Each wg_encode_T rounds, saturates and gives those bits.

fn wg_decode_bool(bits: u32) -> u32 {
    return min(bits & 0xffu, 1u);
}

fn wg_encode_bool(value: u32) -> u32 {
    return value;
}

fn wg_decode_u8(bits: u32) -> u32 {
    return bits & 0xffu;
}

fn wg_encode_u8(value: u32) -> u32 {
    return min(value, 0xffu);
}

fn wg_decode_u16(bits: u32) -> u32 {
    return bits & 0xffffu;
}

fn wg_encode_u16(value: u32) -> u32 {
    return min(value, 0xffffu);
}

fn wg_decode_i8(bits: u32) -> i32 {
    return bitcast<i32>(bits << 24u) >> 24u;
}

fn wg_encode_i8(value: i32) -> u32 {
    return bitcast<u32>(clamp(value, -128, 127)) & 0xffu;
}

fn wg_decode_i16(bits: u32) -> i32 {
    return bitcast<i32>(bits << 16u) >> 16u;
}

fn wg_encode_i16(value: i32) -> u32 {
    return bitcast<u32>(clamp(value, -32768, 32767)) & 0xffffu;
}

fn wg_decode_unorm8(bits: u32) -> f32 {
    return f32(bits & 0xffu) / 255.0;
}

fn wg_encode_unorm8(value: f32) -> u32 {
    return u32(round(saturate(value) * 255.0));
}

fn wg_decode_f16(bits: u32) -> f32 {
    return unpack2x16float(bits).x;
}

// By bits, since pack2x16float may round either way. Infinities and NaNs stay; finite values saturate.
// An f32 sum with 2^13 times the leading power of two rounds off the right bits, for subnormals too.
fn wg_encode_f16(value: f32) -> u32 {
    let bits = bitcast<u32>(value);
    let size = bits & 0x7fffffffu;
    let limited = min(size, 0x477fe000u);
    // The addend's low bits hold the f16's exponent, so that those of the sum are the whole result.
    let addend = max(limited >> 23u, 113u) * 0x00800400u + (0x06800000u - (113u << 10u));
    let finite = bitcast<u32>(bitcast<f32>(limited) + bitcast<f32>(addend));
    let special = min(size, 0x7f800001u) * 0x200u + 0x7c00u;
    return ((bits >> 16u) & 0x8000u) | (select(finite, special, size >= 0x7f800000u) & 0x7fffu);
}

// Encodes and decodes, in half the instructions.
fn wg_round_f16(value: f32) -> f32 {
    let bits = bitcast<u32>(value);
    let size = bits & 0x7fffffffu;
    let limited = min(size, 0x477fe000u);
    let power = bitcast<f32>(max(limited, 0x38800000u) & 0x7f800000u);
    // The mask clears only zeros. It keeps compilers from cancelling the addend.
    let sum = bitcast<u32>(power * 8192.0 + bitcast<f32>(limited)) & 0xff800fffu;
    let finite = bitcast<u32>(bitcast<f32>(sum) - power * 8192.0) | (bits & 0x80000000u);
    return bitcast<f32>(select(finite, bits, size >= 0x7f800000u));
}

// These stand in for the two above on a device that has been seen to give the same results.
fn wg_pack_f16(value: f32) -> u32 {
    let special = (bitcast<u32>(value) & 0x7f800000u) == 0x7f800000u;
    return pack2x16float(vec2(select(clamp(value, -65504.0, 65504.0), value, special), 0.0));
}

// NVIDIA's compiler would cancel the two conversions.
fn wg_repack_f16(value: f32) -> f32 {
    return wg_decode_f16(wg_pack_f16(value) ^ wg_frame.zero);
}
