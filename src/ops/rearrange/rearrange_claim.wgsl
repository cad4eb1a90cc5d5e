// Marks each index that a later one repeats, by entering them all in a hash table.

struct Job {
    first_group: u32,
    count: u32,
    length: vec2<u32>,
    slots: u32, // A power of two, at least twice the count.
}

@group(0) @binding(0) var<uniform> job: Job;
// Zeros at first. A bit for each index, which is set if it loses; then from the word `slots / 32` on, the
// slots. Each holds one more than the number of the last index that has its position.
@group(0) @binding(2) var<storage, read_write> claims: array<atomic<u32>>;

// Near positions get near slots, so that ordered indices share cache lines.
fn first_slot(position: vec2<u32>) -> u32 {
    var mixed = ((position.x >> 3u) + position.y * 0x9e3779b9u) * 0x85ebca6bu;
    mixed = (mixed ^ (mixed >> 15u)) * 0xc2b2ae35u;
    return (mixed ^ (mixed >> 16u)) + position.x % 8u;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let number = (job.first_group + id.x) * LANES + lane;
    if (number >= job.count) {
        return;
    }
    // The last go first, so that most losers need not wait for their turn at a slot.
    let claim = job.count - number;
    let position = position_at(claim - 1u);
    var slot = first_slot(position);
    loop {
        let at = job.slots / 32u + (slot & (job.slots - 1u));
        var held = atomicLoad(&claims[at]);
        if (held == 0u) {
            let attempt = atomicCompareExchangeWeak(&claims[at], 0u, claim);
            if (attempt.exchanged) {
                return;
            }
            held = attempt.old_value;
        }
        if (held == 0u) {
            continue;
        }
        if (all(position_at(held - 1u) == position)) {
            if (held < claim) {
                held = atomicMax(&claims[at], claim);
            }
            let loser = min(held, claim) - 1u;
            atomicOr(&claims[loser / 32u], 1u << (loser % 32u));
            return;
        }
        slot += 9u;
    }
}
