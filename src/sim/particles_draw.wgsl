// Counts the particles in each cell of a picture, which has `zoom` cells for each of the field's.
//
//     widegrid run particles_draw.wgsl p=moved.npy density=zeros.npy -o density=density.npy

struct Particle {
    position: vec2<f32>,
    velocity: vec2<f32>,
}

@kernel
fn draw(p: in<Particle>, density: accum<u32>, zoom: vec2<f32> = vec2(1.0)) {
    // A particle on the far edge belongs to the last cell, so that every one is counted.
    let cell = vec2u(max((p.position + 0.5) * zoom, vec2(0.0)));
    density.add(min(cell, density.shape() - 1u), 1u);
}
