"""Loops over numbers on the CPU, at every place where a short path ends."""

import numpy as np
import pytest
import reference
import tweeze as tw
from checks import outcome


@pytest.mark.parametrize(
    ("dtype", "index_type", "depth", "batch_dims", "mode"),
    [
        (np.float32, np.int32, 2, 0, "error"),
        (np.float32, np.int8, 3, 1, "zero"),
        (np.int64, np.int64, 1, 0, "error"),
        (np.int64, np.uint32, 5, 0, "clamp"),
        (np.int32, np.int16, 2, 1, "wrap"),
        (np.uint8, np.int32, 1, 0, "zero"),
        (np.float16, np.int64, 3, 0, "error"),
        (np.float32, np.int32, 4, 1, "error"),
        (np.uint8, np.int32, 5, 0, "zero"),
        (np.int16, np.int32, 7, 0, "error"),
        (np.int64, np.int32, 8, 0, "wrap"),
    ],
)
def test_elements_gathered_by_the_vector(dtype, index_type, depth, batch_dims, mode):
    rng = np.random.default_rng(depth)
    batch = (3,) * batch_dims
    extents = (5, 4, 7, 2, 3, 2, 3, 2)[:depth]
    params = rng.integers(1, 1000, batch + extents).astype(dtype)
    limits = np.iinfo(index_type)
    # An i64 index must not pass for its low half.
    wild = [limits.min, limits.max, extents[-1], min(2**32, limits.max)]
    for count in 15, 16, 53:
        for row in range(0, count, 5):
            indices = rng.integers(0, extents, (*batch, count, depth), index_type)
            if row:
                indices.reshape(-1, depth)[-row, -1] = wild[row % 4]
            arguments = (params, indices, batch_dims)
            assert outcome(tw.gather_nd, *arguments, out_of_bounds=mode) == outcome(
                reference.gather_nd, *arguments, out_of_bounds=mode
            )


def blend(table, at, weights, bias, mode):
    """Has each kind of value that a narrow row can meet."""
    rows = [tw.gather_nd(table, at + step, 1, out_of_bounds=mode) for step in (0, 1)]
    mixed = rows[0] * weights[..., None] + rows[1] * (1 - weights[..., None])
    columns = tw.arange(table.shape[-1]).astype(table.dtype)
    return tw.where(weights[..., None] > 1, mixed + bias, rows[0] - columns)


@pytest.mark.parametrize(
    ("dtype", "width", "mode"),
    [
        (np.float32, 3, "clamp"),
        (np.float32, 2, "error"),
        (np.float32, 7, "zero"),
        (np.float64, 3, "wrap"),
        (np.float16, 5, "clamp"),
        (np.uint8, 3, "zero"),
        (np.int16, 4, "error"),
    ],
)
def test_narrow_rows_share_a_vector(dtype, width, mode):
    rng = np.random.default_rng(width)
    table = rng.integers(0, 50, (2, 9, 11, width)).astype(dtype)
    bias = rng.integers(0, 9, width).astype(dtype)
    fused = tw.jit(lambda *inputs: blend(*inputs, mode))
    weights = rng.integers(0, 4, (2, 149)).astype(dtype)
    # The first is the table's last row, which nothing may be read behind.
    for odd in [7, 9], [0, -1], [8, 3], [2**31 - 2, 0], [3, 3]:
        for row in 0, 63, 64, 140, 148:
            at = rng.integers(0, (7, 9), (2, 149, 2), np.int32)
            at[1, row] = odd
            inputs = (table, at, weights, bias)
            assert outcome(fused, *inputs) == outcome(blend, *inputs, mode)


@pytest.mark.parametrize("width", [1, 3, 20, 64, 100, 8200])
@pytest.mark.parametrize("axis", [0, 1, 2, (0, 1), (1, 2)])
def test_a_sum_starts_its_own_output(width, axis):
    rng = np.random.default_rng(width)
    table = rng.integers(1, 50, (7, width), np.int32)
    total = tw.jit(lambda table, ids: tw.gather_nd(table, ids).sum(axis=axis))
    # Each result is likely to land on the bytes of the one before it.
    for shape in (3, 2, 70), (3, 2, 70), (0, 2, 70), (3, 0, 70), (3, 2, 0), (3, 2, 1):
        ids = rng.integers(0, 7, shape)
        np.testing.assert_array_equal(
            total(table, ids[..., None]), table[ids].sum(axis=axis)
        )


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_rows_of_any_width_end_where_they_should(dtype):
    rng = np.random.default_rng(0)
    for width in *range(17, 150), 8191, 8193, 8195, 8200, 8257:
        table = rng.integers(1, 200, (5, width)).astype(dtype)
        ids = np.array([4, 0, 5, 2, -1, 4])
        expected = np.where((ids % 6 < 5)[:, None], table[ids % 5], 0)
        found = tw.gather_nd(table, ids[:, None], out_of_bounds="zero")
        np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("compile_", [lambda f: f, tw.jit], ids=["eager", "jit"])
