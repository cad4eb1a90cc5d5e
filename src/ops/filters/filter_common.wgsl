// What the filters' kernels share. Each stage of a filter gets a copy, with its number for every dollar sign,
// after the constants and types that chain.cpp declares.
//
// (i, j, k) is a cell of the window, where k runs along its last axis that is longer than one.

fn seen$(cell: From$) -> Acc$ {
    if (BINARY$) {
        return Acc$(!(cell == From$()));
    }
    return Acc$(cell);
}

// Each offset compiles a copy of this, so long loops read their neighbours themselves.
fn at$(a: in<From$>, i: i32, j: i32, k: i32) -> Acc$ {
    return seen$(a[$OFFSET]);
}

fn covers$(i: i32, j: i32, k: i32) -> bool {
    if (FULL$) {
        return true;
    }
    let row = (i * SIZE$.y + j) * ((SIZE$.z + 31) / 32);
    return (FOOTPRINT$[row + k / 32] & (1u << u32(k % 32))) != 0u;
}

fn join$(a: Acc$, b: Acc$) -> Acc$ {
    if (SUMS$) {
        return a + b;
    }
    if (LEAST$) {
        return min(a, b);
    }
    return max(a, b);
}

// The sum, minimum or maximum of the window. Rows come first, since neighbouring cells share them.
fn fold$(a: in<From$>) -> Acc$ {
    if (COUNT$ == 0) {
        return Acc$(LEAST$);
    }
    var total = Acc$();
    if (!SUMS$) {
        total = at$(a, SEED$.x, SEED$.y, SEED$.z);
    }
    for (var i = 0; i < SIZE$.x; i++) {
        for (var j = 0; j < SIZE$.y; j++) {
            var row = total;
            if (FULL$) {
                const k = 0;
                row = seen$(a[$OFFSET]);
            }
            for (var k = i32(FULL$); k < SIZE$.z; k++) {
                if (covers$(i, j, k)) {
                    row = join$(row, seen$(a[$OFFSET]));
                }
            }
            total = select(row, join$(total, row), FULL$);
        }
    }
    return total;
}

// C's cast, as SciPy has it: toward zero, and wrapping.
fn stored$(value: Acc$) -> To$ {
    if (!TRUNCATES$) {
        return To$(value);
    }
    var x = value;
    if (SLACK$ > 0) {
        // A result that rounding has left just short of a whole number counts as that number.
        x += clamp(x * SLACK$, -0.25, 0.25);
    }
    if (TO_BITS$ == 1) {
        return (Whole$(x) & 0xff) != 0;
    }
    if (TO_SIGNED$) {
        return To$((Whole$(x) << (WHOLE_BITS$ - TO_BITS$)) >> (WHOLE_BITS$ - TO_BITS$));
    }
    if (TO_BITS$ < WHOLE_BITS$) {
        return To$(Whole$(x) & ((1 << TO_BITS$) - 1));
    }
    return select(To$(Whole$(x)), To$(x), x >= 0);
}

fn folded$(total: Acc$) -> To$ {
    if (DIVISOR$ > 1) {
        return stored$(total / DIVISOR$);
    }
    return stored$(total);
}
