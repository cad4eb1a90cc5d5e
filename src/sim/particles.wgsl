// Carries particles through a velocity field, by the midpoint method.
//
//     widegrid run particles.wgsl p=start.npy field=velocity.npy dt=0.5 --steps 100 -o p=moved.npy
//
// Vectors are (row, column), in cells of the field, whose centres are at integers.

struct Particle {
    position: vec2<f32>,
    velocity: vec2<f32>,
}

// The exact motion in a uniform flow, whose velocity a particle takes up in about `inertia` units of time.
fn drift(p: Particle, flow: vec2<f32>, time: f32, inertia: f32) -> Particle {
    let x = time / max(inertia, max(time * 1e-6, 1e-30));
    // 1 - exp(-x), which would lose its digits for a heavy particle.
    let taken = select(1.0 - exp(-min(x, 80.0)), x * (1.0 - x * (0.5 - x / 6.0)), x < 0.02);
    let slip = p.velocity - flow;
    return Particle(p.position + flow * time + slip * (inertia * taken), flow + slip * (1.0 - taken));
}

// With `walls`, also give the field the boundary `nearest`.
@kernel
fn carry(p: inout<Particle>, @boundary(wrap) field: table<vec2<f32>>, dt: f32 = 1.0, inertia: f32 = 0.0,
         @const walls: bool = false) {
    let halfway = drift(p, field.sample(p.position), 0.5 * dt, inertia);
    p = drift(p, field.sample(halfway.position), dt, inertia);

    let size = vec2f(field.shape());
    if (walls) {
        let inside = clamp(p.position, vec2(-0.5), size - 0.5);
        p = Particle(inside, select(vec2(0.0), p.velocity, inside == p.position));
    } else {
        p.position -= size * floor((p.position + 0.5) / size);
    }
}
