// Follows the declarations of fluid.wgsl. The speed or the vorticity, with NaN in walls. In a plane the vorticity
// is positive where the picture turns anticlockwise; in a volume it is the component that a slice shows.

fn beside(velocity: in<array<f32, RANK>>, row: i32, column: i32, axis: i32) -> f32 {
    if (RANK == 2) {
        return velocity[row, column][axis];
    }
    return velocity[0, row, column][axis + 1];
}

fn next_kind(kind: in<u8>) -> u32 {
    if (RANK == 2) {
        return kind[0, 1];
    }
    return kind[0, 0, 1];
}

@kernel
fn paint(@boundary(nearest) velocity: in<array<f32, RANK>>, kind: in<u8>, shown: out<f32>,
         @const vorticity: bool, length: f32) {
    if (vorticity) {
        shown = beside(velocity, 1, 0, 1) - beside(velocity, -1, 0, 1);
        // The jump to an outflow's undisturbed stream is no part of the flow.
        if (next_kind(kind) != OPEN) { shown -= beside(velocity, 0, 1, 0) - beside(velocity, 0, -1, 0); }
        shown *= 0.5 * length;
    } else {
        for (var axis = 0; axis < RANK; axis++) {
            shown += (velocity)[axis] * (velocity)[axis];
        }
        shown = sqrt(shown);
    }
    shown = bitcast<f32>(select(bitcast<u32>(shown), 0x7fc00000u, kind == WALL));
}
