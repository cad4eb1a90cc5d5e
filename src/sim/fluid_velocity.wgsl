// Follows fluid.wgsl. The velocity in units of `speed`, with a component for each axis. A wall has none.
@kernel
fn measure(f: in<Populations>, kind: in<u8>, velocity: out<array<f32, RANK>>, speed: f32 = 0.1) {
    var u = select(vec3f(), moments(f).velocity / speed, kind == FLUID);
    if (kind == DRIVEN || kind == OPEN) { u.z = 1.0; }
    for (var axis = 0; axis < RANK; axis++) {
        (velocity)[axis] = u[axis + 3 - RANK];
    }
}
