@kernel
fn box(u: inout<f32>) {
    var sum = 0.0;
    for (var dy = -1; dy <= 1; dy++) {
        for (var dx = -1; dx <= 1; dx++) {
            sum += u[dy, dx];
        }
    }
    u = sum * (1.0 / 9.0);
}
