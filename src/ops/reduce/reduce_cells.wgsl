// Single cells of a monoid's input and result. With PARTIAL, the input is an earlier round's Accs.

@group(0) @binding(1) var<storage, read> input: array<vec4<u32>>;

fn bits_at(cell: u32) -> vec2<u32> {
    #if In_BYTES == 8
        return In_bits(input[cell / 2u], cell % 2u);
    #else
        const per_word = 4u / In_BYTES;
        return In_bits(vec4(input[cell / In_PER_PACK][cell / per_word % 4u]), cell % per_word);
    #end
}

fn load(cell: u32, index: vec2<u32>) -> Acc {
    #if PARTIAL
        return input[cell];
    #else
        return lift(bits_at(cell), index);
    #end
}

#if FINISH
    #if Out_BYTES < 4
        @group(0) @binding(3) var<storage, read_write> result: array<atomic<u32>>;

        fn store(cell: u32, bits: vec2<u32>) {
            let byte = cell * Out_BYTES;
            atomicAnd(&result[byte / 4u], ~(Out_ONES.x << (byte % 4u * 8u)));
            atomicOr(&result[byte / 4u], bits.x << (byte % 4u * 8u));
        }
    #else
        #if Out_BYTES == 4
            @group(0) @binding(3) var<storage, read_write> result: array<u32>;

            fn store(cell: u32, bits: vec2<u32>) { result[cell] = bits.x; }
        #else
            @group(0) @binding(3) var<storage, read_write> result: array<vec2<u32>>;

            fn store(cell: u32, bits: vec2<u32>) { result[cell] = bits; }
        #end
    #end
#end
