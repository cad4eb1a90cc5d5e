// Heat that is made among concentric baffles with gaps, inside a cold rim. A volume has them as shells.

@kernel
fn arrange(k: out<f32>, source: out<f32>, fixed: out<f32>, @const rank: i32 = 2) {
    let size = shape();
    let at = index();
    var side = size[0];
    for (var axis = 1; axis < rank; axis++) {
        side = min(side, size[axis]);
    }
    var squared = 0.0;
    var offsets = vec3f();
    for (var axis = 0; axis < rank; axis++) {
        offsets[axis] = (f32(at[axis]) + 0.5 - 0.5 * f32(size[axis])) / f32(side);
        squared += offsets[axis] * offsets[axis];
        fixed = max(fixed, f32(at[axis] == 0 || at[axis] == size[axis] - 1));
    }
    let radius = sqrt(squared);
    let ring = round(radius / 0.1);
    let angle = atan2(offsets[rank - 2], offsets[rank - 1] + 1e-9);
    let gap = cos((ring + 2.0) * angle + 2.0 * ring) > 0.7;
    let baffle = ring >= 1.0 && ring <= 4.0 && abs(radius - 0.1 * ring) < 0.008 && !gap;
    k = select(1.0, 0.002, baffle);
    source = select(2e3, 3e4, radius < 0.05) / f32(side) / f32(side) * f32(radius < 0.39 && !baffle);
}
