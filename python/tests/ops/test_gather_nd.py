import tracemalloc

import ml_dtypes
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import reference
import tweeze as tw

TABLE = np.arange(4 * 6 * 2, dtype=np.int32).reshape(4, 6, 2)
PICKS = [[3, 1], [0, 5], [2, 2]]


def unaligned(array):
    copy = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype)
    copy[:] = array.reshape(-1)
    return copy.reshape(array.shape)


def in_record(array):
    records = np.zeros(array.shape, [("pad", "u1"), ("value", array.dtype)])
    records["value"] = array
    return records["value"]


def read_only(array):
    view = array.view()
    view.flags.writeable = False
    return view


# Each keeps the values and changes how they are stored.
LAYOUTS = {
    "list": lambda x: x.tolist(),
    "fortran": np.asfortranarray,
    "reversed": lambda x: x[::-1].copy()[::-1],
    "stepped": lambda x: x.repeat(2, axis=-1)[..., ::2],
    "stepped-rows": lambda x: x.repeat(2, axis=0)[::2],
    "big-endian": lambda x: x.astype(x.dtype.newbyteorder(">")),
    "unaligned": unaligned,
    "field": in_record,
    "read-only": read_only,
    "masked": np.ma.masked_array,
    "memoryview": memoryview,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, device):
    store = LAYOUTS[layout]
    expected = [[38, 39], [10, 11], [28, 29]]
    assert tw.gather_nd(store(TABLE), PICKS, device=device).tolist() == expected
    picks = store(np.array(PICKS))
    assert tw.gather_nd(TABLE, picks, device=device).tolist() == expected


def test_zero_strides():
    table = np.broadcast_to(np.arange(3.0), (10**12, 3))
    picks = np.broadcast_to(np.array([10**12 - 1]), (2, 2, 1))
    assert tw.gather_nd(table, picks).tolist() == [[[0, 1, 2]] * 2] * 2


def test_indices_from_argwhere():
    assert tw.gather_nd(TABLE, np.argwhere(TABLE > 44)).tolist() == [45, 46, 47]


def test_batch_dimensions_that_cannot_merge():
    table = TABLE.transpose(1, 0, 2)
    picks = (np.arange(6 * 4).reshape(6, 4, 1) % 3) % 2
    expected = reference.gather_nd(table, picks, batch_dims=2)
    assert tw.gather_nd(table, picks, 2).tolist() == expected.tolist()


@pytest.mark.parametrize(
    "dtype",
    [
        *"?bBhHiIlLefdgFDG",
        "M8[s]",
        "m8[D]",
        "V3",
        ">f8",
        [("id", "i2"), ("weight", "f8")],
        ml_dtypes.bfloat16,
        ml_dtypes.float8_e5m2,
    ],
    ids=str,
)
def test_every_dtype_keeps_its_bits(dtype):
    dtype = np.dtype(dtype)
    bits = np.random.default_rng(0).integers(0, 256, (5, dtype.itemsize), np.uint8)
    result = tw.gather_nd(bits.view(dtype)[:, 0], [[4], [1]])
    assert (result.dtype, result.shape) == (dtype, (2,))
    assert result.tobytes() == bits[[4, 1]].tobytes()


@pytest.mark.parametrize("dtype", "bBhHiIlLqQ")
def test_index_dtypes(dtype):
    top = min(np.iinfo(dtype).max, 299)
    assert tw.gather_nd(np.arange(300), np.array([[top]], dtype)).tolist() == [top]


@pytest.mark.parametrize("column", [pd.Series, pl.Series, pa.array, tuple])
def test_columns_of_numbers(column):
    assert tw.gather_nd(column([1.5, 2.5]), column([1])).tolist() == 2.5


@pytest.mark.parametrize(
    "column",
    [
        pa.chunked_array([[1], [2, None]]),
        pl.Series([1, 2, None]),
        pd.Series([1, 2, None], dtype="Int64"),
        np.ma.masked_array([1, 2, 3], [0, 0, 1]),
        [1, 2.5, None],
    ],
    ids=["arrow", "polars", "pandas", "masked", "list"],
)
def test_null_numbers_are_named(column):
    with pytest.raises(ValueError, match="row 2 is null"):
        tw.gather_nd(column, [[0]])


def test_result_is_a_fresh_array():
    scalar = tw.gather_nd(TABLE, [1, 2, 1])
    assert (type(scalar), scalar.shape, scalar.item()) == (np.ndarray, (), 17)
    whole = tw.gather_nd(TABLE, [])
    assert whole.tolist() == TABLE.tolist()
    assert whole.flags.writeable
    assert not np.shares_memory(whole, TABLE)


