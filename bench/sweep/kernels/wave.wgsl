// Sound in a medium of varying speed, to the eighth order in space.
const W = array(-205.0 / 72.0, 8.0 / 5.0, -1.0 / 5.0, 8.0 / 315.0, -1.0 / 560.0);

@kernel
fn wave(@boundary(constant) p: inout<f32>, before: inout<f32>, c: in<f32>) {
    var laplacian = 3.0 * W[0] * p;
    for (var d = 1; d <= 4; d++) {
        laplacian += W[d] * (p[-d, 0, 0] + p[d, 0, 0] + p[0, -d, 0] + p[0, d, 0] + p[0, 0, -d] + p[0, 0, d]);
    }
    let next = 2.0 * p - before + 0.1 * c * laplacian;
    before = p;
    p = next;
}
