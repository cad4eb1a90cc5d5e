// Follows the declarations of fluid.wgsl. A disc in every slice.
@kernel
fn cylinder(obstacle: out<bool>, centre: vec2f, radius: f32) {
    let at = vec2f(vec2(index()[RANK - 2], index()[RANK - 1])) + 0.5;
    obstacle = distance(at, centre) <= radius;
}
