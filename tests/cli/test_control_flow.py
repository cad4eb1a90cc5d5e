"""Random control flow, compiled by widegrid and run by Python.

Each generator returns a piece of a kernel, and a function that does the same to a cell's state.
"""

import contextlib
import operator
import random

import numpy as np
import pytest

HELPERS = """
fn bump(p: ptr<function, i32>, x: i32) -> i32 { *p += x; return *p & 7; }
fn count(h: accum<i32>, x: i32) -> i32 { h.add(x & 3, 1); return 2; }
"""
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "^": operator.xor}
COMPARISONS = {"<": operator.lt, "==": operator.eq, "!=": operator.ne}
LOOPS = [
    "for (; {i} < {end}; {i}++) {body}",
    "loop {{ if {i} >= {end} {{ break; }} {body} continuing {{ {i}++; }} }}",
]


class Break(Exception):
    pass


class Continue(Exception):
    pass


class Return(Exception):
    pass


def wrapped(x):
    return (x + 2**31) % 2**32 - 2**31


def count(state, x):
    state["h"][x & 3] += 1
    return 2


def expression(rng, names, depth=2):
    if depth == 0 or rng.random() < 0.3:
        name = rng.choice([*names, "a", "0i", "1i", "3i"])
        return name, lambda state: state[name] if name in state else int(name[0])
    (x, left), (y, right) = (expression(rng, names, depth - 1) for _ in range(2))
    kind = rng.choice([*ARITHMETIC, "bump", "count", "table"])

    def bump(state):
        amount = left(state)
        state["p"] = wrapped(state["p"] + amount)
        return state["p"] & 7

    return {
        "bump": (f"bump(&p, {x})", bump),
        "count": (f"count(h, {x})", lambda state: count(state, left(state))),
        "table": (f"t[{x}]", lambda state: state["t"][left(state) % len(state["t"])]),
    }.get(kind, (f"({x} {kind} {y})", lambda state: wrapped(ARITHMETIC[kind](left(state), right(state)))))


def condition(rng, names, depth=1):
    if depth > 0 and rng.random() < 0.4:
        (x, left), (y, right) = (condition(rng, names, 0) for _ in range(2))
        if rng.random() < 0.5:
            return f"({x} && {y})", lambda state: left(state) and right(state)
        return f"({x} || {y})", lambda state: left(state) or right(state)
    (x, left), (y, right) = expression(rng, names, 1), expression(rng, names, 0)
    sign = rng.choice(list(COMPARISONS))
    return f"({x} {sign} {y})", lambda state: COMPARISONS[sign](left(state), right(state))


def assignment(rng, names):
    name = rng.choice("pqb")
    text, value = expression(rng, names)
    return f"{name} = {text};", lambda state: state.update({name: value(state)})


def jump(rng, names, jumps):
    kind = rng.choice(jumps)
    text, test = condition(rng, names)

    def run(state):
        if test(state):
            raise kind

    return f"if {text} {{ {kind.__name__.lower()}; }}", run


def branch(rng, names, jumps, depth):
    arms = [(condition(rng, names), block(rng, names, jumps, depth)) for _ in range(rng.randint(1, 3))]

    def run(state):
        for (_, test), (_, body) in arms:
            if test(state):
                body(state)
                return

    return " else ".join(f"if {test[0]} {body[0]}" for test, body in arms), run


def switch(rng, names, jumps, depth):
    text, value = expression(rng, names, 1)
    (x, small), (y, other) = (block(rng, names, [*jumps, Break], depth) for _ in range(2))

    def run(state):
        with contextlib.suppress(Break):
            (small if value(state) in (0, 1) else other)(state)

    return f"switch {text} {{ case 0, 1: {x} default: {y} }}", run


def loop(rng, names, depth):
    i = f"i{depth}"
    end, turns = rng.choice(
        [
            ("3", lambda _: 3),
            ("(a & 3)", lambda state: state["a"] & 3),
            ("count(h, 0)", lambda state: count(state, 0)),
            ("140", lambda _: 140) if depth == 0 else ("1", lambda _: 1),
        ]
    )
    text, body = block(rng, [*names, i], [Break, Continue, Break, Continue, Return], depth)

    def run(state):
        state[i] = 0
        with contextlib.suppress(Break):
            while state[i] < turns(state):
                with contextlib.suppress(Continue):
                    body(state)
                state[i] += 1
        state["q"] = wrapped(state["q"] + state[i])

    return f"{{ var {i} = 0; {rng.choice(LOOPS).format(i=i, end=end, body=text)} q += {i}; }}", run


def statement(rng, names, jumps, depth):
    draw = rng.random()
    if depth == 0 or draw < 0.3:
        return jump(rng, names, jumps) if jumps and rng.random() < 0.3 else assignment(rng, names)
    if draw < 0.65:
        return rng.choice([branch, switch])(rng, names, jumps, depth - 1)
    return loop(rng, names, depth - 1)


def block(rng, names, jumps, depth):
    parts = [statement(rng, names, jumps, depth) for _ in range(rng.randint(2, 3))]

    def run(state):
        for _, part in parts:
            part(state)

    return "{\n" + "\n".join(text for text, _ in parts) + "\n}", run


@pytest.mark.parametrize("seed", range(8))
def test_random_control_flow(widegrid, seed):
    text, run = block(random.Random(seed), ["p", "q", "b"], [], 3)
    source = f"""{HELPERS}
        @kernel fn k(a: in<i32>, @boundary(wrap) t: table<i32>, h: accum<i32>, b: out<i32>) {{
            var p = 1; var q = 2; {text} b = b * 31 + p * 7 + q;
        }}"""
    cells = np.arange(-3, 10, dtype=np.int32)
    np.save("a.npy", cells)
    expected, counts = [], [0] * 4
    for cell in cells.tolist():
        state = {"a": cell, "t": cells.tolist(), "h": counts, "p": 1, "q": 2, "b": 0}
        with contextlib.suppress(Return):
            run(state)
            state["b"] = wrapped(state["b"] * 31 + state["p"] * 7 + state["q"])
        expected.append(state["b"])
    widegrid(
        "run", widegrid.kernel(source), "a=a.npy", "t=a.npy", "--shape=h=4", "-o", "b=b.npy", "-o", "h=h.npy"
    )
    assert (np.load("b.npy").tolist(), np.load("h.npy").tolist()) == (expected, counts), source
