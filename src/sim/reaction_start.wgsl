// Drops of catalyst, one in about every third box of 48 cells a side, and always one in the middle box.

fn mixed(word: u32) -> u32 {
    var x = (word ^ (word >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}

@kernel
fn scatter(u: out<f32>, v: out<f32>, seed: u32 = 0, @const rank: i32 = 2) {
    var luck = mixed(seed + 1u);
    var middle = true;
    for (var axis = 0; axis < rank; axis++) {
        luck = mixed(luck + index()[axis] / 48u);
        middle = middle && index()[axis] / 48u == (shape()[axis] - 1u) / 96u;
    }
    var squared = 0.0;
    for (var axis = 0; axis < rank; axis++) {
        let side = f32(min(shape()[axis], 48u));
        let centre = side * (0.2 + 0.6 * f32(mixed(luck + u32(axis)) >> 8u) / 16777216.0);
        let offset = f32(index()[axis] % 48u) - centre;
        squared += offset * offset;
    }
    let drop = squared < 25.0 && (middle || luck % 3u == 0u);
    let noise = f32(mixed(luck ^ index64().x) >> 8u) / 16777216.0;
    u = select(1.0, 0.5, drop);
    v = select(0.0, 0.2 + 0.1 * noise, drop);
}
