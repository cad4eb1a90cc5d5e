// Semi-Lagrangian advection: each cell takes the dye from where its fluid came from.
@kernel
fn trace(@boundary(nearest) dye: table<f32>, vy: in<f32>, vx: in<f32>, moved: out<f32>) {
    moved = dye.sample(vec2f(index()) - 2.0 * vec2(vy, vx));
}

@kernel
fn keep(moved: in<f32>, dye: out<f32>) {
    dye = moved;
}
