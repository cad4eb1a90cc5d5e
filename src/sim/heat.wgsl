// Heat conduction: du/dt = div(k grad u) + source.
//
//     widegrid run heat.wgsl u=plate.npy k=copper.npy source=heater.npy fixed=rim.npy dt=0.2 --steps 1000 -o u=u.npy

// The neighbour one cell before or after this one, along an axis.
fn beside(a: in<f32>, rank: i32, axis: i32, side: i32) -> f32 {
    if (rank == 2) {
        return a[side * i32(axis == 0), side * i32(axis == 1)];
    } else {
        return a[side * i32(axis == 0), side * i32(axis == 1), side * i32(axis == 2)];
    }
}

// Two half cells conduct in series, so an insulator on either side stops the flow.
fn across(a: f32, b: f32) -> f32 {
    return 2.0 * a * (b / max(a + b, 1e-30));
}

@kernel
fn conduct(u: inout<f32>, k: in<f32>, source: in<f32>, fixed: in<f32>, dt: f32 = 0.2, @const rank: i32 = 2,
           @const has_k: bool = true, @const has_source: bool = true, @const has_fixed: bool = true) {
    var flow = -f32(2 * rank) * u;
    if (has_k) {
        flow = 0.0;
    }
    for (var axis = 0; axis < rank; axis++) {
        for (var side = -1; side <= 1; side += 2) {
            let other = beside(u, rank, axis, side);
            flow += select(other, across(k, beside(k, rank, axis, side)) * (other - u), has_k);
        }
    }
    if (has_source) {
        flow += source;
    }
    u = select(u + dt * flow, u, has_fixed && fixed != 0.0);
}
