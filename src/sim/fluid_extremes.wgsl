// Follows the declarations of fluid.wgsl. The bits of the fluid's largest squared speed and of its largest change
// in density. As bits, NaNs are the largest of all on every device.
@kernel
fn extremes(f: in<Populations>, kind: in<u8>, largest: accum<u32>) {
    let m = moments(f);
    let sizes = bitcast<vec2u>(vec2(dot(m.velocity, m.velocity), m.density)) & vec2(0x7fffffffu);
    if (kind == FLUID) {
        largest.max(0, sizes.x);
        largest.max(1, sizes.y);
    }
}