@pytest.mark.parametrize(
    "view", [np.s_[:], np.s_[::-2], np.s_[:, 1::3]], ids=["whole", "rows", "columns"]
)
def test_mapped_table_is_not_copied(tmp_path, view):
    # The file is sparse, and larger than any memory that a copy could go to.
    table = np.memmap(tmp_path / "table", np.int64, "w+", shape=(2**31, 64))
    table[-1] = np.arange(64)
    result = tw.gather_nd(table[view], [[0], [len(table[view]) - 1]])
    assert result.tolist() == table[view][[0, -1]].tolist()
    assert result.any()


@pytest.mark.parametrize("dtype", ["S8", "U8"])
def test_fixed_width_strings_convert_only_the_rows_picked(dtype):
    table = np.full(10**6, "word", dtype)
    tw.gather_nd(table[:2], [[1]])
    tracemalloc.start()
    result = tw.gather_nd(table, [[999_999]])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert result.as_text().tolist() == ["word"]
    assert peak < 100_000


def test_default_mode_depends_on_the_device():
    assert tw.gather_nd([1, 2], [[2]], device="cuda-sim").tolist() == [0]
    with pytest.raises(tw.InvalidArgumentError):
        tw.gather_nd([1, 2], [[2]])


def test_tensorflow_keywords():
    def gather(**keywords):
        return tw.gather_nd(params=[1, 2], indices=[[2]], name="pick", **keywords)

    assert gather(bad_indices_policy="IGNORE").tolist() == [0]
    assert gather(bad_indices_policy="DEFAULT", out_of_bounds="clamp").tolist() == [2]
    with pytest.raises(tw.InvalidArgumentError):
        gather(bad_indices_policy="ERROR", device="cuda-sim")
    with pytest.raises(ValueError, match="contradicts"):
        gather(bad_indices_policy="IGNORE", out_of_bounds="error")
    with pytest.raises(ValueError, match="one of 'DEFAULT', 'ERROR', 'IGNORE'"):
        gather(bad_indices_policy="ignore")


def test_failure_is_in_the_users_shapes():
    picks = np.zeros((4, 2, 3, 1), np.uint64)
    picks[2, 1, 1] = picks[3, 0, 0] = 2**64 - 1
    with pytest.raises(tw.InvalidArgumentError) as caught:
        tw.gather_nd(TABLE, picks, batch_dims=1)
    assert caught.value.position == 16
    assert str(caught.value) == (
        "gather_nd: indices[2, 1, 1] = [18446744073709551615] is outside params "
        "shape [4, 6, 2] with batch_dims 1"
    )


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        ((TABLE, 0), {}, "indices has rank 0"),
        ((7, [0]), {}, "params has rank 0"),
        ((TABLE, PICKS, -1), {}, "batch_dims is -1"),
        ((TABLE, [[0] * 4]), {}, "is 4, but expected at most 3"),
        ((TABLE, np.zeros((6, 4, 1), int), 2), {}, r"\[6, 4\], but expected \[4, 6\]"),
        ((TABLE, [[0.0]]), {}, "indices must hold integers, not float64"),
        ((TABLE, [[True]]), {}, "indices must hold integers, not bool"),
        ((TABLE, np.array([["0"]])), {}, "indices must hold numbers"),
        ((np.zeros(1, "O,i4"), [[0]]), {}, "params must hold numbers or strings"),
        (([1, "a"], [[0]]), {}, "expected strings, but row 0 is 1"),
        (({"a": 1}, [[0]]), {}, "a string or a dense array, not {'a': 1}"),
        ((TABLE, PICKS), {"out_of_bounds": "skip"}, "one of 'default', .*not 'skip'"),
        ((TABLE, PICKS), {"out_of_bounds": ["zero"]}, "out_of_bounds must be one of"),
        ((TABLE, PICKS), {"device": "tpu"}, "unknown device 'tpu'"),
    ],
)
def test_bad_arguments(arguments, keywords, message):
    with pytest.raises(ValueError, match=message):
        tw.gather_nd(*arguments, **keywords)


def test_result_too_large_for_memory():
    picks = np.broadcast_to(np.array([0]), (2**40, 1))
    with pytest.raises(MemoryError):
        tw.gather_nd(np.zeros((1, 2**20), np.uint8), picks, out_of_bounds="zero")


def test_errors_are_unrelated():
    errors = [tw.InvalidArgumentError, tw.CompileError, ValueError]
    assert not any(issubclass(a, b) for a in errors for b in errors if a is not b)
