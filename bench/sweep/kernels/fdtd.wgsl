// Maxwell's equations on Yee's grid. The axes are z, y and x.
@kernel
fn magnetic(@boundary(constant) ex: in<f32>, @boundary(constant) ey: in<f32>, @boundary(constant) ez: in<f32>,
            hx: inout<f32>, hy: inout<f32>, hz: inout<f32>) {
    hx -= 0.5 * (ez[0, 1, 0] - ez - ey[1, 0, 0] + ey);
    hy -= 0.5 * (ex[1, 0, 0] - ex - ez[0, 0, 1] + ez);
    hz -= 0.5 * (ey[0, 0, 1] - ey - ex[0, 1, 0] + ex);
}

@kernel
fn electric(@boundary(constant) hx: in<f32>, @boundary(constant) hy: in<f32>, @boundary(constant) hz: in<f32>,
            ex: inout<f32>, ey: inout<f32>, ez: inout<f32>) {
    ex += 0.5 * (hz - hz[0, -1, 0] - hy + hy[-1, 0, 0]);
    ey += 0.5 * (hx - hx[-1, 0, 0] - hz + hz[0, 0, -1]);
    ez += 0.5 * (hy - hy[0, 0, -1] - hx + hx[0, -1, 0]);
}
