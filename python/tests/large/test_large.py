"""Sizes past 32 bits. Inputs are mostly untouched zero pages, which cost nothing."""

import numpy as np
import pyarrow as pa
import pytest
import tweeze as tw

GIB = 2**30
LENGTHS = """
!s = tensor<1x!tweeze.string>
func.func @lengths(%text: !s) -> (tensor<1xi64>, tensor<1xi64>) {
  %bytes = tweeze.length %text : (!s) -> tensor<1xi64>
  %characters = tweeze.length %text unit(utf8) : (!s) -> tensor<1xi64>
  return %bytes, %characters : tensor<1xi64>, tensor<1xi64>
}"""


def mark(size, marks):
    """Returns zero bytes, but for `marks` at their positions."""
    data = np.zeros(size, np.uint8)
    for position, text in marks.items():
        data[position : position + len(text)] = list(text)
    return data


def make_strings(data, offsets):
    buffers = [None, pa.py_buffer(np.array(offsets, np.int64)), pa.py_buffer(data)]
    return tw.Strings(
        pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers)
    )


def get_layout(strings):
    array = pa.array(strings)
    assert array.type == pa.large_binary()
    _, offsets, data = array.buffers()
    return np.frombuffer(offsets, np.int64), np.frombuffer(data, np.uint8)


# The simulator copies the table, so it gets the one just past 2^31 elements.
@pytest.mark.parametrize(
    ("device", "rows", "dtype"),
    [("cpu", 2**16 + 1, "i1"), ("cpu", 2**15 + 1, "f4"), ("cuda-sim", 2**15 + 1, "i1")],
)
def test_table_is_read_with_i32_indices(device, rows, dtype):
    table = np.zeros((rows, 2**16), dtype)
    points = np.array([[rows - 1, 2**16 - 1], [2**15, 0], [2**15 - 1, 9]], np.int32)
    table[tuple(points.T)] = [1, 2, 3]
    # Enough of them for vectors, prefetching and threads.
    many = np.tile(points, (50_000, 1))
    assert tw.gather_nd(table, many, device=device).tolist() == [1, 2, 3] * 50_000
    rows_found = tw.gather_nd(table, points[:, :1], device=device)
    assert np.array_equal(rows_found, table[points[:, 0]])
    last = np.full((rows, 1), 2**16 - 1, np.int32)
    assert np.array_equal(tw.gather_nd(table, last, 1, device=device), table[:, -1])


def test_extent_past_i32_is_not_truncated():
    table = mark(2**32 + 5, {7: b"a", 2**31 - 1: b"b", 2**32 + 4: b"c"})
    ids = np.tile(np.array([[7], [2**31 - 1], [-1]], np.int32), (100, 1))
    assert tw.gather_nd(table, ids, out_of_bounds="wrap").tobytes() == b"abc" * 100
    assert tw.gather_nd(table, ids, out_of_bounds="zero").tobytes() == b"ab\0" * 100
    with pytest.raises(tw.InvalidArgumentError, match=r"\[-1\] .* \[4294967301\]"):
        tw.gather_nd(table, ids)


@pytest.mark.parametrize("width", [2**16, 2**16 + 1])
def test_result_of_rows(width):
    table = np.random.default_rng(0).integers(0, 256, (3, width), np.uint8)
    ids = (np.arange(2**15 + 2, dtype=np.int32) % 3)[:, None]
    result = tw.gather_nd(table, ids)
    assert result.size > 2**31
    for row in range(3):
        assert (result[row::3] == table[row]).all()


def test_result_of_points_and_the_position_of_its_failure():
    count = 2**31 + 70
    ids = mark(count, {2**31 - 1: b"\1\2", count - 1: b"\1"})[:, None]
    table = np.array([0, 5, 6], np.uint8)
    result = tw.gather_nd(table, ids)
    assert np.count_nonzero(result) == 3
    assert result[[2**31 - 1, 2**31, -1]].tolist() == [5, 6, 5]
    del result
    ids[2**31 + 3 :] = 3
    with pytest.raises(tw.InvalidArgumentError) as caught:
        tw.gather_nd(table, ids)
    assert caught.value.position == 2**31 + 3


