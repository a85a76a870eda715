"""A gather_nd of a kind that ran lately skips Python, and nothing shows it."""

import copy
import functools
import gc
import inspect
import pickle
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import checks
import ml_dtypes
import numpy as np
import pytest
import reference
import tweeze as tw
from test_gather_nd import LAYOUTS, TABLE

PICKS = np.array([[3, 1], [0, 5], [2, 2]])


call_again = functools.partial(checks.call_again, tw.gather_nd)


@pytest.mark.parametrize(
    ("arguments", "keywords"),
    [
        ((TABLE, PICKS), {}),
        ((TABLE, PICKS[:0]), {}),
        ((TABLE, PICKS[:, :0]), {}),
        ((TABLE, PICKS[0]), {}),
        ((TABLE[..., 0], PICKS[0]), {}),
        ((TABLE[:3], PICKS[:, :1], 1), {}),
        ((TABLE[:3], PICKS[:, :1]), {"batch_dims": 1}),
        ((TABLE, PICKS + 2), {"out_of_bounds": "zero"}),
        ((TABLE, PICKS + 2), {"out_of_bounds": "clamp"}),
        ((TABLE[:3], PICKS[:, 1:] - 4), {"out_of_bounds": "wrap", "batch_dims": 1}),
    ],
)
def test_usual_calls_take_it(arguments, keywords):
    result, ran_python = call_again(*arguments, **keywords)
    assert not ran_python
    expected = reference.gather_nd(*arguments, **keywords)
    np.testing.assert_array_equal(result, expected, strict=True)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout):
    store = LAYOUTS[layout]
    expected = [[38, 39], [10, 11], [28, 29]]
    assert call_again(store(TABLE), PICKS)[0].tolist() == expected
    assert call_again(TABLE, store(PICKS))[0].tolist() == expected


@pytest.mark.parametrize("dtype", [bool, ">f4", "c16", "m8[s]", ml_dtypes.bfloat16])
def test_dtypes_of_one_size_share_a_kernel_but_keep_their_own(dtype):
    table = TABLE.astype(dtype)
    expected = table[PICKS[:, 0], PICKS[:, 1]]
    tw.gather_nd(table.view(f"V{table.itemsize}"), PICKS)
    np.testing.assert_array_equal(tw.gather_nd(table, PICKS), expected, strict=True)


@pytest.mark.parametrize("dtype", ["S8", "U2", object])
def test_strings_are_not_taken_for_numbers_of_their_size(dtype):
    tw.gather_nd(np.zeros(2), np.array([[1]]))
    result = tw.gather_nd(np.array(["a", "b"], dtype), np.array([[1]]))
    assert result.as_text().tolist() == ["b"]


