
// Follows copy.wgsl. As copy_blocks, into a folded texture whose texels are blocks.

@group(0) @binding(2) var to_texels: texture_storage_2d_array<$FORMAT, write>;

@compute @workgroup_size(64)
fn copy_texels(@builtin(global_invocation_id) id: vec3<u32>) {
    let item = job.first + id.x;
    if (item >= job.end) {
        return;
    }
    let at = blocks_of(item);
    let size = textureDimensions(to_texels);
    let row = at.y / size.x;
    textureStore(to_texels, vec2(at.y % size.x, row % size.y), row / size.y, bitcast<vec4<$CHANNEL>>(from_blocks[at.x]));
}
