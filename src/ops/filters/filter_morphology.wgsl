// One step of erosion or dilation, in place. Without a mask, `mask` is any array.
@kernel
fn filter$(from$: in<bool>, to$: out<bool>, mask$: in<Mask$>, changed$: accum<u32>) {
    to$ = select(bool(fold$(from$)), from$, MASKED$ && mask$ == Mask$());
    if (WATCHED$ && to$ != from$) {
        changed$.max(1u);
    }
}
