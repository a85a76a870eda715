"""Slicing, reshaping and broadcasting, with extents that are known only at run time."""

import numpy as np
import pytest
import tweeze as tw
from checks import assert_as_unfused, assert_same

KEYS = np.s_[
    1:, :-1, ::2, ::-1, -2::-2, 5:1:-1, 2:2, -9:9, 3:-9:-1, :: 2**70, 2**70 :, None, ...
]


def numbers(*shape):
    return np.arange(np.prod(shape), dtype=np.int32).reshape(shape)


def strings(*shape):
    return tw.Strings(numbers(*shape).astype(str))


@pytest.mark.parametrize(("make", "keys"), [(numbers, KEYS), (strings, KEYS[4:5])])
def test_slices(make, keys, device):
    def function(x):
        inner = [x[:, key] for key in keys]
        mixed = [x[..., -1], x[None, ..., None, 1:], x[1:, None, 0], x[()]]
        return [x[key] for key in keys] + inner + mixed

    fused = tw.jit(function, device)
    for batch in (0, 1, 2, 7):
        assert_same(fused(make(batch, 4)), function(make(batch, 4)))


def test_slices_by_traced_scalars():
    def function(x, i, j):
        return x[i:j], x[i:j:-2], x[:, i:], x[: x.shape[0] // 2], x[j:i:3] + 1

    fused, x = tw.jit(function), numbers(5, 3)
    bounds = [-(2**63), -6, -5, -1, 0, 2, 5, 2**63 - 1]
    for i in bounds:
        for j in bounds:
            assert_same(fused(x, i, j), function(x, i, j))


def test_integer_indices_are_checked(device):
    fused, x = tw.jit(lambda x, i: (x[-2], x[i, 1], x[0, i]), device), numbers(3, 2)
    assert_same(fused(x, -1), (x[-2], x[-1, 1], x[0, -1]))
    for array, i, message in [
        (x[:1], 0, "index -2 is outside axis 0, of extent 1"),
        (x, -4, "index -4 is outside axis 0, of extent 3"),
        (x, 2, "index 2 is outside axis 1, of extent 2"),
    ]:
        with pytest.raises(tw.InvalidArgumentError, match=message):
            fused(array, i)


def test_reshapes(device):
    def function(x, k):
        n = x.shape[0]
        shapes = [-1, (-1, 3), (n, 12), (n, -1), (2, -1, 1), (1, n, 4, 1, 3), (k, -1)]
        shapes += [(n * 2, 6), (6, n, 2), (n, k, -1), x.shape]
        reshaped = [x.reshape(shape) for shape in shapes]
        back = x.reshape(-1).reshape(x.shape)
        return [*reshaped, back, x[:, ::-1, 1:].reshape(-1), x[:1, :1, :1].reshape(())]

    fused = tw.jit(function, device)
    for batch, k in [(1, 12), (5, 2)]:
        x = numbers(batch, 2, 6)
        assert_same(fused(x, k), function(x, k))


def test_reshapes_of_strings(device):
    def function(x, k):
        return x.reshape(-1), x.reshape(k, 1, -1), x[:1, :1].reshape(())

    assert_as_unfused(function, strings(3, 4), 2, device=device)


def test_reshapes_of_empty_arrays():
    def function(x, y):
        return x.reshape(-1, 2), y.reshape(-1), y.reshape(0, 7), y.reshape(3, 0, 2)

    assert_as_unfused(function, numbers(0, 4), numbers(3, 0))


def test_reshapes_are_checked(device):
    exact = tw.jit(lambda x, i, j: x.reshape(i, j), device)
    inferred = tw.jit(lambda x, i: x.reshape(i, -1), device)
    x = numbers(4, 3)
    assert_same(exact(x, 6, 2), x.reshape(6, 2))
    with pytest.raises(ValueError, match=r"shape \[4, 3\] cannot become \[5, 2\]"):
        exact(x, 5, 2)
    # The last product is 12, modulo 2**64.
    for i, j in [(-3, -4), (0, 12), (2**62 + 3, 4)]:
        with pytest.raises(ValueError, match="reshape"):
            exact(x, i, j)
    for i in (5, 0, -2):
        with pytest.raises(ValueError, match="reshape"):
            inferred(x, i)


def test_broadcasts_are_decided_at_run_time(device):
    def function(x, y):
        return (x + y) * x - y, x[1:] - x[:-1], x[:, None] * y[None]

    fused = tw.jit(function, device)
    for m, n in [(3, 3), (1, 4), (4, 1), (0, 1), (1, 0)]:
        x, y = numbers(m, 2), numbers(n, 2) + 1
        assert_same(fused(x, y), function(x, y))
    with pytest.raises(ValueError, match=r"\[2, 2\] and \[3, 2\] do not broadcast"):
        fused(numbers(2, 2), numbers(3, 2))


def test_a_first_extent_may_meet_a_static_one():
    fused, x = tw.jit(lambda x, w: (x * w, x * w[1:])), numbers(5, 1)
    assert_same(fused(x, numbers(3)), (x * numbers(3), x * numbers(3)[1:]))
    scale, x = tw.jit(lambda x, w: x * w), numbers(5, 3)
    for w in (numbers(3), numbers(1) + 2):
        assert_same(scale(x, w), x * w)
    with pytest.raises(ValueError, match="do not broadcast"):
        scale(x, numbers(2))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x, y: tw.stack([x, y]), r"shapes \[2\] and \[3\] differ"),
        (lambda x, y: tw.broadcast_to(x, y.shape), r"\[2\] does not stretch to \[3\]"),
        (lambda x, y: tw.broadcast_to(1, x.shape[0] - 3), r"\[-1\] has a negative"),
        (lambda x, y: x[1:, None] * numbers(2, 2) + y[1:2] + y[:, None], "broadcast"),
    ],
)
def test_shapes_are_checked(function, message):
    with pytest.raises(ValueError, match=message):
        tw.jit(function)(numbers(2), numbers(3))


