// Counts values in equal bins from `low` up to, but not including, `high`. Values outside are dropped.
//
//     widegrid run histogram.wgsl a=plate.npy high=100 --shape counts=256 -o counts.npy

@kernel
fn histogram(a: in<f32>, counts: accum<u32>, low: f32 = 0.0, high: f32 = 1.0) {
    let bin = floor((a - low) / (high - low) * f32(counts.shape()));
    counts.add(i32(bin), 1u);
}