def shift(array, num_bytes):
    """Returns a copy that lies `num_bytes` past an aligned address."""
    room = np.zeros(array.nbytes // 8 + 2, np.int64)
    moved = np.ndarray(array.shape, array.dtype, room, num_bytes)
    moved[...] = array
    return moved


SQUARE = np.arange(16, dtype=np.float32).reshape(4, 4)
WORDS = np.array([[-1], [2], [1], [-2]], np.int32)

# Each is like another in all but one thing that a plan depends on.
LOOKALIKES = [
    (SQUARE, WORDS, 0, "wrap"),
    (SQUARE + 1, WORDS[::-1].copy(), 0, "wrap"),
    (SQUARE, WORDS, 0, "clamp"),
    (SQUARE, WORDS, 1, "wrap"),
    (SQUARE[:3], WORDS, 0, "wrap"),
    (SQUARE, WORDS[:3], 0, "wrap"),
    (SQUARE[..., None], WORDS, 0, "wrap"),
    (SQUARE.T, WORDS, 0, "wrap"),
    (SQUARE, WORDS[::-1], 0, "wrap"),
    (SQUARE.view(np.int32), WORDS, 0, "wrap"),
    (SQUARE.view(np.int16)[:, 1::2], WORDS, 0, "wrap"),
    (SQUARE.astype(">f4"), WORDS, 0, "wrap"),
    (SQUARE, WORDS.astype(">i4"), 0, "clamp"),
    (SQUARE, WORDS.view(np.uint32), 0, "clamp"),
    (SQUARE, WORDS.view(np.int8)[:, 1:2], 0, "wrap"),
    (shift(SQUARE, 1), WORDS, 0, "wrap"),
    (SQUARE, shift(WORDS, 1), 0, "wrap"),
]


@pytest.mark.parametrize("first", LOOKALIKES)
def test_a_plan_serves_only_its_own_calls(first):
    for second in LOOKALIKES:
        for params, indices, batch_dims, mode in first, first, second, second:
            np.testing.assert_array_equal(
                tw.gather_nd(params, indices, batch_dims, out_of_bounds=mode),
                reference.gather_nd(params, indices, batch_dims, out_of_bounds=mode),
                strict=True,
            )


def test_a_plan_for_aligned_arrays_serves_no_others(compilations):
    """Most processors would forgive it, so the results alone cannot tell."""
    picks = WORDS % 4
    call_again(SQUARE, picks)
    assert call_again(SQUARE, shift(picks, 1))[1]
    assert len(compilations) == 1
    tw.gather_nd(shift(SQUARE, 1), picks)
    assert len(compilations) == 2


GRID = np.random.default_rng(0).integers(4, size=(40, 3, 2))


@pytest.mark.parametrize(
    "indices",
    [
        GRID,
        GRID[::-2],
        GRID[:, 0],
        GRID[:, :2],
        GRID[:, :0],
        GRID[..., :0],
        GRID[:, None],
        np.asfortranarray(GRID),
        np.broadcast_to(GRID[0], GRID.shape),
    ],
)
def test_a_plan_serves_any_number_of_indices(indices):
    for count in 1, 1, 5, 17, 2, 0, 0, 3, 1, 20:
        np.testing.assert_array_equal(
            tw.gather_nd(TABLE, indices[:count]),
            reference.gather_nd(TABLE, indices[:count]),
            strict=True,
        )


def test_a_plan_does_not_stretch_to_a_deeper_index_or_a_larger_batch():
    call_again(TABLE, PICKS[0])
    assert tw.gather_nd(TABLE, np.array([3, 1, 1])) == 39
    call_again(TABLE[:2], PICKS[:2], 1, out_of_bounds="clamp")
    with pytest.raises(ValueError, match="the batch of indices"):
        tw.gather_nd(TABLE[:2], PICKS, 1, out_of_bounds="clamp")


def test_a_result_too_large_for_memory_after_a_small_one():
    table, zeros = np.zeros((2, 16)), np.broadcast_to(np.int8(0), (2**57 + 1, 1))
    assert not call_again(table, zeros[:2])[1]
    with pytest.raises(MemoryError):
        tw.gather_nd(table, zeros)


@pytest.mark.parametrize(
    "table", [TABLE, TABLE.astype("S3"), tw.Strings(TABLE.astype("S3"))]
)
def test_large_calls_of_any_rank_keep_their_shapes(table):
    picks = np.arange(30_000).reshape(100, 3, 100, 1) % 4
    expected = np.asarray(table)[picks[..., 0]]
    for count in 1, 100, 1:
        assert tw.gather_nd(table, picks[:count]).tolist() == expected[:count].tolist()
    picks[7, 2, 5] = 4
    message = r"indices\[7, 2, 5\] = \[4\] is outside params shape \[4, 6, 2\]"
    with pytest.raises(tw.InvalidArgumentError, match=message):
        tw.gather_nd(table, picks)


@pytest.mark.parametrize("count", [1, 7, 2**14 - 1, 2**14, 2**18])
def test_results_are_aligned_and_apart_and_freed(count):
    table, picks = np.arange(3, dtype=np.int32), np.ones((count, 1), np.int8)
    first, ran_python = call_again(table, picks)
    second = tw.gather_nd(table, picks * 2)
    assert not ran_python
    assert first.ctypes.data % 64 == 0
    assert (first == 1).all()
    assert (second == 2).all()

    tracemalloc.start()
    try:
        for _ in range(1000):
            tw.gather_nd(table, picks)
        assert tracemalloc.get_traced_memory()[0] < 8000
    finally:
        tracemalloc.stop()


def test_a_repeated_call_keeps_its_guard_page(run_python, monkeypatch):
    monkeypatch.setenv("TWEEZE_INTERNAL_GUARD", "back")
    code = """
        import mmap, numpy as np, tweeze as tw
        results = [tw.gather_nd(np.arange(3), np.array([[1]])) for _ in range(3)]
        print([(r.ctypes.data + r.nbytes) % mmap.PAGESIZE for r in results])"""
    assert run_python(code) == "[0, 0, 0]"


@pytest.mark.parametrize("rank", [8, 9, 32])
def test_many_dimensions(rank):
    table = np.arange(2).reshape((1,) * (rank - 1) + (2,))
    picks = np.array([0] * (rank - 1) + [1]).reshape((1,) * (rank - 1) + (rank,))
    result, _ = call_again(table, picks)
    np.testing.assert_array_equal(result, np.full((1,) * (rank - 1), 1), strict=True)


def test_threads_replace_plans_that_are_running():
    def is_right(number):
        table = np.arange(100 + number % 11)
        picks = np.full((20_000 + number % 23, 1), number % 100)
        return np.array_equal(tw.gather_nd(table, picks), picks[:, 0])

    with ThreadPoolExecutor(12) as pool:
        assert all(pool.map(is_right, range(2000)))


def test_the_result_is_fresh_and_outlives_its_kernel():
    table = TABLE.copy()
    result, _ = call_again(table, PICKS[0, :0])
    result += 1
    tw.gather_nd._forget_plans()
    tw._dispatch.compiler.compile_or_recall.cache_clear()
    gc.collect()
    np.testing.assert_array_equal(table, TABLE)
    np.testing.assert_array_equal(result, TABLE + 1)
    np.testing.assert_array_equal(tw.gather_nd(table, PICKS[0, :0]), TABLE)


@pytest.mark.parametrize(
    ("arguments", "keywords", "error", "message"),
    [
        ((TABLE, PICKS + 1), {}, tw.InvalidArgumentError, r"indices\[0\] = \[4, 2\]"),
        ((TABLE, PICKS, 1), {}, ValueError, "the batch of indices"),
        ((TABLE, PICKS, 2**64), {}, ValueError, "batch_dims"),
        ((TABLE, PICKS, 0), {"batch_dims": 0}, TypeError, "multiple values"),
        ((TABLE, PICKS, 0, "zero"), {}, TypeError, "positional"),
        ((TABLE, PICKS), {"out_of_bounds": None}, ValueError, "out_of_bounds"),
        ((TABLE, PICKS), {"axis": 0}, TypeError, "axis"),
        ((TABLE, PICKS.astype(float)), {}, TypeError, "integers"),
    ],
)
def test_failures_after_a_success(arguments, keywords, error, message):
    tw.gather_nd(TABLE, PICKS)
    with pytest.raises(error, match=message):
        tw.gather_nd(*arguments, **keywords)


def test_it_passes_for_the_function():
    assert pickle.loads(pickle.dumps(tw.gather_nd)) is tw.gather_nd
    assert copy.deepcopy(tw.gather_nd) is tw.gather_nd
    assert weakref.ref(tw.gather_nd)() is tw.gather_nd
    assert tw.gather_nd.__name__ == "gather_nd"
    assert tw.gather_nd.__defaults__ == (0,)
    assert inspect.isroutine(tw.gather_nd)
    assert inspect.getdoc(tw.gather_nd).startswith("Picks the slices")
    assert list(inspect.signature(tw.gather_nd).parameters)[:2] == ["params", "indices"]

    class Table(np.ndarray):
        pick = tw.gather_nd

    assert TABLE.view(Table).pick(PICKS[0]).tolist() == [38, 39]
    assert tw.jit(tw.gather_nd)(TABLE, PICKS[:1]).tolist() == [[38, 39]]
