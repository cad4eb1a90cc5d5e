// A line pass: its job, and what it reads.
//
// Positions are counted along the whole line. Lines are numbered over the other two axes of the block.

struct Job {
    first_group: u32,
    lines: u32,
    length: u32,      // Of the whole line.
    team_shift: u32,  // A workgroup has 2^team_shift lines.
    low: vec3<u32>,   // The block's place in the grid, with 0 along the line.
    inner_lines: u32,
    source_strides: vec3<u32>,
    pitch: u32,  // Quads from one line's heights to the next.
    target_strides: vec3<u32>,
    spans: u32,  // Of RADIX positions, in a line of the target.
    source_first: u32,
    source_count: u32,
    target_first: u32,
    target_count: u32,
    resumes: u32,   // Earlier source segments have left their best in `kept`.
    suspends: u32,  // Later ones follow.
    negative: u32,  // Subtract from the target, which is zero wherever this is not.
    far: u32,       // More than any squared distance, if those have 32 bits.
    // The squared spacings of the mask axis, the middle axis and this one: scaled alike, and as Reals.
    weights: vec3<f32>,
    widest_gap: u32,  // Between the probes of the first level.
    squares: array<vec4<u32>, 3>,
}

@group(0) @binding(0) var<uniform> job: Job;

fn place_of(line: u32) -> vec3<u32> {
    var at = vec3(0u);
    at[select(0u, 1u, AXIS == 0u)] = line / job.inner_lines;
    at[select(2u, 1u, AXIS == 2u)] = line % job.inner_lines;
    return at;
}

// A Way leads from a cell to its nearest site over the axes that are done. It is the steps along the mask axis and
// the middle one if the result needs STEPS, and else only their cost.
#if STEPS
    #if WIDE
        alias Way = vec2<u32>;
        fn no_way() -> Way { return Way(0x80000000u, 0u); }
        fn way_of(steps: vec2<i32>) -> Way { return bitcast<vec2<u32>>(steps); }
        fn steps_of(way: Way) -> vec2<i32> { return vec2(i32(way.x), select(0, i32(way.y), MARKS == 0u)); }
        fn leads(way: Way) -> bool { return way.x != no_way().x; }
    #else
        alias Way = u32;
        fn no_way() -> Way { return 0x8000u; }
        fn way_of(steps: vec2<i32>) -> Way { return (u32(steps.x) & 0xffffu) | (u32(steps.y) << 16u); }
        fn steps_of(way: Way) -> vec2<i32> { return vec2(i32(way << 16u), select(0, i32(way), MARKS == 0u)) >> vec2(16u); }
        fn leads(way: Way) -> bool { return way != no_way(); }
    #end
    fn cost_of_way(way: Way) -> Cost { return select(far(), cost_of(vec3(steps_of(way), 0)), leads(way)); }
#else
    alias Way = Cost;
    fn no_way() -> Way { return far(); }
    fn way_of(steps: vec2<i32>) -> Way { return cost_of(vec3(steps, 0)); }
    fn leads(way: Way) -> bool { return below(way, far()); }
    fn cost_of_way(way: Way) -> Cost { return way; }
#end

struct Source {
    origin: u32,  // The line's first cell in the block.
    at: u32,      // Its position along the mask axis.
}

fn source_of(line: u32) -> Source {
    var place = place_of(line);
    let at = job.low[MASK_AXIS] + place[MASK_AXIS];
    #if MARKS
        place[MASK_AXIS] = at / 32u - job.low[MASK_AXIS] / 32u;
    #end
    return Source(dot(place, job.source_strides), at);
}

#if MARKS
    @group(0) @binding(1) var<storage> marks: array<vec4<u32>>;

    // Of two equally near sites, the earlier one is taken.
    fn way_at(source: Source, offset: u32) -> Way {
        let mark = marks[source.origin + offset * job.source_strides[AXIS]];
        let earlier = mark.x << (31u - source.at % 32u);
        let later = mark.x >> (source.at % 32u);
        const none = 0xffffffffu;
        let back = select(select(source.at + 1u - mark.y, none, mark.y == 0u), 31u - firstLeadingBit(earlier), earlier != 0u);
        let ahead = select(select(~mark.z - source.at, none, mark.z == 0u), firstTrailingBit(later), later != 0u);
        return select(way_of(vec2(select(i32(ahead), -i32(back), back <= ahead), 0)), no_way(), min(back, ahead) == none);
    }
#else
    @group(0) @binding(1) var<storage> ways: array<Way>;

    fn way_at(source: Source, offset: u32) -> Way {
        return ways[source.origin + offset * job.source_strides[AXIS]];
    }
#end
