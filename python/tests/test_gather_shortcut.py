"""A small gather_nd of a kind that ran lately skips Python, and nothing shows it."""

import copy
import gc
import inspect
import pickle
import sys
import weakref

import ml_dtypes
import numpy as np
import pytest
import reference
import tweeze as tw
from test_gather_nd import LAYOUTS, TABLE

PICKS = np.array([[3, 1], [0, 5], [2, 2]])


def call_again(*arguments, **keywords):
    """Returns a second call's result, and whether it ran any Python."""
    tw.gather_nd(*arguments, **keywords)
    events = []
    sys.setprofile(lambda frame, event, argument: events.append(event))
    try:
        result = tw.gather_nd(*arguments, **keywords)
    finally:
        sys.setprofile(None)
    return result, "call" in events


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


def test_the_result_is_fresh_and_outlives_its_kernel():
    table = TABLE.copy()
    result, _ = call_again(table, PICKS[0, :0])
    result += 1
    tw._kernels.get_kernel.cache_clear()
    gc.collect()
    np.testing.assert_array_equal(table, TABLE)
    np.testing.assert_array_equal(result, TABLE + 1)
    np.testing.assert_array_equal(tw.gather_nd(table, PICKS[0, :0]), TABLE)


@pytest.mark.parametrize(
    ("arguments", "keywords", "error", "message"),
    [
        ((TABLE, PICKS + 1), {}, tw.InvalidArgumentError, r"indices\[0\] = \[4, 2\]"),
        ((TABLE, PICKS, 1), {}, ValueError, "batch extents"),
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
