// Follows the declarations of fluid.wgsl. The speed or the vorticity, with NaN in walls. In a plane the vorticity
// is positive where the picture turns anticlockwise; in a volume it is the component that a slice shows.

fn beside(velocity: in<array<f32, RANK>>, row: i32, column: i32, axis: i32) -> f32 {
    if (RANK == 2) {
        return velocity[row, column][axis];
    }
    return velocity[0, row, column][axis + 1];
}

@kernel
fn paint(@boundary(nearest) velocity: in<array<f32, RANK>>, kind: in<u8>, shown: out<f32>,
         @const vorticity: bool, length: f32) {
    if (vorticity) {
        shown = 0.5 * length * (beside(velocity, 1, 0, 1) - beside(velocity, -1, 0, 1) -
                                beside(velocity, 0, 1, 0) + beside(velocity, 0, -1, 0));
    } else {
        for (var axis = 0; axis < RANK; axis++) {
            shown += (velocity)[axis] * (velocity)[axis];
        }
        shown = sqrt(shown);
    }
    shown = bitcast<f32>(select(bitcast<u32>(shown), 0x7fc00000u, kind == WALL));
}
