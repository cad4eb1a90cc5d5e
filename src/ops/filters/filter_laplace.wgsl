// The window is 3 long on each filtered axis. SciPy casts each axis's term before it adds them.
@kernel
fn filter$(from$: in<From$>, to$: out<To$>) {
    const centre = SIZE$ / 2;
    let own = Acc$(from$);
    var total = Acc$();
    for (var axis = 0; axis < 3; axis++) {
        if (SIZE$[axis] == 1) {
            continue;
        }
        let step = vec3i(vec3(axis) == vec3(0, 1, 2));
        let low = centre - step;
        let high = centre + step;
        let before = at$(from$, low.x, low.y, low.z);
        let after = at$(from$, high.x, high.y, high.z);
        var term = (before - own) + (after - own);
        if (TRUNCATES$) {
            // Less accurate, but it rounds as SciPy does.
            term = (before + after) - 2 * own;
            term = trunc(select(term, abs(term), TO_BITS$ == 1));
        }
        total += term;
    }
    to$ = stored$(total);
}
