// The tiles of a batch, and the digits of its keys.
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
}

@group(0) @binding(0) var<uniform> job: Job;
#if KEY_WORDS == 2
    @group(0) @binding(1) var<storage> keys: array<vec2<u32>>;
#else
    @group(0) @binding(1) var<storage> keys: array<u32>;
#end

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

// A byte of the key, or else how many splitters are at most the key.
fn digit_of(bits: vec2<u32>) -> u32 {
    #if SPLIT_BITS
        let key = Key_key(bits);
        var digit = 0u;
        #each k SPLIT_BITS
            let step = 1u << (SPLIT_BITS - 1u - k);
            let splitter = splitters[digit + step - 1u];
            let reached = select(splitter.x <= key.x, splitter.y < key.y, KEY_WORDS == 2u && splitter.y != key.y);
            digit += select(0u, step, reached);
        #end
        return digit;
    #else
        return key_from(bits, job.shift) & 255u;
    #end
}
