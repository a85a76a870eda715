"""Traced numbers have NumPy's meaning. Each test compiles many results at once."""

import operator

import numpy as np
import pytest
import tweeze as tw
from checks import assert_as_unfused, assert_same

INTEGERS = ["int8", "uint8", "int32", "uint32", "int64", "uint64"]
FLOATS = ["float16", "float32", "float64"]
COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"]
BITWISE = ["and_", "or_", "xor"]


def edges(dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind == "f":
        finite = [0.0, -0.0, 0.1, -1, 2.5, -7, 3, 1e4]
        return np.array([*finite, np.inf, -np.inf, np.nan], dtype)
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    numbers = {low, low + 1, -7, -2, -1, 0, 1, 2, 7, 8, 31, 64, high - 1, high}
    return np.array(sorted(x for x in numbers if low <= x <= high), dtype)


def apply_all(names, x, y):
    return [getattr(operator, name)(x, y) for name in names]


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integer_operators(dtype):
    def function(x, y):
        x, y = x[:, None], y[None]
        names = ["add", "sub", "mul", "lshift", "rshift", *BITWISE, *COMPARISONS]
        divisor = tw.where(y == 0, 3, y)
        constants = [1, 8, 7] + [-1, -3] * (x.dtype.kind == "i")
        return [
            *apply_all(names, x, y),
            *(part for d in (divisor, *constants) for part in divmod(x, d)),
            *(x / divisor, x**0, x**5, -x, +x, ~x, abs(x), 100 - x, 0.5 * x),
            *(x < -1, x == 2**63, x > -(2**70), x <= 300, x ** (y & 15)),
        ]

    assert_as_unfused(function, edges(dtype), edges(dtype))


@pytest.mark.parametrize("dtype", FLOATS)
def test_float_operators(dtype):
    def function(x, y):
        names = ["add", "sub", "mul", "truediv", "floordiv", "mod", *COMPARISONS]
        return [
            *apply_all(names, x[:, None], y),
            *(-x, abs(x), x**2, x**-1, 1 - x, x * 0.1, tw.floor(x), tw.clip(x, -1, 2)),
            # Which of two zeros wins depends on NumPy's version and the CPU.
            *(abs(pick(x[:, None], y)) for pick in (np.minimum, np.maximum)),
            x + np.inf,
        ]

    assert_as_unfused(function, edges(dtype), edges(dtype))


def test_powers_and_complex_numbers():
    def function(x, z):
        return x**1.5, 2**x, x**0.5, z * z + x - 1j, -z / (z + 2), z == z * 1, z.sum()

    x = np.array([0.5, 2, 9], np.float32)
    z = np.array([1 + 2j, -3j, 4], np.complex64)
    for fused, expected in zip(tw.jit(function)(x, z), function(x, z), strict=True):
        assert fused.dtype == expected.dtype
        np.testing.assert_allclose(fused, expected, rtol=1e-6)


def test_booleans():
    def function(x):
        names = ["add", "mul", *BITWISE, *COMPARISONS]
        return [*apply_all(names, x[:, None], x), ~x, x + 1, x * 0.5, x.sum()]

    assert_as_unfused(function, edges("bool"))


def test_promotion():
    def function(*arrays):
        return [
            result
            for i, x in enumerate(arrays)
            for y in arrays[:i]
            for result in (x + y, x < y)
        ]

    dtypes = ["bool", "int8", "uint8", "int64", "uint64", "float16", "float32"]
    assert_as_unfused(function, *(edges(t)[[0, 1, -1]].reshape(1, 3) for t in dtypes))


def test_python_scalars_adapt_and_numpy_scalars_do_not():
    def function(x, i, n, f, wide, unsigned):
        batch = x.shape[0]
        return x * f, x + n, i * n, i + batch, i * wide, i + unsigned, x / batch, n * f

    x, i = np.array([0.1, 2], np.float32), np.array([3, 100], np.int8)
    assert_as_unfused(function, x, i, 3, 0.1, np.int32(7), np.uint8(200))


def test_a_ufunc_of_python_scalars_does_not_adapt():
    def function(i, x, n, f):
        return i * np.minimum(n, 9), i * np.divmod(n, 9)[1], x * tw.floor(f)

    i, x = np.array([100], np.int8), np.array([0.1], np.float32)
    assert tw.jit(function)(i, x, 4, 2.5)[0].tolist() == [400]
    assert_as_unfused(function, i, x, 4, 2.5)


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint32", "int64", *FLOATS])
def test_astype(dtype):
    targets = ["bool", *INTEGERS, *FLOATS, "complex64"]
    values = edges(dtype)
    if values.dtype.kind == "f":
        values = np.array([0, -0.0, -0.9, 0.9, 1.5, 100.99], dtype)
    assert_as_unfused(lambda x: [x.astype(target) for target in targets], values)


def test_floats_out_of_range_become_the_lowest_integer(device):
    cast = tw.jit(lambda x: [x.astype(t) for t in ("i4", "i8", "u8")], device)
    narrow, wide, unsigned = cast(np.array([np.nan, np.inf, -1e30, 2.0**63, -5]))
    assert narrow.tolist() == [-(2**31)] * 4 + [-5]
    assert wide.tolist() == [-(2**63)] * 4 + [-5]
    assert unsigned.tolist() == [2**63] * 4 + [2**64 - 5]


def test_float64_rounds_once_to_float16():
    ties = np.array([1 + 2.0**-11, 1 + 3 * 2.0**-11, 2.0**-25, 65520])
    near = [np.nextafter(ties, 0), ties, np.nextafter(ties, np.inf), -ties]
    x = np.concatenate([*near, edges("float64"), [1e300, -1e-300]])
    assert_as_unfused(lambda x: x.astype(np.float16), x)


def test_bfloat16():
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    x = np.array([0.1, -2.5, 300], bfloat16)
    assert_as_unfused(
        lambda x: (
            x * x + x,
            x < x * x,
            x.astype("f8"),
            (x.astype("f4") / 3).astype(x.dtype),
        ),
        x,
    )


def test_sums(device):
    def function(x, small):
        sums = [x.sum(axis) for axis in (None, 0, 1, -1, (0, 2), ())]
        return [*sums, x.sum(1, keepdims=True), small.sum(1), small.sum(dtype="u1")]

    fused = tw.jit(function, device)
    for batch in (3, 0):
        x = np.arange(batch * 8, dtype=np.float32).reshape(batch, 2, 4)
        small = np.full((batch, 5), 200, np.uint8)
        assert_same(fused(x, small), function(x, small))


def test_a_long_float_sum_keeps_its_precision():
    tenths = np.full(3_000_000, 0.1, np.float32)
    assert tw.jit(lambda x: x.sum())(tenths) == pytest.approx(300_000, rel=1e-6)


def test_array_functions(device):
    def function(x, i, n):
        rows = tw.arange(x.shape[0])
        return [
            *(rows, tw.arange(2, n), tw.arange(n, -3, -2), tw.arange(4, dtype="f4")),
            *(tw.arange(0, 1, 0.25), tw.stack([x, x + 1, 2 * x], axis=1)),
            *(tw.stack([rows, i], -1), tw.stack([n, 2]), tw.where(x > 2, x, -1)),
            *(tw.broadcast_to(x[:, None], (2, x.shape[0], n, 3)), tw.floor(x / 2)),
            *(tw.broadcast_to(7, (n,)), tw.where(i, 1.5, n), tw.clip(x, None, 4)),
            *(tw.clip(i, 1, n), tw.clip(x, i[:, None], 5), tw.clip(i, 3, 1)),
        ]

    fused = tw.jit(function, device)
    for batch, n in [(4, 5), (1, 0), (0, 1)]:
        x = np.arange(batch * 3, dtype=np.float32).reshape(batch, 3)
        i = np.arange(batch, dtype=np.int32)
        assert_same(fused(x, i, n), function(x, i, n))


def test_clip_takes_bounds_beyond_the_type():
    clip = tw.jit(lambda x, n: (tw.clip(x, -5, 300), tw.clip(x, -n, n)))
    for clipped in clip(np.array([0, 255], np.uint8), 1000):
        assert (clipped.dtype, clipped.tolist()) == (np.uint8, [0, 255])


def test_division_by_zero_fails_at_its_position(device):
    divide = tw.jit(lambda x, y: (x // y, x % y), device)
    x = np.array([[-(2**31), 6], [7, 8]], np.int32)
    assert_same(divide(x, -np.ones_like(x)), (-x, 0 * x))
    with pytest.raises(tw.InvalidArgumentError, match=r"by zero at \[1, 0\]") as error:
        divide(x, np.array([[1, 2], [0, 0]], np.int32))
    assert error.value.position == 2


@pytest.mark.parametrize(
    ("function", "n", "message"),
    [
        (lambda x, n: x % n, 0, "division by zero"),
        (lambda x, n: x // 0, 0, "division by zero"),
        (lambda x, n: x.shape[0] // n, 0, "division by zero"),
        (lambda x, n: x**n, -1, "negative power"),
        (lambda x, n: x + n, 128, "128 does not fit int8"),
    ],
)
def test_scalars_are_checked(function, n, message):
    with pytest.raises(tw.InvalidArgumentError, match=message):
        tw.jit(function)(np.array([1, 2], np.int8), n)
