// What the strided copies share. Positions count units of UNIT bytes, modulo 2^32, so strides may be negative.

struct Job {
    first_group: u32,
    source_start: u32,
    target_start: u32,
    across: u32,    // Workgroups along the target's rows.
    down: u32,      // Rows, or tiles of them.
    length: u32,    // Of a row.
    lane_bits: u32, // Of the invocations along a row.
    @align(16) unused: vec4<u32>,
    strides: array<vec4<u32>, 13>,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> source: array<Item>;

fn stride_word(i: u32) -> u32 {
    return job.strides[i / 4u][i % 4u];
}

fn count_of(axis: u32) -> u32 {
    return stride_word(3u * axis);
}

// In the source and in the target.
fn steps_of(axis: u32) -> vec2<u32> {
    return vec2(stride_word(3u * axis + 1u), stride_word(3u * axis + 2u));
}

// Where a position of the OUTER axes, which follow the axis `last_inner`, lies in the source and the target.
fn outer_start(position: u32, last_inner: u32) -> vec2<u32> {
    var start = vec2(job.source_start, job.target_start);
    var rest = position;
    #unroll i OUTER
        let axis = last_inner + 1u + i;
        var next = 0u;
        if (i + 1u < OUTER) {
            next = rest / count_of(axis);
        }
        start += (rest - next * count_of(axis)) * steps_of(axis);
        rest = next;
    #end
    return start;
}
