// A user's operator, which needs no identity. An Acc is a value's bits, and 1 if it has one.

alias Acc = vec4<u32>;
const IDENTITY = Acc();

struct wg_Operands { wg_a: Out, wg_b: Out }
struct wg_Outcome { value: Out }

fn lift(bits: vec2<u32>, index: vec2<u32>) -> Acc {
    return Acc(Out_encode(In_decode(bits)), 1u, 0u);
}

fn combine(a: Acc, b: Acc) -> Acc {
    if (a.z == 0u || b.z == 0u) {
        return a | b;
    }
    return Acc(Out_encode(wg_apply(wg_Operands(Out_decode(a.xy), Out_decode(b.xy))).value), 1u, 0u);
}

fn finish(acc: Acc, count: vec2<u32>) -> vec2<u32> {
    return acc.xy;
}
