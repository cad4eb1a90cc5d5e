// A Cost is a squared distance. Cells are compared four at a time, as a Quad that starts at the position `j`.
//
// height() prepares a cell's own cost, so that tilted() can add that of the step to `x` in one or two
// instructions. Tilted heights compare within a quad. lifted() makes them keys, which compare between quads.
// A cell with no site costs far(), so it loses to every other, yet needs no branch.

fn square64(step: i32) -> vec2<u32> {
    #if WIDE
        return wg_multiply64(vec2(u32(abs(step)), 0u), u32(abs(step)));
    #else
        return vec2(u32(step * step), 0u);
    #end
}

fn subtract64(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return vec2(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

#if WEIGHTED
    alias Cost = f32;
    alias Quad = vec4<f32>;
    const endless = 1e38f;
    fn far() -> Cost { return 1e30f; }
    fn below(a: Cost, b: Cost) -> bool { return a < b; }
    fn lesser(a: Cost, b: Cost) -> Cost { return min(a, b); }
    fn sum(a: Cost, b: Cost) -> Cost { return a + b; }

    fn cost_of(steps: vec3<i32>) -> Cost {
        let weighted = vec3<f32>(steps) * job.weights;
        return fma(weighted.z, f32(steps.z), fma(weighted.y, f32(steps.y), weighted.x * f32(steps.x)));
    }

    fn height(cost: Cost, j: u32, i: u32) -> Cost { return cost; }
    fn tilted(own: Cost, x: u32, j: u32, i: u32) -> Cost {
        let step = f32(i32(j - x)) + f32(i);
        return fma(step * job.weights.z, step, own);
    }
    fn lifted(least: Cost, x: u32, j: u32) -> Cost { return least; }
    fn cost_of_key(key: Cost, x: u32) -> Cost { return key; }
#else
    #if WIDE
        alias Cost = vec2<u32>;
        alias Quad = array<Cost, 4>;
        const endless = Cost(0xffffffffu);
        // Keeps a tilt positive.
        const bias = 0x80000000u;
        fn far() -> Cost { return Cost(0u, 0x80000000u); }
        fn below(a: Cost, b: Cost) -> bool { return select(a.y < b.y, a.x < b.x, a.y == b.y); }
        fn lesser(a: Cost, b: Cost) -> Cost { return select(a, b, below(b, a)); }
        fn sum(a: Cost, b: Cost) -> Cost { return wg_add64(a, b); }
        fn cost_of(steps: vec3<i32>) -> Cost { return sum(sum(square64(steps.x), square64(steps.y)), square64(steps.z)); }

        fn height(cost: Cost, j: u32, i: u32) -> Cost { return sum(cost, Cost(i * i, 0u)); }
        fn tilted(own: Cost, x: u32, j: u32, i: u32) -> Cost { return sum(own, Cost(2u * i * (j - x) + bias, 0u)); }
        fn lifted(least: Cost, x: u32, j: u32) -> Cost { return sum(least, square64(i32(j - x))); }
        fn cost_of_key(key: Cost, x: u32) -> Cost { return subtract64(key, Cost(bias, 0u)); }
    #else
        alias Cost = u32;
        alias Quad = vec4<u32>;
        const endless = 0xffffffffu;
        fn far() -> Cost { return job.far; }
        fn below(a: Cost, b: Cost) -> bool { return a < b; }
        fn lesser(a: Cost, b: Cost) -> Cost { return min(a, b); }
        fn sum(a: Cost, b: Cost) -> Cost { return a + b; }
        fn cost_of(steps: vec3<i32>) -> Cost { return dot(vec3<u32>(steps), vec3<u32>(steps)); }

        // A key lacks the x^2 of (j - x)^2, and has the largest x^2 instead, which keeps it positive.
        fn bias() -> u32 { return (job.length - 1u) * (job.length - 1u); }
        fn height(cost: Cost, j: u32, i: u32) -> Cost { return cost + (j + i) * (j + i) + bias(); }
        fn tilted(own: Cost, x: u32, j: u32, i: u32) -> Cost { return own + (0u - 2u * x) * i; }
        fn lifted(least: Cost, x: u32, j: u32) -> Cost { return least + (0u - 2u * x) * j; }
        fn cost_of_key(key: Cost, x: u32) -> Cost { return key + x * x - bias(); }
    #end
#end

// The key of the quad's best cell for `x`.
fn key_of(quad: Quad, x: u32, j: u32) -> Cost {
    let left = lesser(tilted(quad[0], x, j, 0u), tilted(quad[1], x, j, 1u));
    return lifted(lesser(lesser(left, tilted(quad[2], x, j, 2u)), tilted(quad[3], x, j, 3u)), x, j);
}

// Which cell that is; of equals, the first.
fn best_of(quad: Quad, x: u32, j: u32) -> u32 {
    var least = endless;
    var best = 0u;
    #unroll i 4
        let own = tilted(quad[i], x, j, i);
        best = select(best, i, below(own, least));
        least = lesser(least, own);
    #end
    return best;
}
