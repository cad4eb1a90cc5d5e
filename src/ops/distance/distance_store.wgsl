// What a line pass writes: ways for the next one, or the results.

// A step along the line, and the way from there. Without STEPS, the way's cost includes the step's.
struct Found {
    way: Way,
    step: i32,
}

@group(0) @binding(4) var<storage, read_write> kept: array<Found>;
#if !LAST
    @group(0) @binding(5) var<storage, read_write> next_ways: array<Way>;

    fn store(cell: u32, place: vec3<u32>, x: u32, found: Found) {
        #if STEPS
            next_ways[cell] = select(no_way(), way_of(vec2(steps_of(found.way).x, found.step)), leads(found.way));
        #else
            next_ways[cell] = found.way;
        #end
    }
#else
    #if F64
        @group(0) @binding(5) var<storage, read_write> distances: array<vec2<u32>>;
    #else
        @group(0) @binding(5) var<storage, read_write> distances: array<u32>;
    #end
    #if INDICES
        @group(0) @binding(6) var<storage, read_write> columns: array<i32>;
    #end
    #if 1 < INDICES
        @group(0) @binding(7) var<storage, read_write> rows: array<i32>;
    #end
    #if INDICES == 3
        @group(0) @binding(8) var<storage, read_write> slices: array<i32>;
    #end

    fn store(cell: u32, place: vec3<u32>, x: u32, found: Found) {
        #if STEPS
            let steps = vec3(steps_of(found.way), found.step);
            let square = squared_length(steps);
        #else
            let square = real_of(found.way);
        #end
        let is_site = all(square.digits == vec2(0u));
        if job.negative == 0u || !is_site {
            let bits = select(select(root_bits(square), vec2(0u), is_site), vec2(0u, 0x7ff00000u), !leads(found.way));
            #if F64
                distances[cell] = vec2(bits.x, bits.y | (job.negative << 31u));
            #else
                distances[cell] = narrowed(bits) | (job.negative << 31u);
            #end
        }
        #if INDICES
            var site = vec3<i32>(job.low + place);
            site[MASK_AXIS] += steps.x;
            site[3u - MASK_AXIS - AXIS] += steps.y;
            site[AXIS] = i32(x) + steps.z;
            site = select(vec3(-1), site, leads(found.way));
            columns[cell] = site.z;
            #if 1 < INDICES
                rows[cell] = site.y;
            #end
            #if INDICES == 3
                slices[cell] = site.x;
            #end
        #end
    }
#end

fn total(found: Found) -> Cost {
    return sum(cost_of_way(found.way), cost_of(vec3(0, 0, found.step)));
}

fn settle(line: u32, place: vec3<u32>, x: u32, found: Found) {
    let offset = x - job.target_first;
    var best = found;
    #if SEGMENTS
        let at = line * job.target_count + offset;
        if job.resumes != 0u && !below(total(found), total(kept[at])) {
            best = kept[at];
        }
        if job.suspends != 0u {
            kept[at] = best;
            return;
        }
    #end
    store(dot(place, job.target_strides) + offset * job.target_strides[AXIS], place, x, best);
}
