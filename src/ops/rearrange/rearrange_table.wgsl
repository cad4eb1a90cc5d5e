// PAGES pages of an array that is reached by row-major position. Their bindings come last.

struct Table {
    row: u32,     // The units of a row, and the PADDED ones after it.
    padding: u32,
    // The position of each page's first unit, in two words; its units; and where in the binding they start.
    @align(16) pages: array<vec4<u32>, PAGES>,
}

struct Spot {
    page: u32, // PAGES if none holds it.
    at: u32,
}

// The unit `within` of the piece at `position`, where pieces have `piece` units.
fn spot_of(position: vec2<u32>, piece: vec2<u32>, within: vec2<u32>) -> Spot {
    #if PIECES
        let wanted = wg_add64(wg_multiply64(position, piece.x) + vec2(0u, position.x * piece.y), within);
    #else
        let wanted = wg_add64(position, within);
    #end
    var spot = Spot(PAGES, 0u);
    var ahead = 0u;
    #unroll k PAGES
        let page = job.table.pages[k];
        if ((wanted.y - u32(wanted.x < page.x) == page.y) & (wanted.x - page.x < page.z)) {
            spot = Spot(k, page.w);
            ahead = wanted.x - page.x;
        }
    #end
    #if PADDED
        ahead += ahead / job.table.row * job.table.padding;
    #end
    spot.at += ahead;
    return spot;
}
