// A cold plate with a lattice of hot discs: something for heat.wgsl to diffuse.
//
//     widegrid run plate.wgsl --shape 6000x6000 -o u=plate.npy

@kernel
fn plate(u: out<f32>, spacing: f32 = 100.0) {
    let from_centre = fract(vec2f(index()) / spacing) - 0.5;
    u = select(0.0, 100.0, length(from_centre) < 0.25);
}
