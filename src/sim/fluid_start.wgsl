// Follows the declarations of fluid.wgsl. Puts the fluid in equilibrium at a velocity in units of `speed`.
@kernel
fn start(f: out<Populations>, kind: in<u8>, velocity: in<array<f32, RANK>>, speed: f32) {
    var u = vec3f();
    for (var axis = 0; axis < RANK; axis++) {
        u[axis + 3 - RANK] = select((velocity)[axis] * speed, 0.0, kind == WALL);
    }
    f = relax(Populations(), Moments(0.0, u), 1.0, 1.0);
}
