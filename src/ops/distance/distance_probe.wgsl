// Finds the best band at positions one band apart. Between two of them, only the bands between theirs can be best.

@group(0) @binding(3) var<storage, read_write> probes: array<u32>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let id = (job.first_group + group.x) * LANES + lane;
    let line = id / job.probes;
    if line >= job.lines {
        return;
    }
    forget();
    search(line, job.target_first + min(id % job.probes * job.band, job.target_count - 1u), 0u, job.bands - 1u);
    probes[id] = select(no_band, (site_of(best[0]) - job.source_first) / job.band, leads(way_in(best[0])));
}
