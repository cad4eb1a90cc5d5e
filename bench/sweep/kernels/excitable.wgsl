// FitzHugh and Nagumo's excitable medium, stored in 16 bits.
@kernel
fn excite(@boundary(nearest) v: inout<f16>, w: inout<f16>) {
    let change = v[-1, 0] + v[1, 0] + v[0, -1] + v[0, 1] - 3.0 * v - v * v * v - w;
    w += 0.01 * (v - 0.5 * w);
    v += 0.1 * change;
}
