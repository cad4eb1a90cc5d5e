// What the shaders of a line pass share: the job, entries and their costs.
//
// Positions are counted along the whole line. Lines are numbered over the other two axes of the block.

struct Job {
    first_group: u32,
    lines: u32,
    length: u32,  // Of the whole line.
    band: u32,    // Cells in a band.
    low: vec3<u32>,  // The block's place in the grid, with 0 along the line.
    inner_lines: u32,
    source_strides: vec3<u32>,
    bands: u32,
    target_strides: vec3<u32>,
    probes: u32,  // Of a line.
    source_first: u32,
    source_count: u32,
    target_first: u32,
    target_count: u32,
    resumes: u32,   // Earlier source segments have left their best in `kept`.
    suspends: u32,  // Later ones follow.
    negative: u32,  // Subtract from the target, which is zero wherever this is not.
    // The squared spacings of the mask axis, the middle axis and this one: scaled alike, and as Reals.
    weights: vec3<f32>,
    squares: array<vec4<u32>, 3>,
}

@group(0) @binding(0) var<uniform> job: Job;

fn place_of(line: u32) -> vec3<u32> {
    var at = vec3(0u);
    at[select(0u, 1u, AXIS == 0u)] = line / job.inner_lines;
    at[select(2u, 1u, AXIS == 2u)] = line % job.inner_lines;
    return at;
}

// A Way leads from a cell to its nearest site over the axes that are done: the mask axis and the middle one.
// An Entry is the way of the cell at `site`, and the first position at which it is the best of its band.
#if WIDE
    alias Way = vec2<u32>;
    alias Entry = vec4<u32>;
    const no_way = Way(0x80000000u, 0u);
    fn way_of(steps: vec2<i32>) -> Way { return bitcast<vec2<u32>>(steps); }
    fn steps_of(way: Way) -> vec2<i32> { return bitcast<vec2<i32>>(way); }
    fn leads(way: Way) -> bool { return way.x != no_way.x; }
    fn entry_of(site: u32, start: u32, way: Way) -> Entry { return Entry(site, start, way); }
    fn site_of(entry: Entry) -> u32 { return entry.x; }
    fn start_of(entry: Entry) -> u32 { return entry.y; }
    fn way_in(entry: Entry) -> Way { return entry.zw; }
#else
    alias Way = u32;
    alias Entry = vec2<u32>;
    const no_way = 0x8000u;
    fn way_of(steps: vec2<i32>) -> Way { return (u32(steps.x) & 0xffffu) | (u32(steps.y) << 16u); }
    fn steps_of(way: Way) -> vec2<i32> { return vec2(i32(way << 16u) >> 16u, select(0, i32(way) >> 16u, MARKS == 0u)); }
    fn leads(way: Way) -> bool { return way != no_way; }
    fn entry_of(site: u32, start: u32, way: Way) -> Entry { return Entry(site | (start << 16u), way); }
    fn site_of(entry: Entry) -> u32 { return entry.x & 0xffffu; }
    fn start_of(entry: Entry) -> u32 { return entry.x >> 16u; }
    fn way_in(entry: Entry) -> Way { return entry.y; }
#end

fn steps_from(entry: Entry, x: u32) -> vec3<i32> {
    return vec3(steps_of(way_in(entry)), i32(site_of(entry) - x));
}

fn square64(step: i32) -> vec2<u32> {
    return wg_multiply64(vec2(u32(abs(step)), 0u), u32(abs(step)));
}

fn below64(a: vec2<u32>, b: vec2<u32>) -> bool {
    return select(a.y < b.y, a.x < b.x, a.y == b.y);
}

fn subtract64(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return vec2(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

// A Cost is a squared distance. overtakes() is the first position at which `later` costs less than `earlier`:
// it may be 0 for one before the line, and any large number for one past it.
#if WEIGHTED
    alias Cost = f32;
    const no_cost = 0.0f;
    const endless_cost = 1e38f;
    fn below(a: Cost, b: Cost) -> bool { return a < b; }

    // The bits, and so the ties, must not depend on how a compiler orders the sum.
    fn cost_of(steps: vec3<i32>) -> Cost {
        let squares = vec3<f32>(steps) * vec3<f32>(steps);
        return fma(squares.z, job.weights.z, fma(squares.y, job.weights.y, squares.x * job.weights.x));
    }

    fn overtakes(earlier: Entry, later: Entry) -> u32 {
        let slope = job.weights.z * f32(site_of(later) - site_of(earlier));
        let rise = cost_of(steps_from(later, site_of(later))) - cost_of(steps_from(earlier, site_of(earlier)));
        // Division is approximate, but whole quotients, which are ties, must be exact.
        let near = round(clamp(rise, -0x1p30f * slope, 0x1p30f * slope) / slope);
        let shift = i32(near) - i32(near * slope > rise);
        return u32(max(((i32(site_of(later) + site_of(earlier)) + shift) >> 1u) + 1, 0));
    }
#else
    #if WIDE
        alias Cost = vec2<u32>;
        const no_cost = Cost(0u);
        const endless_cost = Cost(0xffffffffu);
        fn below(a: Cost, b: Cost) -> bool { return below64(a, b); }

        fn cost_of(steps: vec3<i32>) -> Cost {
            let sum = wg_add64(square64(steps.x), square64(steps.z));
            return select(wg_add64(sum, square64(steps.y)), sum, MARKS != 0u);
        }

        // A band has at most 2^15 cells, so the slope is one 16-bit digit of a long division.
        fn overtakes(earlier: Entry, later: Entry) -> u32 {
            let slope = 2u * (site_of(later) - site_of(earlier));
            let early = cost_of(steps_from(earlier, 0u));
            let late = cost_of(steps_from(later, 0u));
            let rise = subtract64(late, early);
            let upper = (rise.y << 16u) | (rise.x >> 16u);
            let quotient = ((upper / slope) << 16u) | ((((upper % slope) << 16u) | (rise.x & 0xffffu)) / slope);
            return select(select(min(quotient, job.length) + 1u, job.length, rise.y >= slope), 0u, below(late, early));
        }
    #else
        alias Cost = u32;
        const no_cost = 0u;
        const endless_cost = 0xffffffffu;
        fn below(a: Cost, b: Cost) -> bool { return a < b; }

        fn cost_of(steps: vec3<i32>) -> Cost {
            let squares = vec3<u32>(steps * steps);
            return squares.x + squares.y + squares.z;
        }

        fn overtakes(earlier: Entry, later: Entry) -> u32 {
            let early = cost_of(steps_from(earlier, 0u));
            let late = cost_of(steps_from(later, 0u));
            return select((late - early) / (2u * (site_of(later) - site_of(earlier))) + 1u, 0u, late < early);
        }
    #end
#end
