// Binding 1 holds indices into `job.length` positions. Numbers of 64 bits are (low word, high word).

@group(0) @binding(1) var<storage, read> indices: array<u32>;

// An index that is in range gives a position below the length, and no other does.
fn position_at(i: u32) -> vec2<u32> {
    #if INDEX_BYTES == 8
        let index = vec2(indices[2u * i], indices[2u * i + 1u]);
    #else
        const SPARE = 32u - 8u * INDEX_BYTES;
        let raised = (indices[i / (4u / INDEX_BYTES)] >> (i % (4u / INDEX_BYTES) * 8u * INDEX_BYTES)) << SPARE;
        #if INDEX_SIGNED
            let index = bitcast<vec2<u32>>(vec2(bitcast<i32>(raised)) >> vec2(SPARE, 31u));
        #else
            let index = vec2(raised >> SPARE, 0u);
        #end
    #end
    #if INDEX_SIGNED
        return select(index, wg_add64(index, job.length), index.y >= 0x80000000u);
    #else
        return index;
    #end
}
