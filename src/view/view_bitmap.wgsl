// Draws pixels that the host has made. The last row and column repeat.

struct Job {
    corner: vec2<i32>,  // In the target.
    size: vec2<i32>,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> pixels: array<u32>;

@fragment
fn pixel(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let at = min(vec2<i32>(position.xy) - job.corner, job.size - 1);
    return for_target(unpack4x8unorm(pixels[at.y * job.size.x + at.x]).rgb);
}
