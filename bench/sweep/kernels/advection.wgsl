// Semi-Lagrangian advection: each cell takes the dye from where its fluid came from. `old` is `dye`.
@kernel
fn trace(@boundary(nearest) old: table<f32>, vy: in<f32>, vx: in<f32>, dye: out<f32>) {
    dye = old.sample(vec2f(index()) - 2.0 * vec2(vy, vx));
}
