// Sets the word if pack2x16float differs anywhere from rounding by bits. It tries every sign and exponent, with
// ties and near ties in every place.

const wg_value_blocks = 1;

@group(0) @binding(1) var<storage, read_write> differs: atomic<u32>;

// Any NaN is as good as another.
fn canonical(bits: u32, infinity: u32, sign: u32) -> u32 {
    return select(bits, ~0u, (bits & ~sign) > infinity);
}

@compute @workgroup_size(64)
fn pack_probe(@builtin(local_invocation_index) lane: u32) {
    for (var i = lane; i < 512u * 92u; i += 64u) {
        // A tie below an even or an odd bit, or a neighbour of the first.
        let tie = 1u << (i / 512u % 23u);
        let fraction = vec4(tie, 3u * tie, tie + 1u, tie - 1u)[i / 512u / 23u] & 0x7fffffu;
        let value = bitcast<f32>((i << 23u) | fraction);
        let packed = vec2(wg_pack_f16(value), wg_encode_f16(value));
        let rounded = bitcast<vec2<u32>>(vec2(wg_repack_f16(value), wg_round_f16(value)));
        if (canonical(packed.x, 0x7c00u, 0x8000u) != canonical(packed.y, 0x7c00u, 0x8000u) ||
            canonical(rounded.x, 0x7f800000u, 0x80000000u) != canonical(rounded.y, 0x7f800000u, 0x80000000u)) {
            atomicStore(&differs, 1u);
        }
    }
}