def test_extents_may_come_from_data(device):
    def function(x, shape):
        return tw.arange(x.sum()), x[: x[1]], x.reshape(shape)

    assert_as_unfused(function, numbers(4), np.array([2, 2]), device=device)


def test_huge_results_are_refused():
    square = tw.jit(lambda n: tw.broadcast_to(1.0, (n, n)))
    for n in (2**30, 2**32, 2**63 - 1):
        with pytest.raises(MemoryError):
            square(n)
    with pytest.raises(ValueError, match="too many"):
        tw.jit(lambda n: tw.arange(-n, n))(2**63 - 1)


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda x: x[:, 3], IndexError, "index 3 is outside axis 1"),
        (lambda x: x[0, 0, 0], IndexError, "too many indices"),
        (lambda x: x[..., ...], IndexError, "one ellipsis"),
        (lambda x: x[::0], ValueError, "step cannot be zero"),
        (lambda x: x[0.5], TypeError, "must be an integer"),
        (lambda x: x.reshape(-1, -1), ValueError, "more than one -1"),
        (lambda x: x.reshape(x.shape[0], 2), ValueError, "cannot become"),
        (lambda x: x.reshape(x.shape[0], 2, -1), ValueError, "cannot become"),
        (lambda x: x + numbers(2), ValueError, r"\[\?, 3\] and \[2\] do not"),
        (lambda x: x.sum(2), ValueError, "axis 2 is out of bounds"),
        (lambda x: x.sum((1, -1)), ValueError, "twice"),
        (lambda x: tw.stack([x, x[0]]), ValueError, "differ"),
        (lambda x: tw.broadcast_to(x, (3,)), ValueError, "does not stretch"),
    ],
)
def test_static_faults_are_found_while_tracing(function, error, message):
    with pytest.raises(error, match=message):
        tw.jit(function).mlir(numbers(2, 3))
