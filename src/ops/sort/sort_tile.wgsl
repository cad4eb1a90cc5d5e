// The tiles of a batch, and their keys.
//
// A batch is rows of one length. A tile is up to TILE cells: a part of one row, or else some whole rows.

struct Job {
    first_group: u32,
    cells: u32,
    stretch: u32,  // The cells of a row, or of the whole rows that share a tile.
    tiles_per_stretch: u32,
    length: u32,
    shift: u32,  // The digit's lowest bit.
    row_bits: u32,  // Enough to number the rows of a tile.
    span_bits: u32,  // See sort_columns.wgsl.
    first_number: u32,
    skipped: u32,  // With a seam: the cells of `sorted_keys` before the batch,
    seam: u32,  // and the first cell of the batch that goes to `further_keys`.
    // Adding one of these makes a compiler work an address out again. It would otherwise keep each item's
    // address from phase to phase, in so many registers that half as many workgroups could run at once.
    zeros: vec4<u32>,
}

@group(0) @binding(0) var<uniform> job: Job;
#if KEY_WORDS == 2
    @group(0) @binding(1) var<storage> keys: array<vec2<u32>>;
#else
    @group(0) @binding(1) var<storage> keys: array<u32>;
#end

alias Items = array<u32, ITEMS>;

struct Tile {
    first: u32,
    count: u32,
    stretch: u32,
}

fn tile_at(index: u32) -> Tile {
    let stretch = index / job.tiles_per_stretch;
    let skipped = index % job.tiles_per_stretch * TILE;
    let first = stretch * job.stretch + skipped;
    return Tile(first, min(TILE, min(job.stretch - skipped, job.cells - first)), stretch);
}

// Places past the tile's end repeat its last cell.
fn cell_of(tile: Tile, place: u32) -> u32 {
    return tile.first + min(place, tile.count - 1u);
}

fn load_key(cell: u32) -> vec2<u32> {
    #if KEY_WORDS == 2
        return keys[cell];
    #else
        #if PACKED
            return vec2((keys[cell * Key_BYTES / 4u] >> (cell * Key_BYTES % 4u * 8u)) & Key_ONES.x, 0u);
        #else
            return vec2(keys[cell], 0u);
        #end
    #end
}

// The key's bits from `shift` to the end of their word.
fn key_from(bits: vec2<u32>, shift: u32) -> u32 {
    let key = Key_key(bits);
    return select(key.x, key.y, KEY_WORDS == 2u && shift >= 32u) >> (shift % 32u);
}
