// Between sRGB values and linear light.

fn to_light(srgb: vec3<f32>) -> vec3<f32> {
    return select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045));
}

fn to_srgb(light: vec3<f32>) -> vec3<f32> {
    return select(1.055 * pow(max(light, vec3(1e-6)), vec3(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3(0.0031308));
}
