// What both fragment shaders need.

@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

fn for_target(srgb: vec3<f32>) -> vec4<f32> {
    #if LINEAR_TARGET
        return vec4(to_light(srgb), 1.0);
    #else
        return vec4(srgb, 1.0);
    #end
}
