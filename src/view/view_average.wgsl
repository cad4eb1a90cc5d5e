// Adds a piece's cells to the bins that it overlaps.

struct Job {
    first_group: u32,
    pitch: u32,         // Of the bins.
    edges: vec2<u32>,   // Where the table has those of columns and of rows.
    first: vec2<u32>,   // The bins that the piece overlaps.
    count: vec2<u32>,
    start: vec2<u32>,   // Where the first of them starts in the piece, and
    end: vec2<u32>,     // where the last ends.
    corner: vec2<u32>,  // The piece's in the plane. As with the edges, the low 32 bits are enough.
    @align(16) crew: Crew,
    @align(16) scale: Scale,
    @align(16) page: Page,
}

struct Edge {
    cell: u32,
    share: f32,  // 1 over the cells up to the next edge.
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> table: array<Edge>;
@group(0) @binding(2) var<storage, read_write> bins: array<Tally>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let box = box_of(group.x, lane);
    let exists = box < job.count.x * job.count.y;
    let own = select(vec2(0u), vec2(box % job.count.x, box / job.count.x), exists);
    let bin = job.first + own;
    let at = job.edges + bin;
    let low = select(vec2(table[at.x].cell, table[at.y].cell) - job.corner, job.start, own == vec2(0u));
    let high = select(vec2(table[at.x + 1u].cell, table[at.y + 1u].cell) - job.corner, job.end, own + 1u == job.count);
    let tally = crew_tally(lane, low, select(vec2(0u), high, exists), table[at.x].share * table[at.y].share);
    if exists && leads_crew(lane) {
        let index = bin.y * job.pitch + bin.x;
        bins[index] = merged(bins[index], tally);
    }
}
