// What the examples start from. Each gives a colour from 0 to 255, or one number four times over, at `p`:
// (row, column) from the centre, with 1 for the array's height.

fn lattice(corner: vec2f) -> f32 {
    let cell = vec2u(vec2i(corner) + 4096);
    var h = (cell.x * 747796405u) ^ (cell.y * 2891336453u);
    h = (h ^ (h >> 15u)) * 2246822519u;
    return f32(h >> 8u) / 16777216.0;
}

fn noise(p: vec2f) -> f32 {
    let corner = floor(p);
    let t = smoothstep(vec2f(0.0), vec2f(1.0), p - corner);
    let top = mix(lattice(corner), lattice(corner + vec2f(0.0, 1.0)), t.y);
    let bottom = mix(lattice(corner + vec2f(1.0, 0.0)), lattice(corner + 1.0), t.y);
    return mix(top, bottom, t.x);
}

// From 0 to 1.
fn hills(p: vec2f) -> f32 {
    var sum = 0.0;
    var weight = 0.5;
    var q = 3.0 * p;
    for (var octave = 0; octave < 7; octave++) {
        sum += weight * noise(q);
        weight *= 0.5;
        q = vec2f(1.6 * q.x + 1.2 * q.y, 1.6 * q.y - 1.2 * q.x) + 7.0;
    }
    return sum;
}

fn nothing(p: vec2f) -> vec4f {
    return vec4f(0.0);
}

fn rings(p: vec2f) -> vec4f {
    return vec4f(select(0.0, 100.0, fract(12.0 * dot(p, p)) < 0.5));
}

fn clouds(p: vec2f) -> vec4f {
    return vec4f(hills(p));
}

// In metres, with slopes that suit cells of 30 m at any size.
fn terrain(p: vec2f) -> vec4f {
    return vec4f(5.0 * f32(shape().x) * hills(p));
}

fn charges(p: vec2f) -> vec4f {
    return vec4f(select(0.0, sign(p.x * p.y), distance(abs(p), vec2f(0.15, 0.2)) < 0.03));
}

fn sunset(p: vec2f) -> vec4f {
    var colour = mix(vec3f(70.0, 80.0, 170.0), vec3f(255.0, 170.0, 110.0), saturate(1.9 * (p.x + 0.5)));
    if (distance(p, vec2f(-0.12, 0.25)) < 0.13) {
        colour = vec3f(255.0, 244.0, 200.0);
    }
    for (var ridge = 0.0; ridge < 4.0; ridge += 1.0) {
        if (p.x > 0.13 * ridge - 0.17 + 0.3 * hills(vec2f(ridge, p.y))) {
            colour = mix(vec3f(190.0, 110.0, 140.0), vec3f(25.0, 45.0, 85.0), ridge / 3.0 + 0.3 * (0.13 * ridge - p.x));
        }
    }
    return vec4f(colour, 255.0);
}
