// Colours a tile of the plane's pixels: from a page where each pixel shows one cell (DIRECT), else from bins.

struct Job {
    corner: vec2<i32>,      // The tile's in the target, and
    picture: vec2<i32>,     // the target's in the picture.
    spots: vec2<i32>,       // Where the table has those of columns and of rows.
    bins: vec2<i32>,
    first_cell: vec2<i32>,  // With DIRECT, the first bin's position in the piece.
    bins_per_pixel: vec2<f32>,
    line_gain: f32,         // From a scaled value to a count of contours, and
    line_phase: f32,
    zero_line: f32,         // that of the contour at zero.
    unit: f32,              // Pixels to the width of a line.
    top: f32,               // A graph's levels 1 and 0, in pixels, and
    bottom: f32,
    baseline: f32,          // the level of zero.
    background: u32,
    @align(16) scale: Scale,
    @align(16) page: Page,
    colours: array<vec4<u32>, (COLOURS + 3u) / 4u>,  // sRGB, 10 bits each.
}

// Where a pixel's centre is.
struct Spot {
    bin: i32,
    within: f32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> table: array<Spot>;

#if DIRECT
    fn tally_at(bin: vec2<i32>) -> Tally {
        let cell = vec2<u32>(bin + job.first_cell);
        return tally_of(vec2(cell.x / select(1u, 32u, BITS == 1u), cell.y), 1.0, cell.x, cell.x + 1u);
    }
#else
    @group(0) @binding(2) var<storage, read> bins: array<Tally>;

    fn tally_at(bin: vec2<i32>) -> Tally {
        let at = clamp(bin, vec2(0), job.bins - 1);
        return bins[at.y * job.bins.x + at.x];
    }
#end

fn mean_of(tally: Tally) -> f32 {
    return tally.x / max(tally.y, 1e-30);
}

fn listed_colour(index: u32) -> vec3<f32> {
    return vec3<f32>((vec3(job.colours[index / 4u][index % 4u]) >> vec3(0u, 10u, 20u)) & vec3(1023u)) / 1023.0;
}

fn colour_at(level: f32) -> vec3<f32> {
    let at = level * f32(COLOURS - 1u);
    let below = min(u32(at), COLOURS - 2u);
    return mix(listed_colour(below), listed_colour(below + 1u), at - f32(below));
}

// Stripes, which no colour map has.
fn mark_colour(mark: u32, at: vec2<i32>) -> vec3<f32> {
    let colour = select(select(vec3(0.25, 0.55, 1.0), vec3(1.0, 0.25, 0.45), mark == ABOVE), vec3(0.5, 0.5, 0.52), mark == NAN);
    return colour * select(1.0, 0.72, (at.x + at.y) % 8 < 3);
}

// How much of the pixel a contour covers. Lines follow the values as interpolated between the bins' centres.
fn contour_cover(bin: vec2<i32>, within: vec2<f32>) -> f32 {
    let first = bin - vec2<i32>(within < vec2(0.5));
    let part = fract(within + 0.5);
    var corners = vec4(0.0);
    var share = 1.0;
    #unroll k 4
        let tally = tally_at(first + vec2(i32(k % 2u), i32(k / 2u)));
        corners[k] = mean_of(tally) * job.line_gain + job.line_phase;
        share = min(share, tally.y);
    #end
    let sides = mix(corners.xy, corners.zw, part.y);
    let ends = mix(corners.xz, corners.yw, part.x);
    let count = mix(sides.x, sides.y, part.x);
    let slope = length(vec2(sides.y - sides.x, ends.y - ends.x) * job.bins_per_pixel);
    let width = job.unit * select(1.0, 2.2, round(count) == job.zero_line);
    let cover = saturate(0.5 * width + 0.5 - abs(count - round(count)) / max(slope, 1e-12));
    // Lines that crowd would only make moire.
    let strength = select(0.55, 0.9, round(count) == job.zero_line) * (1.0 - smoothstep(0.15, 0.35, slope));
    return select(0.0, cover * strength, share > 0.0 && slope > 1e-7);
}

#if GRAPH
    // The rows of pixels that a bin's numbers span, top first.
    fn span_of(tally: Tally) -> vec2<f32> {
        return mix(vec2(job.bottom), vec2(job.top), vec2(tally.w, 1.0 - tally.z));
    }

    // A band over all the numbers under the pixel, and shading from zero to their mean.
    fn graph_colour(bin: vec2<i32>, within: f32, at: vec2<i32>) -> vec3<f32> {
        let background = unpack4x8unorm(job.background).rgb;
        let tally = tally_at(bin);
        if tally.y == 0.0 {
            return mix(background, mark_colour(NAN, at), 0.5);
        }
        var span = span_of(tally);
        // The last pixel of a bin rises or falls to meet the next bin.
        let next = tally_at(bin + vec2(1, 0));
        if next.y > 0.0 && within + 1.5 * job.unit * job.bins_per_pixel.x >= 1.0 {
            span = vec2(min(span.x, span_of(next).y), max(span.y, span_of(next).x));
        }
        let y = f32(at.y) + 0.5;
        let level = (job.bottom - y) / (job.bottom - job.top);
        let colour = colour_at(saturate(level));
        let shaded = (level - job.baseline) * (level - level_of(mean_of(tally))) <= 0.0;
        let cover = saturate(job.unit + 0.5 - max(span.x - y, y - span.y));
        return mix(mix(background, colour, select(0.0, 0.45, shaded)), mix(colour, vec3(1.0), 0.25), cover);
    }
#end

fn plane_colour(bin: vec2<i32>, within: vec2<f32>, at: vec2<i32>) -> vec3<f32> {
    let tally = tally_at(bin);
    #if COLOUR
        let square = at / i32(8.0 * job.unit);
        return to_srgb(tally.rgb + saturate(1.0 - tally.a) * select(0.32, 0.53, (square.x + square.y) % 2 == 0));
    #else
        #if BITS
            // Brighter than their share, as points of light are, so that sparse ones show from afar.
            return colour_at(sqrt(level_of(scaled(mean_of(tally)))));
        #else
            var colour = colour_at(level_of(mean_of(tally)));
            #if CONTOURS
                let ink = step(dot(colour, vec3(0.25, 0.65, 0.1)), 0.4);
                colour = mix(colour, vec3(ink), contour_cover(bin, within));
            #end
            // Even one such cell among many shows.
            return mix(colour, mark_colour(u32(tally.z), at), select(0.0, max(1.0 - tally.y, 0.5), tally.z > 0.0));
        #end
    #end
}

@fragment
fn pixel(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let entry = vec2<i32>(position.xy) - job.corner + job.spots;
    let bin = vec2(table[entry.x].bin, table[entry.y].bin);
    let within = vec2(table[entry.x].within, table[entry.y].within);
    let at = vec2<i32>(position.xy) + job.picture;
    #if GRAPH
        return for_target(graph_colour(bin, within.x, at));
    #else
        return for_target(plane_colour(bin, within, at));
    #end
}
