@kernel
fn filter$(from$: in<From$>, to$: out<To$>) {
    to$ = folded$(fold$(from$));
}
