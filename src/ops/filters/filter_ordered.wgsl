// A weighted sum that rounds as SciPy's does: the same terms in the same order. Its last bit can decide a whole
// number, and the next axis carries that on.

// The maximum changes no finite product, but keeps drivers from fusing it with the addition.
fn term$(weight: Acc$, value: Acc$) -> Acc$ {
    return select(max(weight * value, -1.7976931348623157e308), Acc$(), SKIPS_ZEROS$ && weight == 0);
}

@kernel
fn filter$(from$: in<From$>, to$: out<To$>, weights$: $WEIGHTS) {
    // A line starts with the cell after those that it loops over: its last, or the middle one between pairs.
    const end = select(SIZE$.z - i32(LINE$), SIZE$.z / 2, SYMMETRY$ != 0);
    var total = Acc$();
    if (LINE$) {
        const last = min(end, SIZE$.z - 1);
        total = term$(weights$[last / 4][last % 4], at$(from$, 0, 0, last));
    }
    // A long row stays a loop, and each turn should do enough to pay for that.
    const turn = 8;
    const whole = end / turn * turn;
    for (var i = 0; i < SIZE$.x; i++) {
        for (var j = 0; j < SIZE$.y; j++) {
            let row = (i * SIZE$.y + j) * ((SIZE$.z + 3) / 4);
            for (var start = 0; start < whole; start += turn) {
                for (var one = 0; one < turn; one++) {
                    let k = start + one;
                    var value = Pair$(from$[$OFFSET]);
                    if (SYMMETRY$ != 0) {
                        let k = SIZE$.z - 1 - start - one;
                        value += SYMMETRY$ * Pair$(from$[$OFFSET]);
                    }
                    total += term$(weights$[row + start / 4 + one / 4][one % 4], Acc$(value));
                }
            }
            for (var one = whole; one < end; one++) {
                let k = one;
                var value = Pair$(from$[$OFFSET]);
                if (SYMMETRY$ != 0) {
                    let k = SIZE$.z - 1 - one;
                    value += SYMMETRY$ * Pair$(from$[$OFFSET]);
                }
                total += term$(weights$[row + one / 4][one % 4], Acc$(value));
            }
        }
    }
    to$ = stored$(total);
}
