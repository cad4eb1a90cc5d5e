// Hot and cold rings that narrow toward the corners: something for heat.wgsl to diffuse, the finest first.
//
//     widegrid run plate.wgsl --shape 6000x6000 -o u=plate.npy

@kernel
fn plate(u: out<f32>, rings: f32 = 700.0) {
    let from_centre = vec2f(index()) / vec2f(shape()) - 0.5;
    u = select(0.0, 100.0, fract(rings * dot(from_centre, from_centre)) < 0.5);
}
