// A picture filter: flat colours, with ink on the edges.
// Drop a PNG on the page to try your own.

alias Pixel = vec4<unorm8>;

fn grey(pixel: vec4f) -> f32 {
    return dot(pixel.rgb, vec3f(0.21, 0.72, 0.07));
}

@kernel
fn outline(
    photo: in<Pixel>,
    drawing: out<Pixel>,
    ink: f32 = 6.0,
    levels: f32 = 6.0,
) {
    let slope = vec2f(
        grey(photo[1, 0] - photo[-1, 0]),
        grey(photo[0, 1] - photo[0, -1]),
    );
    let light = max(grey(photo), 0.001);
    let level = (floor(light * levels) + 0.5) / levels;
    let flat = photo.rgb * level / light;
    let paper = saturate(1.0 - ink * length(slope));
    drawing = vec4f(flat * paper, photo.a);
}
