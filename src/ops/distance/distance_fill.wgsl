// An invocation searches for one chunk. The workgroup then deals the cells out anew, so that stores are coalesced.

@group(0) @binding(3) var<storage> probes: array<u32>;
@group(0) @binding(4) var<storage, read_write> kept: array<Entry>;
#if !LAST
    @group(0) @binding(5) var<storage, read_write> ways: array<Way>;

    fn store(cell: u32, entry: Entry, line: u32, x: u32) {
        ways[cell] = select(no_way, way_of(steps_from(entry, x).xz), leads(way_in(entry)));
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

    fn store(cell: u32, entry: Entry, line: u32, x: u32) {
        let steps = steps_from(entry, x);
        let found = leads(way_in(entry));
        let is_site = all(steps == vec3(0));
        if job.negative == 0u || !is_site {
            var bits = select(vec2(0u, 0x7ff00000u), vec2(0u), found);
            if found && !is_site {
                bits = root_bits(squared_length(steps));
            }
            #if F64
                distances[cell] = vec2(bits.x, bits.y | (job.negative << 31u));
            #else
                distances[cell] = narrowed(bits) | (job.negative << 31u);
            #end
        }
        #if INDICES
            var site = vec3<i32>(job.low + place_of(line));
            site[MASK_AXIS] += steps.x;
            site[3u - MASK_AXIS - AXIS] += steps.y;
            site[AXIS] = i32(site_of(entry));
            site = select(vec3(-1), site, found);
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

// The padding keeps the cells of a chunk in different banks.
const pitch = LANES + 2u;
var<workgroup> dealt: array<Entry, CHUNK * pitch>;
// The line of each chunk, its offset in the segment, and its first cell in the target.
var<workgroup> chunks: array<vec3<u32>, LANES>;

fn search_chunk(line: u32, offset: u32) {
    let x = job.target_first + offset;
    forget();
    #if SEGMENTS
        #unroll k CHUNK
            if job.resumes != 0u && offset + k < job.target_count {
                best[k] = kept[line * job.target_count + offset + k];
                costs[k] = select(endless_cost, cost_of(steps_from(best[k], x + k)), leads(way_in(best[k])));
            }
        #end
    #end
    let probe = line * job.probes + offset / job.band;
    let left = probes[probe];
    let right = probes[probe + 1u];
    if left != no_band {
        // Rounding may put two nearly equal bands out of order.
        search(line, x, min(left, right), max(left, right));
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let id = (job.first_group + group.x) * LANES + lane;
    let per_line = (job.target_count + CHUNK - 1u) / CHUNK;
    let line = id / per_line;
    let offset = select(job.target_count, id % per_line * CHUNK, line < job.lines);
    chunks[lane] = vec3(line, offset, dot(place_of(line), job.target_strides) + offset * job.target_strides[AXIS]);
    if line < job.lines {
        search_chunk(line, offset);
    }
    #unroll k CHUNK
        dealt[k * pitch + lane] = best[k];
    #end
    workgroupBarrier();

    let k = lane % CHUNK;
    #unroll turn CHUNK
        let owner = turn * (LANES / CHUNK) + lane / CHUNK;
        let chunk = chunks[owner];
        let entry = dealt[k * pitch + owner];
        if chunk.y + k < job.target_count {
            if SEGMENTS != 0u && job.suspends != 0u {
                kept[chunk.x * job.target_count + chunk.y + k] = entry;
            } else {
                store(chunk.z + k * job.target_strides[AXIS], entry, chunk.x, job.target_first + chunk.y + k);
            }
        }
    #end
}
