// Copies a lattice whose axis 0 is contiguous in the target and whose axis 1 is contiguous in the source.
// A workgroup turns a tile of WIDTH (along axis 0) by HEIGHT pieces. A piece is a unit, or a square of narrow
// units with a word for each row. RAGGED rows may start and end inside a word.

#if UNIT < 4
    #if UNIT == 1
        alias Piece = vec4<u32>;

        fn turned(rows: Piece) -> Piece {
            let even = (rows.xz & vec2(0x00ff00ffu)) | ((rows.yw & vec2(0x00ff00ffu)) << vec2(8u));
            let odd = ((rows.xz >> vec2(8u)) & vec2(0x00ff00ffu)) | (rows.yw & vec2(0xff00ff00u));
            return vec4(halves_turned(even), halves_turned(odd)).xzyw;
        }
    #else
        alias Piece = vec2<u32>;

        fn turned(rows: Piece) -> Piece {
            return halves_turned(rows);
        }
    #end

    fn halves_turned(rows: vec2<u32>) -> vec2<u32> {
        return vec2((rows.x & 0xffffu) | (rows.y << 16u), (rows.x >> 16u) | (rows.y & 0xffff0000u));
    }

    // The word that starts `units` into the pair.
    fn funnel(low: u32, high: u32, units: u32) -> u32 {
        return select((low >> (units * UNIT_BITS)) | (high << ((32u - units * UNIT_BITS) % 32u)), low, units == 0u);
    }

    fn first_units(count: u32) -> u32 {
        return select((1u << (count * UNIT_BITS % 32u)) - 1u, 0xffffffffu, count >= PER_WORD);
    }
#else
    alias Piece = Item;
#end

var<workgroup> tile: array<Piece, WIDTH * HEIGHT>;

// Neighbours along either axis lie in different banks.
fn slot(x: u32, y: u32) -> u32 {
    return x * HEIGHT + (y ^ (x % HEIGHT));
}

// Positions past the lattice's end read a unit inside it.
fn load(start: u32, x: u32, y: u32) -> Piece {
    let last = vec2(count_of(0u), count_of(1u)) - 1u;
    #if UNIT < 4
        var rows: Piece;
        #unroll k PER_WORD
            let row = start + min(x + k, last.x) * steps_of(0u).x;
            let at = row + min(y, last.y);
            rows[k] = source[at / PER_WORD];
            #if RAGGED
                rows[k] = funnel(rows[k], source[(row + min(y + PER_WORD - 1u, last.y)) / PER_WORD], at % PER_WORD);
            #end
        #end
        return turned(rows);
    #else
        return source[start + min(x, last.x) * steps_of(0u).x + min(y, last.y)];
    #end
}

// `start` is the tile's corner in the target, and `left` the units from there to the lattice's end.
fn store(start: u32, left: vec2<u32>, x: u32, y: u32) {
    if (x * PER_WORD >= left.x) {
        return;
    }
    let piece = tile[slot(x, y)];
    #if RAGGED
        let before = tile[slot(max(x, 1u) - 1u, y)];
        let ahead = left.x - x * PER_WORD;
    #end
    #unroll k PER_WORD
        if (y * PER_WORD + k < left.y) {
            let at = start + (y * PER_WORD + k) * steps_of(1u).y + x * PER_WORD;
            #if RAGGED
                // A word is stored by the piece that ends it. The tile's last piece also stores what is over.
                let skipped = at % PER_WORD;
                let bits = select(funnel(before[k], piece[k], (PER_WORD - skipped) % PER_WORD), piece[k], skipped == 0u);
                store_masked(at / PER_WORD, bits, first_units(skipped + ahead) & ~first_units(select(0u, skipped, x == 0u)));
                let end = skipped + min(ahead, PER_WORD);
                if ((x == WIDTH - 1u || ahead <= PER_WORD) && end > PER_WORD) {
                    store_masked(at / PER_WORD + 1u, funnel(piece[k], 0u, PER_WORD - skipped), first_units(end - PER_WORD));
                }
            #else
                #if UNIT < 4
                    atomicStore(&result[at / PER_WORD], piece[k]);
                #else
                    result[at] = piece;
                #end
            #end
        }
    #end
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let group = job.first_group + id.x;
    let band = group / job.across;
    let corner = vec2(group % job.across * WIDTH, band % job.down * HEIGHT) * PER_WORD;
    let start = outer_start(band / job.down, 1u);

    var pieces: array<Piece, TURNS>;
    #unroll turn TURNS
        pieces[turn] = load(start.x, corner.x + (lane / HEIGHT + turn * (LANES / HEIGHT)) * PER_WORD, corner.y + lane % HEIGHT * PER_WORD);
    #end
    #unroll turn TURNS
        tile[slot(lane / HEIGHT + turn * (LANES / HEIGHT), lane % HEIGHT)] = pieces[turn];
    #end
    workgroupBarrier();
    let left = vec2(count_of(0u), count_of(1u)) - corner;
    #unroll turn TURNS
        store(start.y + corner.y * steps_of(1u).y + corner.x, left, lane % WIDTH, lane / WIDTH + turn * (LANES / WIDTH));
    #end
}
