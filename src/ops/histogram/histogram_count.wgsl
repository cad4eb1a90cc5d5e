// Adds a block's cells to the counts. A workgroup gathers those of some tiles in its own memory first.
//
// Where the bins fit there, each has a slot. Otherwise that memory is a CACHE: a slot belongs to the first bin
// that claims it, which a crowded bin is likely to be, and cells of other bins go straight to the counts.

struct Job {
    first_group: u32,
    cells: u32,
    first_key: vec2<u32>,
    last_key: vec2<u32>,
    last_bin: u32,
    tiles: u32,  // Of one workgroup.
    origin: f32,
    scale: f32,
    lead: f32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> packs: array<vec4<u32>>;
@group(0) @binding(2) var<storage> keys: array<u32>;
@group(0) @binding(3) var<storage, read_write> counts: array<atomic<u32>>;

const TILE_PACKS = LANES * PACKS;
const TILE_CELLS = TILE_PACKS * Cell_PER_PACK;

var<workgroup> counters: array<atomic<u32>, SLOTS>;
#if CACHE
    var<workgroup> owners: array<atomic<u32>, SLOTS>;
#end

fn add_to_counts(bin: u32, amount: u32) {
    if atomicAdd(&counts[2u * bin], amount) > ~amount {
        atomicAdd(&counts[2u * bin + 1u], 1u);
    }
}

fn count(bin: u32) {
    if bin == NO_BIN {
        return;
    }
    #if CACHE
        let slot = (bin ^ (bin / SLOTS)) % SLOTS;
        var owner = atomicLoad(&owners[slot]);
        if owner == NO_BIN {
            let claim = atomicCompareExchangeWeak(&owners[slot], NO_BIN, bin);
            owner = select(claim.old_value, bin, claim.exchanged);
        }
        if owner == bin {
            atomicAdd(&counters[slot], 1u);
        } else {
            add_to_counts(bin, 1u);
        }
    #else
        atomicAdd(&counters[bin], 1u);
    #end
}

fn count_tile(tile: u32, lane: u32) {
    // All loads come first, so that they wait for memory together.
    var held: array<vec4<u32>, PACKS>;
    #unroll p PACKS
        held[p] = packs[tile * TILE_PACKS + p * LANES + lane];
    #end
    #unroll p PACKS
        var bins: array<u32, Cell_PER_PACK>;
        #unroll k Cell_PER_PACK
            bins[k] = bin_of(Cell_bits(held[p], k));
        #end
        #unroll k Cell_PER_PACK
            count(bins[k]);
        #end
    #end
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    for (var i = lane; i < SLOTS; i += LANES) {
        atomicStore(&counters[i], 0u);
        #if CACHE
            atomicStore(&owners[i], NO_BIN);
        #end
    }
    workgroupBarrier();

    var first = (job.first_group + id.x) * job.tiles * TILE_CELLS;
    let end = min(first + job.tiles * TILE_CELLS, job.cells);
    for (; first + TILE_CELLS <= end; first += TILE_CELLS) {
        count_tile(first / TILE_CELLS, lane);
    }
    for (var i = first + lane; i < end; i += LANES) {
        count(bin_of(Cell_bits(packs[i / Cell_PER_PACK], i % Cell_PER_PACK)));
    }
    workgroupBarrier();

    for (var slot = lane; slot < SLOTS; slot += LANES) {
        let total = atomicLoad(&counters[slot]);
        if total != 0u {
            #if CACHE
                add_to_counts(atomicLoad(&owners[slot]), total);
            #else
                add_to_counts(slot, total);
            #end
        }
    }
}
