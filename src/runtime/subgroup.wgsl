@group(0) @binding(1) var<storage, read_write> size: array<u32>;

@compute @workgroup_size(64)
fn subgroup_size(@builtin(local_invocation_index) lane: u32) {
    let members = subgroupAdd(1u);
    if (lane == 0u) {
        size[0] = members;
    }
}
