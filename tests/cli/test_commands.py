"""Help, the common options, and every subcommand but `run`."""

import re
import subprocess
from pathlib import Path

import pytest

COMMANDS = ["run", "check", "plan", "devices", "bench"]
BINDING = "maxStorageBufferBindingSize"


def test_version_and_help(widegrid):
    assert re.fullmatch(r"widegrid \d+\.\d+\.\d+\n", widegrid("--version").stdout)
    overview = widegrid("--help").stdout
    assert all(f"\n  {command} " in overview for command in COMMANDS)


def test_every_command_lists_the_common_options_and_an_example(widegrid):
    commands = re.findall(r"^  ([a-z-]+)  ", widegrid("--help").stdout, re.MULTILINE)
    assert {*COMMANDS, "histogram"} <= set(commands)
    simulations = re.findall(r"^  ([a-z-]+)  ", widegrid("sim", "--help").stdout, re.MULTILINE)
    assert len(simulations) == 5
    for command in [*(name for name in commands if name != "sim"), *(f"sim {name}" for name in simulations)]:
        text = widegrid(*command.split(), "--help").stdout
        for option in ["--limits ", "--limit ", "--storage", "--memory", "--adapter", "--json", "--quiet"]:
            assert option in text
        for option in ["--host-memory", "--scratch"]:
            assert option in text
        assert f"\n  widegrid {command}" in text


def test_bench_samples_an_algorithm_under_both_limits(widegrid):
    cases = widegrid.json("bench", "histogram-native", "histogram-default", "--small", "--repeats", 1)[
        "cases"
    ]
    assert [case["name"] for case in cases] == ["histogram", "histogram-default"]
    for case in cases:
        counts = dict(zip(case["probes"], case["result"]["samples"], strict=True))
        assert (len(counts), sum(counts.values())) == (256, case["shape"][0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "a command is required"),
        ("rnu", "unknown command 'rnu'; did you mean 'run'?"),
        ("gaussian a.npy", "unknown command 'gaussian'; see 'widegrid filter --help'"),
        ("--json devices", "options come after the command's name"),
        ("devices extra", "unknown argument 'extra'"),
        ("plan --shpe 3", "unknown option '--shpe'; did you mean '--shape'?"),
        ("plan", "--shape is required"),
        ("plan --shape 3by4", "'3by4' is not a shape"),
        ("plan --shape 4294967296x4294967296", "at most 2^62"),
        ("plan --shape 3 --type f33", "'f33' is not a type"),
        ("devices --limits defualt", "did you mean 'default'?"),
        ("devices --limit 4096", "--limit takes NAME=VALUE"),
        ("devices --limit maxBufferSise=4096", "did you mean 'maxBufferSize'?"),
        ("devices --limit maxBufferSize=big", "'big' is not a size"),
        (f"devices --limit {BINDING}=16", "the minimum is 4096"),
        ("devices --storage disk", "--storage takes auto|buffer"),
        ("devices --memory lots", "--memory: 'lots' is not a size"),
        ("devices --memory 0", "more than 0"),
        ("devices --host-memory lots", "--host-memory: 'lots' is not a size"),
        ("devices --scratch none", "--scratch: none is not a folder"),
        ("plan --shape 4x4 --steps 2", "need a kernel file"),
        ("devices --adapter abacus", "abacus"),
        ("check none.wgsl", "cannot read none.wgsl: No such file"),
        ("check .", "Is a directory"),
        ("bench nothing", "nothing"),
        ("bench --repeats 0", "at least 1"),
    ],
)
def test_mistakes_in_usage(widegrid, arguments, message):
    assert message in widegrid.refusal(*arguments.split())


def test_plan_names_the_limit_that_binds(widegrid):
    arguments = ["plan", "--shape", "40000x40000", "--type", "f32", "--limits", "default"]
    plan = widegrid.json(*arguments, "--memory", "2GiB", "--storage", "buffer")
    assert (plan["limit"], plan["limit_value"], plan["bytes"]) == (BINDING, 2**27, 6_400_000_000)
    assert plan["page_bytes"] <= 2**27
    assert plan["pages"] * plan["page_bytes"] >= plan["device_bytes"] >= plan["bytes"]
    assert plan["fits_memory"] is False
    text = widegrid(*arguments).stdout
    assert "40000x40000 f32, 5.96 GiB" in text
    assert f"{BINDING} = 134217728 (128 MiB)" in text
    assert "maxTextureDimension2D = 8192\n" in widegrid(*arguments, "--storage", "texture").stdout


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_a_failure_of_io():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            ["widegrid", "devices"], stdout=full, stderr=subprocess.PIPE, text=True, check=False
        )
    assert done.returncode == 1
    assert "No space left on device" in done.stderr


def test_plan_of_one_page(widegrid):
    plan = widegrid.json("plan", "--shape", "8x8", "--type", "vec4<u8>")
    assert (plan["pages"], plan["limit"], plan["type"]) == (1, None, "vec4<u8>")


def test_devices_shows_the_limits_in_force(widegrid):
    native = widegrid.json("devices")
    chosen = native["adapters"][native["chosen"]]
    assert f"* {native['chosen']}  {chosen['name']}" in widegrid("devices").stdout

    lowered = widegrid.json(
        "devices", "--adapter", chosen["name"].upper(), "--limits", "compat", "--limit", f"{BINDING}=1MiB"
    )
    assert lowered["chosen"] == native["chosen"]
    assert lowered["limits"][BINDING] == 2**20
    assert lowered["limits"]["maxTextureDimension2D"] == 4096
    assert not any(lowered["features"].values())


def test_check_lists_the_parameters(widegrid):
    assert widegrid("check", widegrid.heat).stdout.endswith(": ok\n  u: inout<f32>\n  alpha: f32 = 0.2\n")
    report = widegrid.json("check", widegrid.hillshade)
    assert report["ok"]
    assert report["parameters"][1] == {"name": "shade", "kind": "out", "type": "f32", "default": None}


def test_check_emits_wgsl(widegrid):
    assert "@compute" in widegrid("check", widegrid.heat, "--emit").stdout


def test_check_takes_constants_but_no_files(widegrid):
    kernel = widegrid.kernel("@kernel fn shift(u: inout<f32>, @const by: i32) { u = u[by]; }")
    assert "'by'" in widegrid.refusal("check", kernel)
    assert "@const by: i32" in widegrid("check", kernel, "by=2").stdout
    assert "check reads no files" in widegrid.refusal("check", kernel, "by=2", "u=plate.npy")


def test_check_points_at_a_mistake(widegrid):
    kernel = widegrid.kernel("@kernel\nfn wrong(a: in<f32>, b: out<f32>) {\n    b = nothing;\n}\n")
    assert "kernel.wgsl:3:9: error: " in widegrid.refusal("check", kernel)
    report = widegrid.json("check", kernel, status=2)
    first = report["diagnostics"][0]
    assert (report["ok"], first["severity"], first["line"], first["column"]) == (False, "error", 3, 9)
