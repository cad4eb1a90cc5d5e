// A periodic field of eddies that merge and part, with no divergence: a sum of travelling shear waves.
// It looks the same at any size, since its speed grows with the grid.
//
//     widegrid run particles_eddies.wgsl --shape 512x768 -o field=velocity.npy

const TURN = 6.2831853;
const WAVES = 10;

@kernel
fn eddies(field: out<vec2<f32>>, time: f32 = 0.0) {
    let size = vec2f(shape());
    let side = sqrt(size.x * size.y);
    let at = vec2f(index()) / size;
    for (var i = 0; i < WAVES; i++) {
        // The golden angle spreads the directions evenly.
        let angle = 2.399963 * f32(i) + 0.4;
        let along = vec2(cos(angle), sin(angle));
        let frequency = 1.5 * pow(1.17, f32(i));
        // A whole number of waves fits each axis.
        let waves = round(along * frequency * size / side);
        let k = waves * side / size;
        let phase = dot(waves, at) + 0.37 * f32(i * i) + 0.002 * sqrt(frequency) * time;
        field += vec2(k.y, -k.x) * (side * 0.003 * pow(frequency, -1.5) * cos(TURN * fract(phase)));
    }
}
