"""Ownership, checks and types at the Arrow boundary."""

import ctypes
import gc
import types
import weakref

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import tweeze as tw
from capsules import get_pointer
from checks import assert_same


class Capsules:
    """A producer that, unlike pyarrow, cannot be asked to validate itself."""

    def __init__(self, array):
        self.__arrow_c_array__ = array.__arrow_c_array__


def from_buffers(offsets, data, type=None):
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(type or pa.binary(), len(offsets) - 1, buffers)


@pytest.mark.parametrize("type", [pa.string(), pa.large_binary(), pa.binary(2)])
@pytest.mark.parametrize("wrap", [lambda x: x, lambda x: pa.chunked_array([x[:0], x])])
def test_one_chunk_enters_and_leaves_without_a_copy(type, wrap):
    array = pa.array(["ab", "cd", "ef"], type)
    back = pa.array(tw.Strings(wrap(array[1:])))
    assert back.buffers()[-1].address == array.buffers()[-1].address + 2
    copy = pa.array(tw.Strings(array).pack())
    assert copy.buffers()[-1].address != array.buffers()[-1].address


@pytest.mark.parametrize(
    "dtype", ["?", "i1", "u2", "i4", "u8", "f2", "f4", "f8", "M8[D]", "M8[us]", "m8[s]"]
)
@pytest.mark.parametrize(
    "wrap",
    [Capsules, lambda x: pa.chunked_array([x[:5], x[:0], x[5:]])],
    ids=["capsule", "chunks"],
)
def test_numbers(dtype, wrap):
    values = (np.arange(23) % 3).astype(dtype)
    column = wrap(pa.array(values)[3:])
    assert_same(tw.gather_nd(column, np.arange(20)[:, None]), values[3:])


@pytest.mark.parametrize("values", [[5, 5, 7, 7, 7, 5], [*"aabbba"]])
@pytest.mark.parametrize("encode", [pc.dictionary_encode, pc.run_end_encode])
def test_encoded_columns(values, encode):
    column = encode(pa.array(values))
    chunks = pa.chunked_array([column[1:3], column[3:]])
    assert tw.gather_nd(chunks, np.arange(5)[:, None]).tolist() == values[1:]


@pytest.mark.parametrize(
    "type", [pa.int32(), pa.bool_(), pa.string(), pa.string_view()]
)
@pytest.mark.parametrize("num_chunks", [1, 2])
def test_fixed_size_lists_are_dimensions(type, num_chunks):
    flat = pa.array(np.arange(31) % 5).cast(type)[1:]
    rows = pa.FixedSizeListArray.from_arrays(flat, 3)[2:]
    column = pa.chunked_array(
        [pa.FixedSizeListArray.from_arrays(rows, 2)[1:]] * num_chunks
    )
    assert tw.jit(lambda x: x)(column).tolist() == column.to_pylist()


def test_extension_types():
    tensors = np.arange(24).reshape(2, 3, 4)
    for expected in (tensors, tensors.transpose(0, 2, 1)):
        column = pa.FixedShapeTensorArray.from_numpy_ndarray(expected)
        assert_same(tw.gather_nd(column, [[1]]), expected[1:])
    flags = pa.ExtensionArray.from_storage(pa.bool8(), pa.array([0, -3], pa.int8()))
    assert_same(tw.jit(lambda x: ~x)(flags), np.array([True, False]))


def test_a_stream_of_batches_is_read_once():
    table = pa.table({"a": [1, 2, 3], "b": [4, 5, 6]})
    assert tw.gather_nd(table.to_reader(2), [[2]]).tolist() == [[3, 6]]


def test_a_pass_over_the_dictionary_for_each_chunk_would_take_hours():
    size = 30_000_000
    words = from_buffers(np.arange(size + 1, dtype=np.int32), b"x" * size)
    column = pa.DictionaryArray.from_arrays(np.int32([size - 1]), words)
    assert tw.Strings(pa.chunked_array([column] * 100_000)).tolist() == [b"x"] * 100_000


def test_bytes_live_exactly_as_long_as_their_last_user():
    data = np.frombuffer(b"abcd", np.uint8).copy()
    alive = weakref.ref(data)
    result = pa.array(tw.Strings(from_buffers(np.array([0, 1, 4], np.int32), data)))
    del data
    gc.collect()
    assert alive() is not None
    assert result.to_pylist() == [b"a", b"bcd"]
    del result
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize(("dtype", "type"), [("i4", None), ("i8", pa.large_binary())])
@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ([0, 3, 2, 4], "row 1 .* run backwards"),
        ([0, 9, 9, 4], "row 2 .* run backwards"),
        ([-1, 1, 2, 4], "row 0 .* outside their buffer"),
    ],
)
def test_bad_offsets_are_refused(dtype, type, bad, message):
    offsets = np.array([0, 1, 2, 4], dtype)
    array = from_buffers(offsets, b"abcd", type)
    offsets[:] = bad
    with pytest.raises(ValueError, match=message):
        tw.Strings(Capsules(array))


