// An invocation finds the hull of one band: those of its cells that are the band's best somewhere on the line.

#if MARKS
    @group(0) @binding(1) var<storage> source: array<vec4<u32>>;

    // `at` is the position along the mask axis. Of two equally near sites, the earlier one is taken.
    fn way_at(cell: u32, at: u32) -> Way {
        let mark = source[cell];
        let earlier = mark.x << (31u - at % 32u);
        let later = mark.x >> (at % 32u);
        const none = 0xffffffffu;
        let back = select(select(at + 1u - mark.y, none, mark.y == 0u), countLeadingZeros(earlier), earlier != 0u);
        let ahead = select(select(~mark.z - at, none, mark.z == 0u), firstTrailingBit(later), later != 0u);
        return select(way_of(vec2(select(i32(ahead), -i32(back), back <= ahead), 0)), no_way, min(back, ahead) == none);
    }
#else
    @group(0) @binding(1) var<storage> source: array<Way>;

    fn way_at(cell: u32, at: u32) -> Way {
        return source[cell];
    }
#end
@group(0) @binding(2) var<storage, read_write> hulls: array<Entry>;
@group(0) @binding(3) var<storage, read_write> sizes: array<u32>;

// The hull is a stack. Its top is only here; the entry under it is here too, so that a pop need not wait.
var<private> bottom: u32;
var<private> size: u32;
var<private> top: Entry;
var<private> under: Entry;

fn add(site: u32, way: Way) {
    var start = 0u;
    while size > 0u {
        start = overtakes(top, entry_of(site, 0u, way));
        if start > start_of(top) {
            break;
        }
        size--;
        top = under;
        if size > 1u {
            under = hulls[bottom + size - 2u];
        }
    }
    if start < job.length {
        if size > 0u {
            hulls[bottom + size - 1u] = top;
        }
        under = top;
        top = entry_of(site, start, way);
        size++;
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let id = (job.first_group + group.x) * LANES + lane;
    let line = id % job.lines;
    let band = id / job.lines;
    if band >= job.bands {
        return;
    }
    var place = place_of(line);
    let at = job.low[MASK_AXIS] + place[MASK_AXIS];
    #if MARKS
        place[MASK_AXIS] = at / 32u - job.low[MASK_AXIS] / 32u;
    #end
    let origin = dot(place, job.source_strides);
    let end = min((band + 1u) * job.band, job.source_count);
    bottom = line * job.source_count + band * job.band;
    size = 0u;
    for (var x = band * job.band; x < end; x += 4u) {
        var ways: array<Way, 4>;
        #unroll k 4
            ways[k] = way_at(origin + min(x + k, end - 1u) * job.source_strides[AXIS], at);
        #end
        #unroll k 4
            if x + k < end && leads(ways[k]) {
                add(job.source_first + x + k, ways[k]);
            }
        #end
    }
    if size > 0u {
        hulls[bottom + size - 1u] = top;
    }
    sizes[line * job.bands + band] = size;
}