@pytest.mark.parametrize("depth", [1, 2])
def test_scatter(depth):
    shape = (2**15 + 1, 2**16)
    ids = np.array([[2**15, 2**16 - 1], [0, 1], [2**15, 2**16 - 1]], np.int32)
    updates = np.ones((3, *shape[depth:]), np.int8)
    result = tw.scatter_nd(ids[:, :depth], updates, shape)
    assert result[tuple(ids.T)].tolist() == [2, 1, 2]
    assert np.count_nonzero(result) == 2 * updates[0].size


@pytest.fixture
def past_4_gib():
    """Five strings of 1 GiB that begin with their number, and two short ones."""
    marks = {i * GIB: b"%d" % i for i in range(5)} | {5 * GIB: "é語-42".encode()}
    offsets = [*range(0, 6 * GIB, GIB), 5 * GIB + 5, 5 * GIB + 8]
    return make_strings(mark(offsets[-1], marks), offsets)


def test_strings_past_4_gib_are_read(past_4_gib):
    assert tw.length(past_4_gib).tolist() == [GIB] * 5 + [5, 3]
    heads = tw.substr(past_4_gib, 0, 1, unit="UTF8_CHAR").pack()
    assert heads.tolist() == [c.encode() for c in "01234é-"]
    short = tw.gather_nd(past_4_gib, np.array([[6], [5]], np.int32))
    assert short.pack().tolist() == [b"-42", "é語".encode()]
    assert tw.to_number(short, np.int32, default=0).tolist() == [-42, 0]
    assert tw.equal(short, "é語").tolist() == [False, True]
    assert tw.lookup(short, tw.Vocabulary(past_4_gib[5:])).tolist() == [1, 0]
    assert tw.decode_raw(short[:1], np.uint8).tobytes() == b"-42"


def test_long_strings_are_packed_past_4_gib(past_4_gib):
    offsets, data = get_layout(tw.gather_nd(past_4_gib, [[4], [3], [2], [1], [6]]))
    assert offsets.tolist() == [0, GIB, 2 * GIB, 3 * GIB, 4 * GIB, 4 * GIB + 3]
    assert data[offsets[:4]].tobytes() + data[-3:].tobytes() == b"4321-42"
    assert np.count_nonzero(data) == 7


def test_short_strings_are_packed_past_4_gib():
    words = tw.Strings([bytes([i]) * 61 for i in range(3)])
    ids = np.tile(np.arange(3, dtype=np.int8), 2**32 // 183 + 5)[:, None]
    offsets, data = get_layout(tw.gather_nd(words, ids))
    assert np.array_equal(offsets, np.arange(0, 61 * len(ids) + 1, 61))
    rows = data.reshape(-1, 183)
    expected = np.repeat(np.arange(3, dtype=np.uint8), 61)
    assert all((part == expected).all() for part in np.array_split(rows, 64))


def test_one_string_past_2_gib():
    size = 2**31 + 8
    text = make_strings(
        mark(size, {0: "é".encode(), size - 4: "語z".encode()}), [0, size]
    )
    assert np.ravel(tw.compile(LENGTHS).lengths(text)).tolist() == [size, size - 3]
    with pytest.raises(tw.InvalidArgumentError, match=str(size)):
        tw.length(text)

    tail = ["語z".encode()]
    assert tw.substr(text, size - 4, -1).tolist() == tail
    assert tw.substr(text, np.int32(-4), np.int32(-1)).tolist() == tail
    assert tw.substr(text, size - 5, 2, unit="UTF8_CHAR").tolist() == tail
    assert tw.substr(text, np.int32(-2), np.int32(9), unit="UTF8_CHAR").tolist() == tail
    with pytest.raises(tw.InvalidArgumentError, match=str(size)):
        tw.substr(text, size + 1, 0)

    rest = tw.substr(text, np.int32(1), np.int32(-1), unit="UTF8_CHAR")
    offsets, data = get_layout(rest)
    assert offsets.tolist() == [0, size - 2]
    assert (np.count_nonzero(data), data[-4:].tobytes()) == (4, tail[0])
    assert tw.equal(rest, make_strings(data, offsets)).tolist() == [True]
    other = mark(size - 2, {size - 6: "語y".encode()})
    assert tw.equal(rest, make_strings(other, offsets)).tolist() == [False]
