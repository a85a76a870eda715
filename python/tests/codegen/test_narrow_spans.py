"""Spans of 32 bits are checked, cut and packed in 32 bits, with the same results."""

import numpy as np
import pyarrow as pa
import pytest
import tweeze as tw
from checks import outcome

MAX = 2**31 - 1


def compile_cut(count_type, mode):
    source = f"""
        !spans = tensor<?xi32>
        !counts = tensor<?x{count_type}>
        !bytes = tensor<?xui8>
        !text = tensor<?x!tweeze.string>
        func.func @cut(%begins: !spans, %ends: !spans, %bytes: !bytes,
                       %pos: !counts, %len: !counts) -> tensor<?xi64> {{
          %text = tweeze.from_spans %begins, %ends, %bytes
              : (!spans, !spans, !bytes) -> !text
          %cut = tweeze.substr %text, %pos, %len out_of_bounds({mode})
              : (!text, !counts, !counts) -> !text
          %sizes = tweeze.length %cut : (!text) -> tensor<?xi64>
          return %sizes : tensor<?xi64>
        }}"""
    return tw.compile(source).cut


@pytest.fixture(scope="module")
def huge():
    """Has more bytes than the spans can reach. Nothing touches its pages."""
    return np.zeros(2**32 + 8, np.uint8)


@pytest.mark.parametrize("mode", ["error", "clamp"])
@pytest.mark.parametrize("count_type", ["i32", "i64"])
def test_extreme_cuts_of_the_longest_string(huge, count_type, mode):
    cut = compile_cut(count_type, mode)
    counts = [0, 1, -1, MAX, -MAX, -MAX - 1]
    if count_type == "i64":
        counts += [MAX + 1, 2**32 - 1, 2**32, 2**32 + 1, -(2**32), -(2**63), 2**63 - 1]
    for begin, end in (0, MAX), (MAX - 1, MAX), (3, 8):
        for pos in counts:
            rest = range(end - begin)[pos:]
            expected = [len(rest if n < 0 else rest[:n]) for n in counts]
            if mode == "error" and abs(pos) > end - begin:
                expected = 0
            begins, ends, starts = ([x] * len(counts) for x in (begin, end, pos))
            assert outcome(cut, begins, ends, huge, starts, counts) == expected


@pytest.mark.parametrize("span", [(0, -1), (-2, -1), (0, -MAX - 1), (-1, 0), (2, 1)])
def test_a_negative_offset_is_not_taken_for_a_large_one(huge, span):
    spans = np.tile(np.int32([[0], [4]]), 50)
    spans[:, 37] = spans[:, 41] = span
    zeros = np.zeros(50, np.int32)
    with pytest.raises(tw.InvalidArgumentError) as caught:
        compile_cut("i32", "error")(*spans, huge, zeros, zeros)
    assert caught.value.position == 37
    assert f"[{span[0]}, {span[1]})" in str(caught.value)


@pytest.mark.parametrize("type_", [pa.binary(), pa.large_binary()])
@pytest.mark.parametrize("count", [0, 1, 7, 8, 9, 1025, 1300, 2048 * 128 + 3])
def test_the_last_block_counts_each_string_once(count, type_):
    values = [b"abcdefg"[: 1 + row % 7] for row in range(count)]
    cut = tw.substr(pa.array(values, type_), 1, 4)
    assert pa.array(cut).to_pylist() == [value[1:5] for value in values]


@pytest.mark.parametrize("bad", [[0], [299_999], [150_001, 7], [200_000, 200_001]])
def test_the_first_offender_is_found_on_the_second_pass(bad):
    text = tw.Strings(pa.array([b"abc"] * 300_000))
    pos = np.full(300_000, -3, np.int32)
    pos[bad] = 4
    assert outcome(tw.substr, text, pos, pos) == min(bad)
