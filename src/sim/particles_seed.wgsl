// Scatters particles at random over a field, each moving with the flow where it lands.
//
//     widegrid run particles_seed.wgsl --shape 1000000 field=velocity.npy stripes=8 -o p=start.npy

struct Particle {
    position: vec2<f32>,
    velocity: vec2<f32>,
}

fn scramble(word: u32) -> u32 {
    let a = (word ^ (word >> 16u)) * 0x85ebca6bu;
    let b = (a ^ (a >> 13u)) * 0xc2b2ae35u;
    return b ^ (b >> 16u);
}

// Two fractions that depend only on the seed and the particle's index.
fn fractions(seed: vec2<u32>) -> vec2<f32> {
    let key = scramble(seed.x + scramble(seed.y + 0x9e3779b9u));
    var bits = index64() ^ vec2(0u, key);
    for (var turn = 0u; turn < 3u; turn++) {
        bits = vec2(bits.y ^ scramble(bits.x + key + turn), bits.x);
    }
    return vec2f(bits >> vec2(8u)) / 16777216.0;
}

// Each of tiles x tiles parts of the field gets a run of 256 particles, and any others go anywhere. Neighbours
// in memory then sample neighbouring cells, which is faster for as long as the flow leaves them together.
//
// With `stripes`, the rows are cut into that many bands, and only the middle quarter of each is filled.
@kernel
fn scatter(p: out<Particle>, @boundary(wrap) field: table<vec2<f32>>, seed: vec2<u32> = vec2(0u),
           tiles: u32 = 0, stripes: u32 = 0) {
    var at = fractions(seed);
    let run = (index64().y << 24u) | (index64().x >> 8u);
    if (run < tiles * tiles) {
        at = (vec2f(vec2(run / tiles, run % tiles)) + at) / f32(tiles);
    }
    if (stripes > 0u) {
        let band = min(at.x, 0.9999999) * f32(stripes);
        at.x = (floor(band) + 0.375 + 0.25 * fract(band)) / f32(stripes);
    }
    let position = at * vec2f(field.shape()) - 0.5;
    p = Particle(position, field.sample(position));
}
