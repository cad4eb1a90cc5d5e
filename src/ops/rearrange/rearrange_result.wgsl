// Binding 2 takes units.

#if UNIT < 4
    @group(0) @binding(2) var<storage, read_write> result: array<atomic<u32>>;

    // Other invocations may own the rest of the word.
    fn store_masked(word: u32, bits: u32, mask: u32) {
        if (mask == 0xffffffffu) {
            atomicStore(&result[word], bits);
        } else if (mask != 0u) {
            atomicAnd(&result[word], ~mask);
            atomicOr(&result[word], bits & mask);
        }
    }
#else
    @group(0) @binding(2) var<storage, read_write> result: array<Item>;
#end
