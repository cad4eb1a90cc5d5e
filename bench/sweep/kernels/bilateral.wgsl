// A 5x5 bilateral filter on RGBA bytes.
@kernel
fn bilateral(@boundary(nearest) image: inout<vec4<u8>>) {
    let centre = vec4f(image);
    var sum = vec4f();
    var total = 0.0;
    for (var dy = -2; dy <= 2; dy++) {
        for (var dx = -2; dx <= 2; dx++) {
            let other = vec4f(image[dy, dx]);
            let weight = exp(-0.125 * f32(dy * dy + dx * dx) - 1e-4 * dot(other - centre, other - centre));
            sum += weight * other;
            total += weight;
        }
    }
    image = vec4u(sum / total + 0.5);
}