@pytest.mark.parametrize("mode", ["error", "zero", "clamp", "wrap"])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_long_rows_are_copied_whole(compile_, mode, dtype):
    rng = np.random.default_rng(0)
    gather = compile_(lambda table, at: tw.gather_nd(table, at, 1, out_of_bounds=mode))
    for width in 511, 512, 2047, 2048, 8193, 16390:
        wider = rng.integers(1, 200, (2, 3, 4, width + 5)).astype(dtype)
        for table in wider[..., :width].copy(), wider[:, ::-1, :, 3:-2]:
            for last in 3, 4, -1, 2**40:
                at = np.array([[[2, 3], [0, 0]], [[1, 2], [2, last]]])
                assert outcome(gather, table, at) == outcome(
                    reference.gather_nd, table, at, 1, mode
                )


def test_long_rows_are_copied_from_computed_places():
    table = np.random.default_rng(0).integers(1, 200, (3, 9000), np.int32)
    vocabulary = tw.Vocabulary(["a", "b", "c"])

    @tw.jit
    def embed(table, words):
        ids = tw.lookup(words, vocabulary)[:, None]
        return tw.gather_nd(table, ids, out_of_bounds="zero")[:, 7:-2]

    expected = np.stack([table[2], 0 * table[0], table[0]] * 30)[:, 7:-2]
    np.testing.assert_array_equal(embed(table, ["c", "?", "a"] * 30), expected)


@pytest.mark.parametrize("dtype", [np.int8, np.int32, np.int64])
@pytest.mark.parametrize("width", [3, 5, 6, 7, 13, 19, 29, 77])
def test_rows_of_a_known_odd_width(width, dtype):
    table = np.random.default_rng(width).integers(1, 99, (5, width)).astype(dtype)
    source = f"""
        !rows = tensor<?x{width}xi{8 * table.itemsize}>
        func.func @pick(%table: !rows, %at: tensor<?x1xi64>) -> !rows {{
          %0 = tweeze.gather_nd %table[%at] out_of_bounds(zero)
              : (!rows, tensor<?x1xi64>) -> !rows
          return %0 : !rows
        }}"""
    module = tw.compile(source)
    ids = np.array([4, 0, 5, 2, -1, 4])
    expected = np.where((ids % 6 < 5)[:, None], table[ids % 5], 0)
    np.testing.assert_array_equal(module.pick(table, ids[:, None]), expected)


@pytest.mark.parametrize("mode", ["error", "zero", "clamp"])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_plain_rows_stop_at_a_bad_index(mode, dtype):
    rng = np.random.default_rng(0)
    for width in 17, 31, 33, 63, 65, 67, 201:
        table = rng.integers(1, 200, (2, 6, width)).astype(dtype)
        # Over so many rows, a target starts at every place in a register.
        for bad in (), (0,), (69,), (70, 100), (139,):
            at = rng.integers(0, 6, (2, 70, 1))
            at.flat[list(bad)] = 6
            assert outcome(tw.gather_nd, table, at, 1, out_of_bounds=mode) == outcome(
                reference.gather_nd, table, at, 1, mode
            )


@pytest.mark.parametrize("bad", [0, 127, 128, 999])
def test_plain_rows_of_a_large_table_look_ahead_at_any_index(bad):
    table = np.arange(60_000 * 37, dtype=np.int32).reshape(-1, 37)
    ids = np.random.default_rng(bad).integers(0, len(table), 1000)
    expected = table[ids]
    ids[bad], expected[bad] = -(2**62), 0
    assert outcome(tw.gather_nd, table, ids[:, None]) == bad
    found = tw.gather_nd(table, ids[:, None], out_of_bounds="zero")
    np.testing.assert_array_equal(found, expected)
