// Copies one plane of the marked cells of a run to their places, as far as those lie in a run of the result.

struct Job {
    first_group: u32,
    first: u32,     // The low word of the first cell that `output` holds.
    cells: u32,     // In `output`.
    in_plane: u32,  // Where the plane starts, in units.
    out_plane: u32,
}

const TEAM = 16u;

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> marks: array<u32>;
// The marked cells up to the end of each tile.
@group(0) @binding(2) var<storage, read> ends: array<vec2<u32>>;
@group(0) @binding(3) var<storage, read> input: array<Unit>;
#if UNITS
    @group(0) @binding(4) var<storage, read_write> output: array<Unit>;
#else
    @group(0) @binding(4) var<storage, read_write> output: array<atomic<u32>>;
#end

// Each word of marks, and the place of its first marked cell.
var<workgroup> words: array<vec2<u32>, LANES>;
var<workgroup> counts: array<u32, LANES>;
var<workgroup> teams: array<u32, LANES / TEAM>;

#if UNITS
    // Neighbouring lanes take neighbouring cells.
    fn copy(tile: u32, lane: u32) {
        let bit = 1u << (lane % 32u);
        for (var turn = 0u; turn < 32u; turn += BATCH) {
            var places: array<u32, BATCH>;
            var units: array<Unit, BATCH * UNITS>;
            #unroll j BATCH
                let cell = (turn + j) * LANES + lane;
                let word = words[cell / 32u];
                places[j] = select(job.cells, word.y + countOneBits(word.x & (bit - 1u)), (word.x & bit) != 0u);
                if (places[j] < job.cells) {
                    #unroll k UNITS
                        units[j * UNITS + k] = input[job.in_plane + (tile * LANES * 32u + cell) * UNITS + k];
                    #end
                }
            #end
            #unroll j BATCH
                if (places[j] < job.cells) {
                    #unroll k UNITS
                        output[job.out_plane + places[j] * UNITS + k] = units[j * UNITS + k];
                    #end
                }
            #end
        }
    }
#else
    fn put(word: u32, bytes: u32, filled: u32) {
        if (filled == 0xffffffffu) {
            atomicStore(&output[job.out_plane + word], bytes);
        } else if (filled != 0u) {
            atomicAnd(&output[job.out_plane + word], ~filled);
            atomicOr(&output[job.out_plane + word], bytes);
        }
    }

    // Cells that share words: each lane gathers its own into whole words, as far as they reach.
    fn copy(tile: u32, lane: u32) {
        var place = words[lane].y;
        var pending = vec3(0u); // A word's number, its bytes, and which of them are filled.
        for (var bits = words[lane].x; bits != 0u; bits &= bits - 1u) {
            if (place < job.cells) {
                let cell = (tile * LANES + lane) * 32u + firstTrailingBit(bits);
                #unroll k BYTES
                    let source = cell * BYTES + k;
                    let shift = (place * BYTES + k) % 4u * 8u;
                    let byte = (input[job.in_plane + source / 4u] >> (source % 4u * 8u)) & 0xffu;
                    pending = vec3((place * BYTES + k) / 4u, pending.yz | (vec2(byte, 0xffu) << vec2(shift)));
                    if (shift == 24u) {
                        put(pending.x, pending.y, pending.z);
                        pending = vec3(0u);
                    }
                #end
            }
            place++;
        }
        put(pending.x, pending.y, pending.z);
    }
#end

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let tile = job.first_group + group.x;
    let bits = marks[tile * LANES + lane];
    // Counts back from the tile's end. Places before the output wrap around, and so lie past it.
    var place = ends[tile].x - job.first;
    counts[lane] = countOneBits(bits);
    workgroupBarrier();
    var rest = 0u;
    #unroll k 16
        rest += select(0u, counts[lane / TEAM * TEAM + k], k >= lane % TEAM);
    #end
    if (lane % TEAM == 0u) {
        teams[lane / TEAM] = rest;
    }
    workgroupBarrier();
    for (var team = lane / TEAM + 1u; team < LANES / TEAM; team++) {
        rest += teams[team];
    }
    words[lane] = vec2(bits, place - rest);
    workgroupBarrier();
    copy(tile, lane);
}
