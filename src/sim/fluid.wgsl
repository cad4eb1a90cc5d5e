// Incompressible flow by the lattice Boltzmann method, with two relaxation times.
//
//     widegrid run fluid.wgsl kind=kinds.npy --shape f=128x384 viscosity=0.02 --steps 5000 -o f.npy
//
// Lengths are in cells and times in steps. Append fluid_velocity.wgsl to get the velocity too.

const RANK = 2;      // 2 for the D2Q9 lattice, 3 for D3Q19.
alias Stored = f32;  // f16 halves the memory and the traffic.

// What a cell of `kind` is. The surface of a solid lies halfway between its cells and the fluid's.
const FLUID = 0;
const WALL = 1;
const DRIVEN = 2;  // A solid whose surface moves at `speed` along the last axis: a lid, or an inflow.
const OPEN = 3;    // The undisturbed stream at that speed, which takes up whatever arrives: an outflow.

// Directions, as (slice, row, column). Each odd one is followed by its opposite, and D2Q9 has the first nine.
const Q = select(9, 19, RANK == 3);
const C = array(
    vec3(0, 0, 0),
    vec3(0, 0, 1), vec3(0, 0, -1), vec3(0, 1, 0), vec3(0, -1, 0),
    vec3(0, 1, 1), vec3(0, -1, -1), vec3(0, 1, -1), vec3(0, -1, 1),
    vec3(1, 0, 0), vec3(-1, 0, 0), vec3(1, 0, 1), vec3(-1, 0, -1), vec3(1, 0, -1), vec3(-1, 0, 1),
    vec3(1, 1, 0), vec3(-1, -1, 0), vec3(1, -1, 0), vec3(-1, 1, 0),
);

// A cell holds (population - weight) * SCALE for each direction, as it is after the collision. So zeros are
// fluid at rest, and f16 spends its bits on the part that varies.
const SCALE = 32768.0;
alias Populations = array<Stored, Q>;

fn weight(i: i32) -> f32 {
    let by_length = select(vec3(16.0, 4.0, 1.0), vec3(12.0, 2.0, 1.0), RANK == 3);
    return by_length[dot(C[i], C[i])] / 36.0;
}

// dot(C[i], v), without the products.
fn along(i: i32, v: vec3f) -> f32 {
    var sum = 0.0;
    for (var axis = 0; axis < 3; axis++) {
        if (C[i][axis] > 0) { sum += v[axis]; }
        if (C[i][axis] < 0) { sum -= v[axis]; }
    }
    return sum;
}

struct Moments {
    density: f32,  // Less 1. The pressure is a third of it.
    velocity: vec3f,
}

fn moments(f: Populations) -> Moments {
    var density = f[0];
    var velocity = vec3f();
    for (var i = 1; i < Q; i += 2) {
        density += f[i] + f[i + 1];
        let net = f[i] - f[i + 1];
        for (var axis = 0; axis < 3; axis++) {
            if (C[i][axis] > 0) { velocity[axis] += net; }
            if (C[i][axis] < 0) { velocity[axis] -= net; }
        }
    }
    return Moments(density / SCALE, velocity / SCALE);
}

// Moves the populations toward the equilibrium of `m`: the sums of opposite ones at the rate `even`, and their
// differences at the rate `odd`.
fn relax(f: Populations, m: Moments, even: f32, odd: f32) -> Populations {
    let kept = 1.0 - 0.5 * (even + odd);
    let turned = 0.5 * (odd - even);
    let level = even * (m.density - 1.5 * dot(m.velocity, m.velocity));
    let square = 4.5 * even;
    let push = 3.0 * odd;
    var result: Populations;
    result[0] = (1.0 - even) * f[0] + SCALE * weight(0) * level;
    for (var i = 1; i < Q; i += 2) {
        let u = along(i, m.velocity);
        let both = level + square * u * u;
        let w = SCALE * weight(i);
        result[i] = kept * f[i] + turned * f[i + 1] + w * (both + push * u);
        result[i + 1] = kept * f[i + 1] + turned * f[i] + w * (both - push * u);
    }
    return result;
}

fn arriving(f: in<Populations>, i: i32) -> f32 {
    if (RANK == 2) {
        return f[-C[i].y, -C[i].z][i];
    }
    return f[-C[i].x, -C[i].y, -C[i].z][i];
}

@kernel
fn flow(@boundary(wrap) f: inout<Populations>, kind: in<u8>, viscosity: f32 = 0.02, speed: f32 = 0.1) {
    var arrived: Populations;
    for (var i = 0; i < Q; i++) {
        arrived[i] = arriving(f, i);
    }
    // The viscosity sets the even rate. The odd one keeps walls exactly halfway in a thick fluid. In a thin one
    // they hardly move, and equal rates are the most stable.
    let even = 1.0 / (0.5 + 3.0 * viscosity);
    let odd = max(viscosity / (0.5 * viscosity + 0.0625), even);

    // Every kind is a relaxation. Rates of 0 and 2 send each population back, and rates of 1 replace it.
    let is_fluid = kind == FLUID;
    let is_open = f32(kind == OPEN);
    var m = moments(arrived);
    m.density = select(0.0, m.density, is_fluid);
    m.velocity = select(vec3(0.0, 0.0, select(speed, 0.0, kind == WALL)), m.velocity, is_fluid);
    f = relax(arrived, m, select(is_open, even, is_fluid), select(2.0 - is_open, odd, is_fluid));
}
