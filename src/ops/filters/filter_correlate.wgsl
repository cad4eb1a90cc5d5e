fn add$(sum: Acc$, weight: Acc$, value: Acc$) -> Acc$ {
    return select(sum + weight * value, sum, SKIPS_ZEROS$ && weight == 0);
}

// The weights are in fours, and each row starts anew. Few are a value, and many a table.
@kernel
fn filter$(from$: in<From$>, to$: out<To$>, weights$: $WEIGHTS) {
    // A long row stays a loop, and each turn should do enough to pay for that.
    const turn = 16;
    const whole = SIZE$.z / turn * turn;
    var total = Acc$();
    for (var i = 0; i < SIZE$.x; i++) {
        for (var j = 0; j < SIZE$.y; j++) {
            let row = (i * SIZE$.y + j) * ((SIZE$.z + 3) / 4);
            for (var start = 0; start < whole; start += turn) {
                var sum = Acc$();
                for (var four = 0; four < turn / 4; four++) {
                    let w = weights$[row + start / 4 + four];
                    for (var one = 0; one < 4; one++) {
                        let k = start + 4 * four + one;
                        sum = add$(sum, w[one], Acc$(from$[$OFFSET]));
                    }
                }
                total += sum;
            }
            for (var start = whole; start < SIZE$.z; start += 4) {
                let w = weights$[row + start / 4];
                for (var k = start; k < min(start + 4, SIZE$.z); k++) {
                    total = add$(total, w[k - start], Acc$(from$[$OFFSET]));
                }
            }
        }
    }
    to$ = stored$(total);
}
