// Cells move in units of UNIT bytes. An Item is a unit, or the word that holds PER_WORD narrow ones.

#if UNIT == 16
    alias Item = vec4<u32>;
#else
    #if UNIT == 8
        alias Item = vec2<u32>;
    #else
        alias Item = u32;
    #end
#end

#if UNIT < 4
    const UNIT_BITS = 8u * UNIT;
    const UNIT_MASK = (1u << UNIT_BITS) - 1u;
#end

// The unit `at`, from the item that holds it.
fn unit_of(item: Item, at: u32) -> Item {
    #if UNIT < 4
        return (item >> (at % PER_WORD * UNIT_BITS)) & UNIT_MASK;
    #else
        return item;
    #end
}
