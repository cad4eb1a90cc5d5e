// Finds the least and greatest finite numbers of a piece, box by box.

struct Job {
    first_group: u32,
    boxes_across: u32,
    box: vec2<u32>,
    @align(16) crew: Crew,
    @align(16) scale: Scale,
    @align(16) page: Page,
}

// The complement of the least key, and the greatest key. All zeros stand for no cells.
alias Tally = vec4<u32>;

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read_write> extremes: array<Tally>;

const WIDE = NUMBER_BYTES == 8u && MAGNITUDE == 0u;

fn greater(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    if WIDE {
        return select(a, b, a.y < b.y || (a.y == b.y && a.x < b.x));
    }
    return vec2(max(a.x, b.x), 0u);
}

fn merged(a: Tally, b: Tally) -> Tally {
    return vec4(greater(a.xy, b.xy), greater(a.zw, b.zw));
}

fn tally_of(position: vec2<u32>, weight: f32, low: u32, high: u32) -> Tally {
    let numbers = numbers_of(position);
    let reading = reading_of(numbers);
    #if MAGNITUDE
        let key = vec2(bitcast<u32>(reading.value) | 0x80000000u, 0u);
        let positive = reading.value > 0.0;
    #else
        let key = NUMBER_key(NUMBER_encode(numbers[0]));
        let positive = any(greater(key, NUMBER_key(vec2(0u))) != NUMBER_key(vec2(0u)));
    #end
    return select(Tally(), vec4(~key, key), reading.mark == 0u && (positive || LOGARITHMIC == 0u));
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let box = box_of(group.x, lane);
    let low = vec2(box % job.boxes_across, box / job.boxes_across) * job.box;
    let tally = crew_tally(lane, low, min(low + job.box, job.page.size), 1.0);
    if leads_crew(lane) && low.y < job.page.size.y {
        extremes[box] = merged(extremes[box], tally);
    }
}
