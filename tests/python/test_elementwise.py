"""Operators and elementwise functions, against NumPy."""

import itertools
import operator

import numpy as np
import pytest

import widegrid as wg

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

DTYPES = ["?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]
NAMES = sorted(set(wg._core.elementwise_functions()) - {"clip", "where"})
ROUNDED = {"cbrt", "hypot", "power", "logaddexp", "deg2rad", "rad2deg"}
SERIES = ("exp", "log1", "log2", "sin", "cos", "tan", "arc")


def edges(dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind != "f":
        info = np.iinfo(dtype)
        cells = np.array([0, 1, 2, 3, 7, 8, 31, 32, 64, -1, -2, -7, info.min], "i8").astype(dtype)
        return [*cells.tolist(), info.max]
    info = np.finfo(dtype)
    sizes = [0, 0.1, 0.5, 1, 1.5, 2, 2.5, 3, 10, np.pi / 2, 88.5, 709.5, info.max / 8, info.tiny * 64, np.inf]
    return [*sizes, *(-size for size in sizes), np.nan]


def draw(dtype, count, seed):
    """Numbers of every size."""
    random, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind != "f":
        bits = random.integers(-(2**63), 2**63, count) >> random.integers(0, 64, count)
        return (bits % 2 if dtype.kind == "b" else bits).astype(dtype)
    reach = random.choice([1, 6, np.finfo(dtype).maxexp - 16 if dtype.itemsize > 2 else 12], count)
    return (random.normal(size=count) * 2 ** (random.uniform(-1, 1, count) * reach)).astype(dtype)


def samples(*dtypes):
    """Every combination of edge cases, and then random ones."""
    grids = np.meshgrid(*(np.array(edges(dtype), dtype) for dtype in dtypes))
    return [np.append(grid, draw(grid.dtype, 1500, seed)) for seed, grid in enumerate(grids)]


def same(found, expected, ulps=0, given=()):
    """A device may take subnormal results for zero."""
    assert isinstance(found, wg.Array)
    found, expected = found.numpy(), np.asarray(expected)
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    right = found == expected
    if expected.dtype.kind == "f":
        info = np.finfo(expected.dtype)
        allowed = ulps * info.eps * np.abs(expected.astype("f8")) + info.tiny
        right |= np.isfinite(expected) & (np.abs(found.astype("f8") - expected) <= allowed)
        right |= np.isnan(found) & np.isnan(expected)
    assert right.all(), (found.dtype, [each[~right][:6] for each in (*given, found, expected)])


def check(name, *given):
    ufunc = getattr(np, name)
    arrays = [wg.asarray(each) if isinstance(each, np.ndarray) else each for each in given]
    try:
        expected = ufunc(*given)
    except (TypeError, OverflowError, ValueError) as error:
        with pytest.raises(type(error)):
            getattr(wg, name)(*arrays)
        return
    ulps = 4 if name in ROUNDED or name == "log" or name.startswith(SERIES) else 0
    if name == "power" and expected.dtype.kind == "f":
        ulps = 4 + np.nan_to_num(np.abs(np.log(np.abs(expected.astype("f8")))), posinf=0) / 16
    if name in ("divide", "floor_divide", "reciprocal", "sqrt") and expected.dtype == np.float32:
        # A GPU's own rounding stands at the ends of the range.
        sizes = np.abs(np.array(np.broadcast_arrays(*given, expected), "f8"))
        ulps = 3 * ((sizes < 1e-22) | (sizes > 1e37)).any(0)
    if name == "logaddexp":
        ulps = 4 / np.clip(np.abs(np.nan_to_num(expected.astype("f8"))), 1e-9, 1)
    same(getattr(wg, name)(*arrays), expected, ulps, [each for each in given if np.ndim(each)])


@pytest.mark.parametrize("name", NAMES)
def test_values(name):
    ufunc = getattr(np, name)
    floats_only = not any(types.startswith("i") for types in ufunc.types)
    for dtype in ["f4", "f8", "u1"] if floats_only else ["?", "i1", "u2", "i4", "u8", "i8", "f2", "f4", "f8"]:
        given = samples(*[dtype] * ufunc.nin)
        if name == "power" and dtype[0] == "i":
            given[1] = np.maximum(given[1], 0)
        if name == "reciprocal" and dtype[0] != "f":
            given[0] = given[0][given[0] != 0]
        check(name, *given)


@pytest.mark.parametrize("source", DTYPES)
def test_astype(source):
    (given,) = samples(source)
    for target in DTYPES:
        cells = given
        if given.dtype.kind == "f" and np.dtype(target).kind in "iu":
            info = np.iinfo(target)
            cells = given[(given.astype("f8") > info.min - 1.0) & (given.astype("f8") < info.max)]
        found = wg.asarray(cells).astype(target)
        assert found.dtype == target
        np.testing.assert_array_equal(found.numpy(), cells.astype(target))


def test_every_pair_of_types_is_promoted_as_in_numpy():
    for name, first, second in itertools.product(["add", "divide", "left_shift", "arctan2"], DTYPES, DTYPES):
        check(name, np.empty(0, first), np.empty(0, second))
    for name, dtype, number in itertools.product(
        ["subtract", "divide", "remainder", "hypot", "less", "logical_or"],
        DTYPES,
        [True, 3, -3, 300, 2**63, 2**70, 2.5, np.float64(2), np.int8(2), np.float16(2)],
    ):
        # Here widegrid gives the answer, where NumPy overflows.
        lenient = name in ("hypot", "logical_or") or (name, dtype) == ("less", "?")
        if not (lenient and number in (2**63, 2**70)):
            check(name, np.empty(0, dtype), number)


@pytest.mark.parametrize("pair", ["i1 u1", "u4 i4", "i8 u8", "u8 i2", "i8 f4", "f2 i2", "? f2", "f4 f8"])
def test_mixed_types(pair):
    for name in ["add", "less", "equal", "greater_equal"]:
        check(name, *samples(*pair.split()))


@pytest.mark.parametrize("dtype", ["u1", "i4", "u8", "i8", "f2", "f4"])
def test_python_numbers(dtype):
    (given,) = samples(dtype)
    for number in [0, 3, -1, 256, 2**31, 2**63, -(2**63), 2**64, -(2**70), 0.1, 1e300, np.nan, -np.inf]:
        check("less", given, number)
        check("equal", number, given)
        check("subtract", number, given)


def test_operators():
    a, b = draw("i2", 200, 1).reshape(10, 20), np.arange(20, dtype="u1") % 9
    for name in ["add", "sub", "mul", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "rshift"]:
        plain, in_place = getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")
        same(plain(wg.asarray(a), b), plain(a, b))
        same(plain(3, wg.asarray(b)), plain(3, b))
        target = wg.asarray(a)
        assert in_place(target, b) is target
        same(target, plain(a, b))


def test_other_operators():
    a = np.array([-3.5, 0, 2, np.nan, np.inf], "f4")
    x = wg.asarray(a)
    for function in [
        operator.lt,
        operator.le,
        operator.eq,
        operator.ne,
        operator.gt,
        operator.ge,
        operator.truediv,
    ]:
        same(function(x, 2), function(a, 2))
        same(function(a[::-1], x), function(a[::-1], a))
    for function in [operator.neg, operator.pos, abs, lambda v: ~(v > 0), lambda v: v - v, lambda v: v / v]:
        same(function(x), function(a))
    for found, expected in zip(
        [*divmod(x, 2), *divmod(7, x), *np.divmod(x, 3)],
        [*divmod(a, 2), *divmod(7, a), *divmod(a, 3)],
        strict=True,
    ):
        same(found, expected)
    assert x != "text"


def test_exact_results_stay_exact():
    for dtype in ["f4", "f8"]:
        base, exponent = np.arange(-10, 11, dtype=dtype)[:, None], np.arange(8, dtype=dtype)
        same(wg.power(base, exponent), base**exponent)
        same(wg.log10(10**exponent), exponent)
        same(wg.log2(2**base), base)
        same(wg.exp2(base), 2**base)
        same(wg.cbrt(base**3), base)


def test_comparisons_and_casts_keep_subnormals():
    tiny = np.array([-1e-45, 0, 1e-45, 1e-40], "f4")
    same(wg.asarray(tiny) > 0, tiny > 0)
    assert wg.asarray(tiny).astype("f8").astype("f4").numpy().tobytes() == tiny.tobytes()


def test_zeros_keep_their_signs():
    zeros = np.array([0.0, -0.0])
    for name in [
        "negative",
        "sqrt",
        "sin",
        "tan",
        "arctan",
        "sinh",
        "tanh",
        "expm1",
        "log1p",
        "cbrt",
        "ceil",
    ]:
        assert getattr(wg, name)(zeros).numpy().tobytes() == getattr(np, name)(zeros).tobytes(), name


@pytest.mark.parametrize(
    "shapes",
    [
        [(301, 1), (307,)],
        [(), (70001,)],
        [(), ()],
        [(5, 1, 67), (31, 1)],
        [(3, 1, 5, 1), (7, 1, 11)],
        [(2, 1, 3, 1, 5), (4, 1, 6, 1)],
        [(2, 2, 3, 2, 5), (1,)],
        [(0, 4), (1, 4)],
    ],
)
def test_broadcasting(device, shapes):
    a, b = (draw("i4", int(np.prod(shape)), i).reshape(shape) for i, shape in enumerate(shapes))
    result = wg.asarray(a) - wg.asarray(b)
    same(result, a - b)
    result ^= b
    same(result, (a - b) ^ b)


def test_where_clip_and_round():
    a, n = draw("f4", 500, 1), draw("i1", 500, 2)
    a[:3] = np.nan, np.inf, -0.0
    x, m = wg.asarray(a), wg.asarray(n)
    same(wg.where(x, m, 0.5), np.where(a, n, 0.5))
    same(wg.where(x > 0, 1, 0), np.where(a > 0, 1, 0))
    same(wg.where(n[:3, None], x, m), np.where(n[:3, None], a, n))
    for bounds in [
        (-1, 1),
        (None, 0.5),
        (2, None),
        (None, None),
        (3, 1),
        (-1000, 2**70),
        (n, 5),
        (np.nan, 1),
    ]:
        same(wg.clip(x, *bounds), np.clip(a, *bounds))
        same(m.clip(*bounds), n.clip(*bounds))
    for decimals in [0, 2, -1]:
        same(wg.round(x, decimals), a.round(decimals))
        same(m.round(decimals), n.round(decimals))


def test_out():
    a = np.arange(6, dtype="i2").reshape(2, 3) * 100
    x, wide, host = wg.asarray(a), wg.zeros((4, 2, 3), "f8"), np.ones((2, 3), "f4")
    assert wg.multiply(x, x, out=wide) is wide
    same(wide, np.multiply(a, a, out=np.zeros((4, 2, 3))))
    assert np.sqrt(x, out=wide) is wide
    same(wide, np.sqrt(a, out=np.zeros((4, 2, 3))))
    host += x
    np.testing.assert_array_equal(host, a + 1)
    x[:, 1:] += 5
    a[:, 1:] += 5
    x += x[::-1]
    same(x, a + a[::-1])


def test_mistakes_change_nothing():
    x = wg.asarray(np.arange(4, dtype="u1"))
    for error, text, call in [
        (ValueError, "4 and 3 cannot be broadcast", lambda: x + np.ones(3)),
        (ValueError, "its target has 4", lambda: wg.add(x, np.ones((2, 4), "u1"), out=x)),
        (ValueError, "negative integer powers", lambda: x ** np.array([1, 1, -1, 1], "i1")),
        (ValueError, "read-only", lambda: wg.negative(x, out=wg.broadcast_to(x, x.shape))),
        (ValueError, "different devices", lambda: x + wg.zeros(4, device=wg.Device())),
        (ValueError, "mask", lambda: x + np.ma.masked_less(np.arange(4), 1)),
        (TypeError, "same_kind", lambda: operator.iadd(x, 0.5)),
        (TypeError, "does not take where", lambda: np.add(x, 1, out=x, where=False)),
        (TypeError, "dtype", lambda: wg.add(x, 1, dtype="f4")),
        (TypeError, "no add.outer", lambda: np.add.outer(x, x)),
        (TypeError, "no gcd", lambda: np.gcd(x, x)),
        (TypeError, "complex", lambda: x * 1j),
        (TypeError, "rule 'safe'", lambda: x.astype("i1", casting="safe")),
        (OverflowError, "300", lambda: operator.iadd(x, 300)),
    ]:
        with pytest.raises(error, match=text):
            call()
    assert x.tolist() == [0, 1, 2, 3]


def test_a_device_without_64_bit_arithmetic():
    device = wg.Device(limits="default")
    a, n = draw("f8", 500, 1), draw("i8", 500, 2)
    x, m = wg.asarray(a, device=device), wg.asarray(n, device=device)
    same(wg.where(x < m, wg.maximum(x, 0), m), np.where(a < n, np.maximum(a, 0), n))
    same(wg.sin(m.astype("f4")), np.sin(n.astype("f4")), 4)
    with pytest.raises(ValueError, match=r"astype\(np.float32\)"):
        wg.exp(x)
    with pytest.raises(ValueError, match=r"astype\(np.int32\)"):
        m + 1
