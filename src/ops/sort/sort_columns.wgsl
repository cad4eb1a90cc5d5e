// Exclusive prefix sums down the 256 columns of a table, in place, within each span of rows. The table has
// one more row, which takes the sums of the last span. Each span's sums also go to a row of `totals`.

struct Job {
    first_group: u32,
    rows: u32,
    span: u32,
    first_total: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read_write> table: array<u32>;
@group(0) @binding(2) var<storage, read_write> totals: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = job.first_group + group.x;
    let column = index % 4u * 64u + lane;
    let first = index / 4u * job.span;
    let end = min(first + job.span, job.rows + 1u);
    var sum = 0u;
    for (var row = first; row < end; row += AHEAD) {
        var counts: array<u32, AHEAD>;
        #unroll k AHEAD
            counts[k] = table[min(row + k, end - 1u) * 256u + column];
        #end
        #unroll k AHEAD
            if (row + k < end) {
                table[(row + k) * 256u + column] = sum;
                sum += select(0u, counts[k], row + k < job.rows);
            }
        #end
    }
    totals[(job.first_total + index / 4u) * 256u + column] = sum;
}
