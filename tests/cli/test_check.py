"""`widegrid check` on plain WGSL compute shaders, and the mistakes that only a call can show."""

import numpy as np
import pytest


def shader(body="", declarations=""):
    """The declarations are on line 1, and the body starts on line 3."""
    entry = "@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u)"
    return f"{declarations}\n{entry} {{\n{body}\n}}\n"


def image(kind):
    return f"@group(0) @binding(0) var image: texture_storage_2d<{kind}>;"


def only_error(widegrid, source, *options):
    answer = widegrid.json("check", widegrid.kernel(source), *options, status=2)
    assert not answer["ok"]
    (error,) = answer["diagnostics"]
    return error["line"], error["column"], error["message"]


def test_a_valid_shader_passes(widegrid):
    declarations = """
        struct Grid { count: atomic<u32>, @align(16) cells: array<vec4f> }
        @group(0) @binding(1) var<storage, read_write> grid: Grid;
        var<workgroup> tile: array<f32, 64>;
        @id(0) override gain = 2.0;
        alias table = vec4u;  // température
        fn bytes(v: vec4f) -> table { return table(v * gain); }
    """
    body = """
        tile[id.x % 64] = f32(atomicAdd(&grid.count, 1));
        workgroupBarrier();
        textureStore(image, id.xy, bytes(grid.cells[id.x]) + vec4(1));
        textureStore(image, id.xy, vec4(1, 2, 3, 4));
    """
    name = widegrid.kernel("\ufeff" + shader(body, image("rgba8uint, write") + declarations))
    assert widegrid("check", name).stdout == "kernel.wgsl: ok\n"
    assert widegrid.json("check", name, "--limits", "default") == {"ok": True, "diagnostics": []}
    assert "is a plain shader" in widegrid.refusal("check", name, "--emit")


def test_a_store_of_the_wrong_type(widegrid):
    source = shader(
        "let c = vec4(10, 5, 100, 200);\ntextureStore(image, id.xy, c);", image("rgba8uint, write")
    )
    assert widegrid.refusal("check", widegrid.kernel(source)).endswith(
        """\
kernel.wgsl:4:28: error: 'image' is rgba8uint, which is written as vec4<u32>, not vec4<i32>
    textureStore(image, id.xy, c);
                               ^
help: convert with vec4u(...)
kernel.wgsl:3:1: note: 'c' is vec4<i32> from here
    let c = vec4(10, 5, 100, 200);
    ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~
"""
    )


def test_a_feature_is_an_error_only_where_it_is_missing(widegrid):
    source = shader(declarations=image("rgba8unorm, read_write"))
    needs = "rgba8unorm with read_write access needs the feature texture-formats-tier2"
    assert only_error(widegrid, source, "--limits", "default") == (1, 34, f"{needs}, which this device lacks")
    (warning,) = widegrid.json("check", "kernel.wgsl")["diagnostics"]
    assert (warning["severity"], warning["message"]) == ("warning", f"{needs}, which not every device has")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (shader("\t/* é */ let x = 1 + oops;"), (3, 22, "no definition in scope for identifier: `oops`")),
        (shader("let x = 1 let"), (3, 11, 'expected `;`, found "let"')),
        (
            shader("  let y = id * f32(id.x);"),
            (3, 11, "Operation Multiply can't work with (of type vec3<u32>) and (of type f32)"),
        ),
        (
            shader(declarations="fn f() -> f32 { let a = 1u;\nreturn a + a; }"),
            (2, 8, "The `return` expression does not match the declared return type"),
        ),
        (
            "[[stage(compute), workgroup_size(1)]] fn main() {}",
            (1, 1, "attributes in [[...]] are an old WGSL syntax, now written with '@'"),
        ),
    ],
)
def test_other_mistakes_have_the_users_line_and_column(widegrid, source, expected):
    assert only_error(widegrid, source) == expected


def test_depth_cannot_crash_the_compiler(widegrid):
    widegrid("check", widegrid.kernel(shader("let x = id.x" + " + id.x" * 630 + ";")))
    endless = shader("let x = id.x" + " + id.x" * 100_000 + ";")
    assert only_error(widegrid, endless)[2] == "an expression is at most 640 operators deep"


def test_shapes_that_differ_and_a_misspelt_argument(widegrid):
    name = widegrid.kernel("@kernel fn k(a: in<f32>, u: inout<f32>, alpha: f32 = 1) { u += alpha * a; }")
    np.save("a.npy", np.zeros((2, 3), np.float32))
    np.save("u.npy", np.zeros((3, 2), np.float32))
    assert widegrid.refusal("run", name, "a=a.npy", "u=u.npy", "-o", "b.npy").splitlines()[-1] == (
        "widegrid: error: in, out and inout arrays must share one shape, "
        "but a=a.npy is 2x3 and u=u.npy is 3x2"
    )
    assert widegrid.refusal("check", name, "aplha=2").splitlines()[-1] == (
        "widegrid: error: the kernel has no parameter 'aplha'; it has a, u, alpha; did you mean 'alpha'?"
    )


def test_warnings_come_with_check_and_with_run(widegrid):
    name = widegrid.kernel("@kernel fn k(b: out<f32>) {\n    b = 1 / 2;\n}\n")
    line = "kernel.wgsl:2:9: warning: 1 / 2 is 0, since both are integers; for the fraction, write 1.0 / 2.0"
    assert line in widegrid("check", name).stderr
    assert line in widegrid("run", name, "--shape", "3", "-o", "b.npy", "--quiet").stderr
    answer = widegrid.json("check", name)
    assert answer["ok"]
    assert [(each["severity"], each["line"]) for each in answer["diagnostics"]] == [("warning", 2)]