def test_last_offset_past_the_buffer_is_refused():
    offsets = np.array([0, 1, 4], np.int32)
    array = from_buffers(offsets, b"abcd")
    offsets[-1] = 4000
    with pytest.raises(ValueError, match="offset"):
        tw.Strings(array)


@pytest.mark.parametrize("read", [tw.Strings.tolist, pa.array, tw.Strings.pack])
def test_offsets_spoilt_after_entry_are_not_followed(read):
    offsets = np.array([0, 1, 4], np.int32)
    strings = tw.Strings(from_buffers(offsets, b"abcd"))[::-1]
    offsets[1] = 2**30
    with pytest.raises((ValueError, tw.InvalidArgumentError)):
        read(strings)


@pytest.mark.parametrize("view", [[20, 0, 1, 0], [20, 0, 0, 1], [-1, 0, 0, 0]])
def test_bad_views_are_refused(view):
    views = np.array([20, 0, 0, 0], np.int32)
    buffers = [None, pa.py_buffer(views), pa.py_buffer(bytes(20))]
    array = pa.Array.from_buffers(pa.binary_view(), 1, buffers)
    views[:] = view
    with pytest.raises(ValueError, match=r"row 0 .* outside its buffer"):
        tw.Strings(Capsules(array))


class ArrayFields(ctypes.Structure):
    """The start of the C data interface's struct."""

    _fields_ = (
        *((name, ctypes.c_int64) for name in ["length", "nulls", "offset", "n", "m"]),
        ("buffers", ctypes.POINTER(ctypes.c_void_p)),
    )


def export(array):
    """Returns a producer of `array`, and the fields that it will hand over."""
    capsules = array.__arrow_c_array__()
    address = get_pointer(capsules[1], b"arrow_array")
    producer = types.SimpleNamespace(__arrow_c_array__=lambda: capsules)
    return producer, ArrayFields.from_address(address)


@pytest.mark.parametrize("values", [["a", None], [1, None], [None, None]])
@pytest.mark.parametrize("field", ["length", "offset"])
@pytest.mark.parametrize("count", [-9, 2**62, 2**63 - 1])
def test_impossible_counts_are_refused(values, field, count):
    producer, fields = export(pa.array(values))
    setattr(fields, field, count)
    with pytest.raises(ValueError, match="impossible length or offset"):
        tw.Strings(producer, fill_null="x")


def test_records_that_end_past_64_bits_are_refused():
    producer, fields = export(pa.array([bytes(1024)], pa.binary(1024)))
    fields.offset = 2**54
    with pytest.raises(ValueError, match="layout of its type"):
        tw.Strings(producer)


@pytest.mark.parametrize("missing", [None, 1, 2, 3])
def test_missing_buffers_are_refused(missing):
    producer, fields = export(pa.array(["x" * 20], pa.string_view()))
    if missing is None:
        fields.buffers = None
    else:
        fields.buffers[missing] = None
    with pytest.raises(ValueError, match="Arrow array"):
        tw.Strings(producer)


def test_bad_dictionary_key_is_refused():
    array = pa.DictionaryArray.from_arrays([0, 1], ["a"], safe=False)
    with pytest.raises(ValueError, match=r"row 1 .* outside the dictionary"):
        tw.Strings(array)


def test_invalid_text_from_arrow_is_not_passed_on():
    array = from_buffers(np.array([0, 1, 2], np.int32), "é".encode(), pa.string())
    with pytest.raises(UnicodeDecodeError, match=r"element \[0\]"):
        pa.array(tw.Strings(array))


def test_exported_types():
    text = tw.Strings(pa.array(["é"], pa.large_string()))
    assert pa.array(text).type == pa.string()
    assert pa.array(text.as_bytes()).type == pa.binary()
    for type in [pa.large_string(), pa.binary(), pa.large_binary()]:
        assert pa.array(text, type) == pa.array(["é"], type)
    assert pl.Series(text).to_list() == ["é"]
    assert pd.Series(text).tolist() == ["é"]
    assert pa.table({"word": text}).to_pydict() == {"word": ["é"]}
    with pytest.raises(ValueError, match=r"rank 1, but the shape is \(1, 1\)"):
        pa.array(text.reshape(1, 1))


def test_result_over_2_gib_is_a_large_string():
    words = ["x" * 2**20, "end"]
    array = pa.array(tw.gather_nd(words, [[0]] * 2048 + [[1]]))
    assert array.type == pa.large_string()
    assert array[2047:].to_pylist() == words
    assert tw.substr(array[2047:], -2, 2).tolist() == ["xx", "nd"]
