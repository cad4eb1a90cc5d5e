// The bits of a field's largest component. They sort as the numbers do, with infinity and NaN last.

@kernel
fn speed(field: in<vec2<f32>>, largest: accum<u32>) {
    let bits = bitcast<vec2<u32>>(field) & vec2(0x7fffffffu);
    largest.max(max(bits.x, bits.y));
}
