// A cell's bin. search.hpp explains the method.

const NO_BIN = 0xffffffffu;

fn at_least(a: vec2<u32>, b: vec2<u32>) -> bool {
    #if Cell_BYTES == 8
        return select(a.y > b.y, a.x >= b.x, a.y == b.y);
    #else
        return a.x >= b.x;
    #end
}

fn least_key(bin: u32) -> vec2<u32> {
    #if Cell_BYTES == 8
        return vec2(keys[2u * bin], keys[2u * bin + 1u]);
    #else
        return vec2(keys[bin], 0u);
    #end
}

// To a few units in the last place, for a cell that lies within the edges.
fn approximate(bits: vec2<u32>) -> f32 {
    #if Cell_BYTES < 8
        return f32(Cell_decode(bits));
    #else
        #if Cell_FLOAT
            let exponent = clamp((bits.y >> 20u) & 0x7ffu, 896u, 1150u) - 896u;
            let fraction = ((bits.y & 0xfffffu) << 3u) | (bits.x >> 29u);
            return bitcast<f32>((bits.y & 0x80000000u) | (exponent << 23u) | fraction);
        #else
            // A negative number's complement is its magnitude less one.
            let negative = Cell_SIGNED == 1u && bits.y >= 0x80000000u;
            let words = vec2<f32>(select(bits, ~bits, negative));
            let size = words.y * 4294967296.0 + words.x;
            return select(size, -1.0 - size, negative);
        #end
    #end
}

fn bin_of(bits: vec2<u32>) -> u32 {
    let key = Cell_key(bits);
    var bin = 0u;
    #if GUESS
        bin = min(u32((approximate(bits) - job.origin) * job.scale - job.lead), job.last_bin);
    #end
    #unroll s STEPS
        let next = min(bin + (1u << (STEPS - 1u - s)), job.last_bin);
        bin = select(bin, next, at_least(key, least_key(next)));
    #end
    return select(NO_BIN, bin, at_least(key, job.first_key) & at_least(job.last_key, key));
}
