// A rank among few cells, by Batcher's merge exchange. The GPU's compiler drops the comparisons that the one
// result does not depend on.
@kernel
fn filter$(from$: in<From$>, to$: out<To$>) {
    var v: array<Acc$, COUNT$>;
    var n = 0;
    for (var i = 0; i < SIZE$.x; i++) {
        for (var j = 0; j < SIZE$.y; j++) {
            for (var k = 0; k < SIZE$.z; k++) {
                if (covers$(i, j, k)) {
                    v[n] = Acc$(from$[$OFFSET]);
                    n++;
                }
            }
        }
    }
    const top = 1 << u32(firstLeadingBit(COUNT$ - 1));
    for (var p = top; p > 0; p /= 2) {
        var distance = p;
        var side = 0;
        for (var q = top; q >= p; q /= 2) {
            for (var low = 0; low < COUNT$ - distance; low++) {
                if ((low & p) == side) {
                    let least = min(v[low], v[low + distance]);
                    v[low + distance] = max(v[low], v[low + distance]);
                    v[low] = least;
                }
            }
            distance = q - p;
            side = p;
        }
    }
    to$ = To$(v[RANK$]);
}
