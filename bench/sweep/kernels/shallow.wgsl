// Shallow water by Lax and Friedrichs. The depth is 4 + h, and p and q are the momenta.
fn flux(h: f32, along: f32, across: f32) -> vec3f {
    let depth = 4.0 + h;
    let speed = along / depth;
    return vec3(along, along * speed + 0.5 * depth * depth, across * speed);
}

fn mean(a: in<f32>) -> f32 {
    return 0.25 * (a[-1, 0] + a[1, 0] + a[0, -1] + a[0, 1]);
}

@kernel
fn flow(@boundary(wrap) h: inout<f32>, @boundary(wrap) p: inout<f32>, @boundary(wrap) q: inout<f32>) {
    let x = flux(h[0, 1], p[0, 1], q[0, 1]) - flux(h[0, -1], p[0, -1], q[0, -1]);
    let y = flux(h[1, 0], q[1, 0], p[1, 0]) - flux(h[-1, 0], q[-1, 0], p[-1, 0]);
    h = mean(h) - 0.05 * (x[0] + y[0]);
    p = mean(p) - 0.05 * (x[1] + y[2]);
    q = mean(q) - 0.05 * (x[2] + y[1]);
}
