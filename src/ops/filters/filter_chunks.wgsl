// A long line, from the folds of its chunks of CHUNK$ cells. The chunks before the cell are in `behind`, and the
// rest in `ahead`, each at some distance from its own first cell. Single cells are left at both ends.
@kernel
fn filter$(from$: in<From$>, behind$: in<Chunk$>, ahead$: in<Chunk$>, to$: out<To$>) {
    const i = 0;
    const j = 0;
    const start = CENTRE$ % CHUNK$;
    const end = SIZE$.z - (SIZE$.z - CENTRE$) % CHUNK$;
    var total = Acc$();
    if (!SUMS$) {
        total = at$(from$, i, j, CENTRE$);
    }
    for (var k = 0; k < start; k++) {
        total = join$(total, seen$(from$[$OFFSET]));
    }
    for (var k = start + BEHIND$; k < CENTRE$ + BEHIND$; k += CHUNK$) {
        total = join$(total, Acc$(behind$[$OFFSET]));
    }
    for (var k = CENTRE$ + AHEAD$; k < end + AHEAD$; k += CHUNK$) {
        total = join$(total, Acc$(ahead$[$OFFSET]));
    }
    for (var k = end; k < SIZE$.z; k++) {
        total = join$(total, seen$(from$[$OFFSET]));
    }
    to$ = folded$(total);
}
